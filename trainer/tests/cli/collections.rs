use std::fs::File;

use crate::support::Workspace;

const FAQ: &str = "id,question,email\nq1,How do I reset my password?,a@example.com\nq2,When will my parcel arrive?,\n\
    q3,how do i reset my password,\n";

#[test]
fn search_gives_rows_only_for_what_was_asked_before() {
    let space = Workspace::new(0);
    space.write("faq.csv", FAQ);
    space.write("new.txt", "Who won the battle of Hastings?\nWhen will my parcel arrive?\n");
    let expected = "query_id,rank,id,question,probability,verdict\n2,1,q2,When will my parcel arrive?,1,duplicate\n";
    assert_eq!(space.run("search faq.csv --queries new.txt").0, expected);
    let all = space.run("search faq.csv --queries new.txt --all --top 2").0;
    assert_eq!((all.lines().count(), all.matches("different").count()), (5, 3));

    let piped = space
        .command("search faq.csv --queries -")
        .stdin(File::open(space.path("new.txt")).unwrap())
        .output();
    assert_eq!(piped.unwrap().stdout, expected.as_bytes());
    space.run("index faq.csv --out faq.index");
    assert_eq!(space.run("search faq.index --queries new.txt").0, expected);
    assert!(!String::from_utf8_lossy(&space.bytes("faq.index")).contains("example.com"));
}

#[test]
fn dedupe_keeps_every_row_and_never_writes_over_an_input() {
    let space = Workspace::new(0);
    space.write("faq.csv", FAQ);
    let (groups, log) = space.run("dedupe faq.csv");
    let added = Vec::from_iter(
        groups.lines().zip(FAQ.lines()).map(|(row, own)| row.strip_prefix(own).unwrap()),
    );
    assert_eq!(added, [",group,group_size,representative", ",1,2,true", ",2,1,true", ",1,2,false"]);
    assert!(log.contains("2 of 3 rows are in 1 group"));

    space.fails("dedupe pairs.csv faq.csv --out faq.csv", "--out is the input file");
    space.fails("dedupe faq.csv --threshold 80", "from 0 to 1");
    space.fails("dedupe faq.csv pairs.csv", "pairs.csv: no column is clearly the question");
    space.fails("index faq.csv --keep answer --out faq.index", "no column answer to keep");
    space.fails("search faq.csv --queries gone.csv", "gone.csv");
    assert!(space.text("faq.csv") == FAQ && !space.path("faq.index").exists());
}

#[test]
fn over_five_million_questions_are_refused() {
    let space = Workspace::new(0);
    space.write("huge.txt", "a\n".repeat(5_000_001));
    space.fails("dedupe huge.txt", "huge.txt: it is over the limit of 5 million questions");
}

/// Enough rows for the nearest-neighbour graph.
#[test]
fn a_large_collection_s_pairs_are_found_and_the_same_on_any_number_of_threads() {
    let space = Workspace::new(0);
    let word = |number: usize| -> String {
        let hash = xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes());
        hash.to_le_bytes()[..5].iter().map(|byte| char::from(b'a' + byte % 26)).collect()
    };
    let rows = (0..61_000).map(|row| format!("{} {}\n", word(row), word(row + 70_000)));
    let copies =
        (0..200).map(|row| format!("the {} {}\n", word(200 * row), word(200 * row + 70_000)));
    space.write("many.txt", rows.chain(copies).collect::<String>());
    let command = "dedupe many.txt --related --threshold 0.85 --threads";
    let groups = space.run(&format!("{command} 1")).0;
    assert!(groups == space.run(&format!("{command} 3")).0);
    let numbers = Vec::from_iter(groups.lines().skip(1).map(|row| row.split(',').nth(1).unwrap()));
    let found = (0..200).filter(|row| numbers[200 * row] == numbers[61_000 + row]).count();
    assert!(found >= 180, "{found}");
}
