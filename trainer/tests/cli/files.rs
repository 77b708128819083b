//! Files in and out, and a site's folder.

use std::fs;

use serde_json::{Value, json};

use crate::support::Workspace;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/tests/fixtures/files");

fn with_samples() -> Workspace {
    let space = Workspace::new(0);
    for file in fs::read_dir(SAMPLES).unwrap().map(Result::unwrap) {
        space.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    space
}

fn json_in(space: &Workspace, name: &str) -> Vec<Value> {
    serde_json::from_slice(&space.bytes(name)).unwrap()
}

/// One column of an index.
fn indexed(space: &Workspace, index: &str, column: &str) -> Value {
    space.run(&format!("dedupe {index} --out rows.json"));
    json_in(space, "rows.json").iter().map(|row| row[column].clone()).collect()
}

#[test]
fn each_sample_s_index_has_its_questions_and_nothing_private() {
    let space = with_samples();
    for case in json_in(&space, "expected.json") {
        let flags = [("columns", "--columns"), ("sheets", "--sheet")].map(|(key, flag)| {
            case["choice"][key][0].as_str().map_or(String::new(), |own| format!("{flag} {own}"))
        });
        let file = case["file"].as_str().unwrap();
        let command = format!("index {file} {} --out x.index", flags.join(" "));
        let says = case["says"].as_str().unwrap_or(file);
        if case["refused"].is_string() {
            space.fails(&command, says);
            continue;
        }
        let log = space.run(&command).1;
        assert!(log.contains(says) && log.contains("Anyone who has the index can read"), "{log}");
        let expected = case.get("published").unwrap_or(&case["questions"]);
        assert_eq!(indexed(&space, "x.index", "question"), *expected, "{file}");
        let index = String::from_utf8_lossy(&space.bytes("x.index")).to_lowercase();
        assert!(!index.contains("private"), "{file}");
    }
}

#[test]
fn columns_that_are_not_kept_change_no_byte_of_an_index() {
    let space = Workspace::new(0);
    let index = |private: &str| {
        let rows = format!("1,Cannot log in,{private},{private}\n2,It is slow,As {private},No\n");
        space.write("a.csv", format!("id,subject,description,answer\n{rows}"));
        space.run("index a.csv --out a.index");
        space.bytes("a.index")
    };
    assert!(index("my card is 4111") == index("the password is swordfish"));
}

#[test]
fn a_doubt_names_the_flag_that_settles_it() {
    let space = with_samples();
    space.write("words.csv", "cat,dog\ncar,auto\n");
    space.fails("dedupe two-sheets.xlsx", "Tickets, Chats. Choose with --sheet");
    space.fails("dedupe pairs.jsonl", "question1, question2. Choose with --columns");
    space.fails("predict words.csv --columns 1,2", "or --header 0 for none");
    assert_eq!(space.run("predict words.csv --columns 1,2 --header 0").0.lines().count(), 3);
}

#[test]
fn pairs_are_read_from_json_lines_and_by_number_under_a_header() {
    let space = with_samples();
    let (scores, log) = space.run("predict pairs.jsonl");
    assert!(scores.starts_with("row,is_duplicate\n1,1\n") && log.contains("read 2 row(s)"));
    space.write("named.csv", "id,old,new\n7,Why is ice slippery?,Why is ice slippery?\n");
    assert_eq!(space.run("predict named.csv --columns 2,3").0, "id,is_duplicate\n7,1\n");
}

#[test]
fn out_writes_the_format_that_it_names() {
    let space = with_samples();
    let mut notices = Vec::new();
    for format in ["csv", "tsv", "json", "jsonl", "xlsx"] {
        notices
            .push(space.run(&format!("dedupe cells.csv --out a.{format}")).1.contains("got a '"));
        space.run(&format!("predict pairs.jsonl --out p.{format}"));
    }
    assert_eq!(notices, [true, true, false, false, false]);
    assert!(space.text("p.tsv").starts_with("row\tis_duplicate\n1\t1\n"));
    assert!(space.text("p.jsonl").starts_with("{\"row\":1,\"is_duplicate\":1}\n"));
    assert!(space.bytes("p.xlsx").starts_with(b"PK"));
    for exact in ["a.json", "a.jsonl", "a.xlsx"] {
        space.run(&format!("dedupe {exact} --out again.json"));
        let rows = json_in(&space, "again.json");
        let cells = [&rows[0]["zip"], &rows[0]["phone"], &rows[1]["note"], &rows[1]["change"]];
        assert_eq!(cells, ["00501", "+44 20 7946 0958", "=1+1", "a\r\nb"], "{exact}");
    }
    assert!(!space.run("dedupe a.csv").0.contains("''"));
    space.fails("predict pairs.jsonl --out p.parquet", "choose .csv");
}

#[test]
fn a_model_is_never_overwritten_and_an_empty_index_never_written() {
    let space = with_samples();
    space.write("m", shared::SHIPPED_MODEL);
    for command in ["predict pairs.jsonl", "dedupe form.csv", "index form.csv"] {
        space.fails(&format!("{command} --model m --out ./m"), "--out is the model's file");
    }
    assert!(space.bytes("m") == shared::SHIPPED_MODEL);
    space.write("none.csv", "id,question\n");
    space.fails("index none.csv --out none.index", "there are no questions to index");
    assert!(!space.path("none.index").exists());
}

#[test]
fn escape_codes_are_shown_as_text() {
    let space = Workspace::new(0);
    space.write("a.txt", "Why is it \u{1b}[2J blank?\n");
    let log = space.run("index a.txt --out a.index").1;
    assert!(log.contains("\\u001b[2J") && !log.contains('\u{1b}'), "{log}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_no_file_behind() {
    use std::process::{Command, Stdio};
    let space = Workspace::new(0);
    fs::create_dir(space.path("out")).unwrap();
    let files = || fs::read_dir(space.path("out")).unwrap().count();
    // It waits for its input, with the output begun.
    let mut child =
        space.command("index - --out out/a.index").stdin(Stdio::piped()).spawn().unwrap();
    let _input = child.stdin.take();
    while files() == 0 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(files(), 0);
}

#[test]
fn a_folder_is_indexed_with_its_answers_and_links() {
    let space = Workspace::new(0);
    fs::create_dir_all(space.path("dist/help")).unwrap();
    space.write("dist/help/faq.html", "<h2 id=pay>Can I pay by card?</h2><p>Yes");
    space.write("dist/late.md", "## Why is it late?\nSnow");
    space.write("dist/draft.md", "---\ndraft: true\n---\n## Is it ready?\nNo");
    space.write("dist/blank.html", "<p>");
    fs::create_dir(space.path("dist/lib")).unwrap();
    for file in ["asked-before.js", "package.json", "README.md"] {
        space.write(&format!("dist/lib/{file}"), "# The package");
    }
    let log = space.run("index dist --out dist/faq.index").1;
    assert!(log.contains("took 2 entries from 2 page(s)") && log.contains("blank.html"), "{log}");
    assert_eq!(indexed(&space, "dist/faq.index", "answer"), json!(["Yes", "Snow"]));
    for (arguments, urls) in [
        ("dist", json!(["faq.html#pay", "../late#why-is-it-late"])),
        ("dist --base-url /docs --exclude late.md", json!(["/docs/help/faq.html#pay"])),
        (space.path("dist/help/faq.html").to_str().unwrap(), json!(["faq.html#pay"])),
    ] {
        space.run(&format!("index {arguments} --out dist/help/faq.index"));
        assert_eq!(indexed(&space, "dist/help/faq.index", "url"), urls, "{arguments}");
    }
    assert_eq!(indexed(&space, "dist/help/faq.index", "answer"), json!([null]));
    space.fails("dedupe dist", "this is a folder");
}
