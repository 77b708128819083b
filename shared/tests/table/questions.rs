use shared::table::PairReader;

use crate::support::{columns, read, read_with, refusal, texts};

const EXPECTED: [&str; 2] = ["Why is ice slippery, even at -30?", "Is the café open?"];
/// Made by `fixtures/workbook.py`.
const WORKBOOK: &[u8] = include_bytes!("../fixtures/workbook.xlsx");

#[test]
fn every_kind_of_file_as_people_save_it_gives_the_same_questions() {
    let mut wrong = Vec::new();
    for (name, file) in [
        ("a.csv", "id,question\n1,\"A\"\n2,B\n"),
        ("a.csv", "\u{feff}ID; Question ;\r\n\r\n1;A;\r\n;;\r\n2;B;\r\n"),
        (
            "a.csv",
            "Questions,,\nTitle,Our FAQ,\n\nid,question,answer\n1,\"A\",x\nid,question,answer\n2,B,y",
        ),
        ("a.csv", "sep=;\nNr;Frage\n1;A\n2;B\n"),
        ("a.csv", "1,\"A\"\n2,B\n"),
        ("a.csv", "Timestamp,What is your question?\n2024-01-02,\"A\"\n2024-01-03,B\n"),
        ("a.csv", "Our FAQ\nQuestion\nA\n\"B\"\n"),
        ("a.csv", "question,,\n\"A\",,\nB,,\n"),
        ("a.txt", "Summary\tIssue key\nA\tX-1\nB\tX-2\n"),
        ("a.txt", "A\n\nB"),
        ("", "```\nA\nB\n```"),
        ("", "question\nA\nB"),
        ("", "[\"A\", \"B\"]"),
        (
            "a.json",
            "[{\"number\":5,\"title\":\"A\",\"labels\":[{\"name\":\"x\"}]},\n{\"title\":\"B\",\"body\":null}]",
        ),
        ("a.json", "{\"count\":2,\"tickets\":[{\"subject\":\"A\"},{\"subject\":\"B\"}]}"),
        ("", "```json\n[\"A\", \"B\"]\n```\n"),
        ("a.md", "## A\rtext\r\r##\u{a0}B"),
        ("a.jsonl", "{\"text\":\"A\"}\r\n\r\n{\"text\":\"B\"}\r\n"),
        ("a.md", "---\ntitle: x\n---\n## A\n```\n# not this\n```\n\nB\n===\n"),
        (
            "a.HTML",
            "<title>x</title><nav><h2>Menu</h2></nav><h2>A</h2><script>'<h2>no</h2>'</script><details><summary>B</summary>y",
        ),
    ] {
        let file = file.replace("FAQ", "faq").replace("HTML", "html");
        let file = [("\"A\"", "\"{0}\""), ("\"B\"", "\"{1}\"")]
            .iter()
            .fold(file, |file, (from, to)| file.replace(from, to));
        let file = file
            .replace('A', "{0}")
            .replace('B', "{1}")
            .replace("{0}", EXPECTED[0])
            .replace("{1}", EXPECTED[1]);
        let utf16: Vec<u8> = "\u{feff}"
            .encode_utf16()
            .chain(file.trim_start_matches('\u{feff}').encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [file.as_bytes(), &utf16] {
            match read_with(name, bytes, &columns(&[])) {
                Ok(questions) if texts(&questions) == EXPECTED => {}
                other => wrong.push(format!("{file:?}: {:?}", other.as_ref().map(texts))),
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn plain_lines_are_never_taken_for_a_table() {
    let lines = [
        "[Bug] It crashes, often",
        "Hi, question",
        "Question",
        "\"Hello means what?",
        "Hi, where is it?",
    ];
    assert_eq!(texts(&read("a.txt", lines.join("\n"))), lines);
    assert_eq!(texts(&read("", "Is 10,000 a lot?")), ["Is 10,000 a lot?"]);
    assert!(
        read("a.txt", "").is_empty()
            && read("a.csv", "id,question\n").is_empty()
            && read("a.json", "[]").is_empty()
    );
}

#[test]
fn ids_bodies_and_addresses_come_along() {
    let issues = r#"[{"id":"I_kw","number":12,"title":"Crash","body":"On start","url":"https://x.test/12"},{"title":"Slow"}]"#;
    let questions = read("issues.json", issues);
    let found = Vec::from_iter(
        questions.rows().map(|row| format!("{}|{}|{}", row.id(), row.body(), row.url())),
    );
    assert_eq!(found, ["12|On start|https://x.test/12", "row-2||"]);
}

#[test]
fn a_workbook_gives_its_sheets_of_questions_or_its_sheet_of_pairs() {
    let questions = read("a.xlsx", WORKBOOK);
    assert_eq!(texts(&questions), EXPECTED);
    assert_eq!(
        ["id", "asked"].map(|name| questions.row(0).cell(questions.column(name).unwrap())),
        ["1041", "2024-03-01"]
    );
    assert!(
        questions
            .notices
            .iter()
            .any(|notice| notice.starts_with("a.xlsx: left out the sheet(s) Notes"))
    );

    let mut pairs = PairReader::new(WORKBOOK, &Default::default()).unwrap();
    let row = pairs.next_row().unwrap().unwrap();
    assert_eq!((row.questions(), pairs.label(&row).unwrap()), (EXPECTED, 0.0));
}

#[test]
fn the_user_chooses_where_it_is_unclear() {
    let file = "Nr,Frage,Antwort\n1,Why is ice slippery?,It has a wet skin.\n";
    let error = refusal("a.csv", file).to_string();
    assert_eq!(error, "no column is clearly the question; the columns are Nr, Frage, Antwort");
    for choice in [["frage", "ANTWORT"], ["2", "3"]] {
        let questions = read_with("a.csv", file, &columns(&choice)).unwrap();
        assert_eq!(
            (texts(&questions), questions.row(0).body()),
            (vec!["Why is ice slippery?"], "It has a wet skin.")
        );
    }
    assert!(
        read_with("a.csv", file, &columns(&["x"]))
            .err()
            .unwrap()
            .to_string()
            .starts_with("there is no column x")
    );
}

#[test]
fn faults_name_their_line_and_cause() {
    let long = format!("Why?\n{}", "a".repeat(1_000_001));
    for (name, file, message) in [
        ("a.csv", &b"id,question\n1,Why?\n2,a,b\n"[..], "line 3: the row has 3 fields"),
        ("a.csv", b"id,question\n1,\"Why?\n2,How?\n", "line 2: a quote opens here"),
        ("a.csv", b"id,question\n1,caf\xe9\n", "line 2: this is not UTF-8"),
        ("a.jsonl", b"{\"text\":\"a\"}\n{\"text\":\n", "line 3: this is not valid JSON"),
        ("a.jsonl", b"{\"text\":\"a\"}\n\n7\n", "line 3: item 2 is not an object"),
        ("a.txt", long.as_bytes(), "line 2: a question of 1000001 bytes is over the limit"),
        ("a.csv", b"<!DOCTYPE html><h1>Not found</h1>", "this is a web page, not a .csv"),
        ("a.csv", b"id,answer\n1,It has a wet skin.\n", "no column is clearly the question"),
        ("a.md", b"<!DOCTYPE html><h1>Home</h1>", "this is a web page, not a .md"),
        ("a.md", b"Only text", "the page has no title"),
        ("a.xlsx", &WORKBOOK[..900], "this is not an .xlsx workbook"),
    ] {
        let error = refusal(name, file).to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
