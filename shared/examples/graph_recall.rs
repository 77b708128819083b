//! Measures the nearest-neighbour graph against comparing all pairs, on a file of questions.

use std::{env, error::Error, fs::File};

use shared::{
    Model, SHIPPED_MODEL,
    collection::{Builder, Neighbours},
    table::Questions,
};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("usage: graph_recall QUESTIONS")?;
    let mut questions = Questions::default();
    questions.add(&path, File::open(&path)?, &Default::default())?;
    let collection = Builder::new(Model::from_bytes(SHIPPED_MODEL)?.into(), questions).finish();
    let [graph, exact] = [Neighbours::default(), Neighbours::exact()].map(|mut neighbours| {
        let blocks = std::iter::repeat_with(|| neighbours.next_block(&collection));
        blocks.take_while(|block| !block.is_empty()).flatten().collect::<Vec<_>>()
    });
    for (what, count) in [("nearest neighbours", 1), ("all neighbours", usize::MAX)] {
        let lists = graph.iter().zip(&exact);
        let found: Vec<bool> = lists
            .flat_map(|(graph, exact)| exact.iter().take(count).map(|entry| graph.contains(entry)))
            .collect();
        let share = found.iter().filter(|&&found| found).count() as f64 / found.len() as f64;
        println!(
            "Among {} questions, the graph finds {:.1}% of {what}",
            exact.len(),
            100.0 * share
        );
    }
    Ok(())
}
