use std::fs::File;

use serde_json::{Value, json};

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
    assert_eq!(
        added,
        [
            ",group,group_size,representative,probability",
            ",1,2,true,1",
            ",2,1,true,1",
            ",1,2,false,1"
        ]
    );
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

#[test]
fn search_gives_passages_and_as_json_every_query_with_its_results_fields() {
    let space = Workspace::new(0);
    space.write(
        "faq.csv",
        "id,question,answer,url\nq1,How can I pay?,By card. Or with Klarna.,/pay\n",
    );
    space.write("new.txt", "klarna\nWho won the battle of Hastings?\n");
    let table = space.run("search faq.csv --queries new.txt").0;
    assert!(
        table.contains("verdict,passage\n") && table.ends_with(",related,Or with Klarna.\n"),
        "{table}"
    );

    let queries = space.json("search faq.csv --queries new.txt --json");
    let best = &queries[0]["results"][0];
    assert_eq!(
        [&best["url"], &best["fields"]["id"], &best["passage"]],
        ["/pay", "q1", "Or with Klarna."]
    );
    assert_eq!(
        queries[1],
        json!({ "id": "2", "question": "Who won the battle of Hastings?", "results": [] })
    );
    space.run("search faq.csv --queries new.txt --json --out found.jsonl");
    assert_eq!(space.text("found.jsonl"), format!("{}\n{}\n", queries[0], queries[1]));
    space.fails(
        "search faq.csv --queries new.txt --json --out found.csv",
        "must be .json or .jsonl",
    );
}

#[test]
fn a_file_searched_against_itself_gives_only_other_rows() {
    let space = Workspace::new(0);
    space.write("faq.csv", FAQ);
    let results = space.run("search faq.csv --queries faq.csv").0;
    assert_eq!(
        Vec::from_iter(results.lines().skip(1).map(|row| &row[..7])),
        ["q1,1,q3", "q3,1,q1"]
    );
}

#[test]
fn dedupe_follows_decisions_and_marks_what_another_file_has() {
    let space = Workspace::new(0);
    space.write("faq.csv", FAQ);
    space.write("test.txt", "Who won the battle of Hastings?\nWhen will my parcel arrive?\n");
    space.write("decided.csv", "question1,question2,is_duplicate\nq1,q3,0\nq2,q3,1\nq2,q9,1\n");
    let log =
        space.run("dedupe faq.csv --decisions decided.csv --against test.txt --out rows.json").1;
    let rows: Vec<Value> = serde_json::from_str(&space.text("rows.json")).unwrap();
    let column = |name: &str| Value::from_iter(rows.iter().map(|row| row[name].clone()));
    assert_eq!(column("group"), json!([1, 2, 2]));
    assert_eq!(column("match_id"), json!([null, "2", null]));
    assert_eq!(column("match_probability"), json!([null, 1, null]));
    assert!(log.contains("decided.csv: 1 decision(s) were not used, the first on line 4"), "{log}");
    space.fails("dedupe faq.csv --against test.txt --out test.txt", "--out is the input file");
    space.fails("dedupe faq.csv --decisions test.txt", "test.txt");
}

/// Enough rows to be divided into more cells than are scanned.
#[test]
fn a_large_collection_s_pairs_are_found_and_the_same_on_any_number_of_threads() {
    let space = Workspace::new(0);
    let word = |number: usize| -> String {
        let hash = xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes());
        hash.to_le_bytes()[..5].iter().map(|byte| char::from(b'a' + byte % 26)).collect()
    };
    let rows = (0..8_000).map(|row| format!("{} {}\n", word(row), word(row + 70_000)));
    let copies =
        (0..200).map(|row| format!("the {} {}\n", word(40 * row), word(40 * row + 70_000)));
    space.write("many.txt", rows.chain(copies).collect::<String>());
    let command = "dedupe many.txt --related --threshold 0.7 --threads";
    let groups = space.run(&format!("{command} 1")).0;
    assert!(groups == space.run(&format!("{command} 3")).0);
    let numbers = Vec::from_iter(groups.lines().skip(1).map(|row| row.split(',').nth(1).unwrap()));
    let found = (0..200).filter(|row| numbers[40 * row] == numbers[8_000 + row]).count();
    let distinct = std::collections::BTreeSet::from_iter(&numbers).len();
    assert!(found >= 180 && distinct > 7_000, "{found} of 200 found, in {distinct} groups");
}
