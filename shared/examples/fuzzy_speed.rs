//! Prints the pairs a second of the four fuzzy ratios on every core, from strings in memory.
//! `./dev bench` sets this beside Python RapidFuzz's `process.cpdist`.

use std::{env, error::Error, fs::File, hint::black_box, thread, time::Instant};

use shared::{
    features::fuzzy,
    table::{Choice, PairReader},
    text::Words,
};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("usage: fuzzy_speed PAIRS.csv")?;
    let (mut reader, mut rows) =
        (PairReader::new(File::open(path)?, &Choice::default())?, Vec::new());
    while let Some(row) = reader.next_row()? {
        rows.push(row);
    }
    let share = rows.len().div_ceil(thread::available_parallelism()?.get()).max(1);
    let started = Instant::now();
    thread::scope(|scope| {
        for rows in rows.chunks(share) {
            scope.spawn(move || {
                for row in rows {
                    let [first, second] = row.questions().map(|text| Words::new(text.into()));
                    black_box(fuzzy::ratios(&first, &second));
                }
            });
        }
    });
    println!("{:.0}", rows.len() as f64 / started.elapsed().as_secs_f64());
    Ok(())
}
