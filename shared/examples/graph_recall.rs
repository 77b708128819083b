//! Measures the nearest-neighbour graph against comparing all pairs, on a file of questions.

use std::{env, error::Error, fs::File};

use shared::{
    Model, SHIPPED_MODEL,
    collection::{Builder, Neighbour, Neighbours},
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
    // Most duplicates are past the second of these.
    for least in [0.4, 0.7] {
        let is_found = |(graph, exact): (&Vec<Neighbour>, &Vec<Neighbour>)| {
            let nearest = exact.first().filter(|nearest| nearest.likeness >= least)?;
            Some(graph.iter().any(|other| other.entry == nearest.entry))
        };
        let found: Vec<bool> = graph.iter().zip(&exact).filter_map(is_found).collect();
        let share =
            100.0 * found.iter().filter(|&&found| found).count() as f64 / found.len() as f64;
        println!(
            "Among {} questions, the graph finds {share:.1}% of the nearest neighbours from a likeness of {least}",
            exact.len()
        );
    }
    Ok(())
}
