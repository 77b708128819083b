//! Which row is the header and which column the question, by the shape of a table.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use shared::table::{Choice, ErrorKind};

use crate::support::{check_questions, read, read_with, refusal, texts};

const ASKED: &[&str] = &["Where is my order?", "Can I pay by card?"];
const STATED: &[&str] = &["Cannot log in today", "Refund for a bike"];

#[test]
fn the_question_s_column_is_found() {
    check_questions(
        "a.csv",
        ASKED,
        &[
            "Name,Subject,Question\nAnn,Billing,{0}\nBob,Billing,{1}",
            "id,Question Type,Question Text\n1,Free text field,{0}\n2,Multiple choice list,{1}",
            "Ticket #,Customer question,Agent reply\n1,{0},It is on its way\n2,{1},Yes you can",
            "Frage;Antwort\n{0};Sie kommt bald, ja\n{1};Ja, das geht hier",
            "id, question, answer\n1, {0}, Soon\n2, \"{1}\", Yes",
            "| id | question |\n|---|:--|\n| 1 | {0} |\n| 2 | {1} |",
            "id,text\n1,{0}\n2,{1}\n\nTotal,2",
        ],
    );
    check_questions(
        "a.csv",
        STATED,
        &[
            "Name,Problem\nAnn Lee,{0}\nBob Roe,{1}",
            "Ann Lee,{0}\nBob Roe,{1}",
            "A1,{0},Question\nA2,{1},Task",
            "Ref, Request, Type\nA1, {0}, Problem\nA2, {1}, Question",
            "id,Issue,Notes\n1,{0},Called them back today\n2,{1},They were very rude",
            "Report\nBy,Ann Lee\n\nRef,Request,Type\nA1,{0},Task\nA2,{1},Question\n\nTotals (2 records)",
        ],
    );
    check_questions(
        "a.txt",
        ASKED,
        &[
            "Ann Lee, 555-0100, {0}\nBob Roe, 555-0101, {1}",
            "Ann Lee, ann@example.com, {0}\nBob Roe, bob@example.com, {1}",
        ],
    );
}

#[test]
fn a_number_can_be_a_question() {
    let files =
        ["{0}\n{1}", "question\n{0}\n{1}", "id,question\n1,{0}\n2,{1}", r#"["{0}", "{1}"]"#];
    check_questions("", &["1041", "2297"], &files);
}

#[test]
fn punctuation_parts_no_columns() {
    for lines in [
        ["Hi, where is my order?", "Well, what now?"],
        ["Why does max(a,b) fail?", "What is m[i,j] here?"],
        ["Pixel 7, battery drains fast", "Error: disk is full"],
    ] {
        assert_eq!(texts(&read("a.txt", lines.join("\n"))), lines);
    }
    let tab = "Where is it?,It is on its way.\nCan I pay?\tNow?,We take all cards.";
    assert_eq!(texts(&read("a.csv", tab)), ["Where is it?", "Can I pay?\tNow?"]);
}

#[test]
fn what_could_be_read_in_two_ways_is_refused() {
    use ErrorKind::{Columns, Header, Row, Unsupported};
    for (file, kind) in [
        ("Question,Cannot log in today\nTask,Refund for a bike", Header),
        ("The first one,The second one\nWhy is it?,How so?\nWho is he?,Who is she?", Header),
        (
            "Name,Title,Comment\nAnn,Head of Sales,It is too slow\nBob,VP of Care,It is down",
            Columns,
        ),
        ("Name,Title,Message\nAnn,Head of Sales,Is it slow?\nBob,VP of Care,Is it down?", Columns),
        ("Title,Feedback\nHead of Sales,It is too slow\nChief Money Officer,It is down", Columns),
        ("Title,Post\nIt is slow today,Who else has this?\nIt is down again,Why is that?", Columns),
        ("id,question\n1,Why is it?\n2,How so?\nid,title,other\n3,Who is he?,x", Row),
        ("<ticket subject=\"Cannot log in\"/>\n<ticket subject=\"Refund\"/>", Unsupported),
        ("Where is it?,It is on its way.\nRefunds,We pay them back.", Columns),
        ("[[ticket]]\nsubject = \"Cannot log in\"\nemail = \"ann@example.com\"", Unsupported),
        ("tickets:\n  - subject: Cannot log in\n    email: ann@example.com", Unsupported),
    ] {
        assert_eq!(refusal("a.txt", file).kind, kind, "{file}");
    }
}

#[test]
fn the_user_can_overrule_each_finding() {
    let file = "Question,Cannot log in today\nTask,Refund for a bike";
    let rows = |choice| read_with("a.csv", file, &choice).unwrap().len();
    assert_eq!(rows(Choice { header: Some(0), ..Choice::default() }), 2);
    let columns = vec!["2".into()];
    assert_eq!(rows(Choice { header: Some(1), columns, ..Choice::default() }), 1);
    let whole = read_with("a.csv", file, &Choice { lines: true, ..Choice::default() }).unwrap();
    assert_eq!(texts(&whole), Vec::from_iter(file.lines()));
}

/// Tables with unknown names and tempting cells, as the `csv` crate saves them.
#[test]
fn a_table_saved_in_any_way_is_read_whole_or_refused() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(7);
    let sentences = [
        "Cannot log in to my account",
        "Hi, where is my order?",
        "It says \"no\"; why is that?",
        "The parcel came late,\nand it was wet",
        "Is a | b the same as b | a?",
    ];
    let others: [(&str, &[&str]); 5] = [
        ("Nr", &["1", "2", "17"]),
        ("Kind", &["Question", "Problem", "Title"]),
        ("Channel", &["text", "email", "message"]),
        ("Opened", &["2024-01-02", "2024-03-04 10:00"]),
        ("Sender", &["ann@example.com", "bob@example.org"]),
    ];
    let (mut refused, mut wrong) = (0, Vec::new());
    for _ in 0..2_000 {
        let count = random.random_range(1..4);
        let mut columns = Vec::from_iter(others.choose_multiple(random, count).copied());
        let place = random.random_range(0..=count);
        let name = *["Customer says", "Request", "question", "SUBJECT"].choose(random).unwrap();
        columns.insert(place, (name, &sentences));
        let rows = Vec::from_iter((0..random.random_range(4..12)).map(|_| {
            Vec::from_iter(columns.iter().map(|(_, cells)| *cells.choose(random).unwrap()))
        }));

        let delimiter = *b",;\t|".choose(random).unwrap();
        let mut writer = csv::WriterBuilder::new();
        let mut writer = writer.delimiter(delimiter).flexible(true).from_writer(Vec::new());
        if random.random_bool(0.3) {
            writer.write_record(["Support export, week 12"]).unwrap();
        }
        if random.random_bool(0.8) {
            writer.write_record(columns.iter().map(|(name, _)| name)).unwrap();
        }
        for row in &rows {
            writer.write_record(row).unwrap();
            if random.random_bool(0.1) {
                writer.write_record(vec![""; row.len()]).unwrap();
            }
        }
        let file = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        match read_with("a.csv", &file, &Choice::default()) {
            Ok(read) if texts(&read).into_iter().eq(rows.iter().map(|row| row[place])) => {}
            Ok(read) => wrong.push(format!("{file}gave {:?}", texts(&read))),
            Err(_) => refused += 1,
        }
    }
    assert!(
        wrong.is_empty(),
        "{} such as:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(12)].join("\n\n")
    );
    assert!(refused < 200, "{refused} were refused");
}
