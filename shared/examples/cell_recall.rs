//! Measures the neighbours that the inverted file finds against comparing all pairs, on a file of
//! questions.

use std::{env, error::Error, fs::File};

use shared::{Model, SHIPPED_MODEL, collection::Builder, table::Questions};

const SAMPLE: usize = 4_000;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("usage: cell_recall QUESTIONS")?;
    let mut questions = Questions::default();
    questions.add(&path, File::open(&path)?, &Default::default())?;
    let builder = Builder::new(Model::from_bytes(SHIPPED_MODEL)?.into(), questions);
    let outcomes = builder.without_encodings().finish().neighbours_found(SAMPLE);
    // Most duplicates are past the second of these.
    for least in [0.4, 0.7] {
        let near = Vec::from_iter(outcomes.iter().filter(|(cosine, _)| *cosine >= least));
        let (found, count) = (near.iter().filter(|(_, is_found)| *is_found).count(), near.len());
        println!(
            "Of {count} nearest neighbours with a cosine of {least} or more, {found} are found"
        );
    }
    Ok(())
}
