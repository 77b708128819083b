use serde_json::json;
use shared::{
    Note, Verdict,
    collection::{Builder, Match, Query, SearchOptions},
};

use crate::support::{DISTINCT, MODEL, collection, fixture, found, read};

const ALL: SearchOptions = SearchOptions { top: 10, all: true };

#[test]
fn rewordings_typos_codes_keywords_and_half_typed_questions_find_their_row() {
    let faq = collection(DISTINCT);
    for (query, row) in [
        ("I forgot my password, how can I reset it?", 0),
        ("how do i reset my pasword", 0),
        ("How long until my parcel is delivered?", 1),
        ("E4107", 5),
        ("4107", 5),
        ("zorblax", 7),
        ("invoices pdf", 6),
        ("Why does the app cra", 4),
        ("stud", 9),
    ] {
        assert_eq!(found(&faq, query).first(), Some(&row), "{query}");
    }
}

#[test]
fn parts_of_identifiers_and_of_chinese_and_japanese_find_their_row() {
    let faq = fixture("keywords.txt");
    for (query, row) in [("profile", 0), ("retry", 1), ("crop", 2), ("密码", 3), ("退款", 4)] {
        assert_eq!(found(&faq, query).first(), Some(&row), "{query}");
    }
    let rows =
        ["What does ?? do?", "What does => do?", "Is there wi-fi?", "パスワードを変更したい"];
    let faq = collection(rows.iter().chain(&DISTINCT));
    for (query, row) in [("??", 0), ("=>", 1), ("wifi", 2), ("Wi Fi", 2), ("変更", 3)] {
        assert_eq!(found(&faq, query).first(), Some(&row), "{query}");
    }
}

#[test]
fn every_short_row_is_found_by_its_own_text() {
    let faq = fixture("short-rows.json");
    for row in faq.questions().rows() {
        assert!(found(&faq, row.question()).contains(&row.place), "{}", row.question());
    }
}

#[test]
fn nothing_close_gets_nothing_unless_all_is_asked_for() {
    let faq = collection(DISTINCT);
    for query in ["Who won the battle of Hastings?", "How do I", "", "???", "🙂", "如何学习中文？"]
    {
        assert!(found(&faq, query).is_empty(), "{query}");
    }
    let weak = faq.search("Who won the battle of Hastings?", SearchOptions { top: 3, all: true });
    assert_eq!(
        Vec::from_iter(weak.unwrap().iter().map(|own| own.verdict)),
        [Verdict::Different; 3]
    );
    assert!(found(&collection([""; 0]), "Why?").is_empty());
}

#[test]
fn a_result_is_the_same_in_any_batch_and_hardly_surer_than_compare() {
    let faq = collection(DISTINCT);
    let queries =
        ["How can I reset my password?", "", "Can I bring my cat into the shop?"].repeat(7);
    let batch =
        Vec::from_iter(queries.iter().map(|question| Query { question, ..Query::default() }));
    let together = faq.search_many(&batch, ALL);
    for (query, results) in queries.iter().zip(&together) {
        assert_eq!(*results, faq.search(query, ALL).unwrap());
        for result in results {
            let alone = MODEL.compare(query, DISTINCT[result.row]).unwrap().probability;
            assert!(result.probability <= 2.5 * alone, "{query}: {result:?}");
        }
    }
    assert_eq!(
        [together[0][0].verdict, together[2][0].verdict],
        [Verdict::Duplicate, Verdict::Related]
    );
}

#[test]
fn a_version_tag_is_read() {
    let results =
        fixture("version-tags.json").search("[2.7] How do I install pandas?", ALL).unwrap();
    let verdicts = Vec::from_iter(results.iter().map(|own| (own.row, own.verdict)));
    assert_eq!(verdicts[..2], [(1, Verdict::Duplicate), (0, Verdict::Related)]);
    assert_eq!(results[0].probability, 1.0);
}

#[test]
fn other_languages_are_found_by_spelling_and_are_duplicates_only_word_for_word() {
    let faq = collection([
        "Как сбросить пароль?",
        "Где моя посылка?",
        "如何重置密码？",
        "我的包裹在哪里？",
    ]);
    assert_eq!(found(&faq, "как сбросить мой пароль"), [0]);
    assert!(found(&faq, "Сколько стоит доставка?").is_empty());
    let best = |query| faq.search(query, SearchOptions::default()).unwrap().remove(0);
    let Match { row, verdict, notes, .. } = best("重置密码");
    assert_eq!((row, verdict, notes), (2, Verdict::Related, vec![Note::SpellingOnly]));
    assert_eq!(best("где моя посылка").verdict, Verdict::Duplicate);
    assert!(faq.questions().notices[0].starts_with("4 row(s): The model reads only English"));
}

#[test]
fn a_question_past_the_limit_is_cut_and_says_so_or_is_refused() {
    let long = "why is the sky blue ".repeat(101);
    let faq = collection([&long]);
    assert!(faq.questions().notices[0].starts_with("1 row(s): Only the first 2,000"));
    assert_eq!(faq.search(&long, SearchOptions::default()).unwrap()[0].notes, [Note::Cut]);
    assert!(faq.search(&long.repeat(500), SearchOptions::default()).is_err());
}

#[test]
fn templated_alerts_leave_room_for_other_results_and_are_found_by_their_number() {
    let real = "How do I free up disk space on a server?";
    let alerts = (0..600).map(|n| {
        format!(
            "Disk usage high on server {}-{n} at {}%",
            ["db", "cache", "web"][n % 3],
            80 + n % 20
        )
    });
    let faq = collection([real.to_owned()].into_iter().chain(alerts));
    assert!(found(&faq, "no disk space left on my server").contains(&0));
    assert_eq!(found(&faq, "Disk usage high on server web-497 at 97%")[0], 498);
    assert_eq!(found(&faq, "web-497")[0], 498);
}

#[test]
fn exact_copies_crowd_out_no_other_question() {
    let copies = [DISTINCT[0]; 9].into_iter().chain(["How can I reset my account's password?"]);
    assert_eq!(found(&collection(copies), DISTINCT[0]), [0, 1, 2, 3, 9]);
}

#[test]
fn a_form_makes_no_match_and_a_body_is_searched_to_its_end() {
    let ticket = |subject: &str, body: &str| {
        let body =
            format!("### What happened?\n{body}\n### Checklist\n- [x] I have read the guide");
        json!({ "title": format!("[Bug]: {subject}"), "body": body })
    };
    let mut tickets = Vec::from(DISTINCT.map(|subject| ticket(subject, "")));
    tickets.push(ticket("Help", "My printer keeps jamming on thick paper."));
    let log =
        format!("{}The log ends with ERR_QUOTA_9931.", "Another line is written.\n".repeat(790));
    tickets.push(ticket("Sync stops halfway through", &log));
    let faq = collection(tickets);
    assert!(found(&faq, "[Bug]: Who won the battle of Hastings?").is_empty());
    assert_eq!(found(&faq, "printer jams on thick paper"), [10]);
    assert_eq!(found(&faq, "ERR_QUOTA_9931"), [11]);
    assert_eq!(found(&fixture("reply-subject.json"), "ERR_QUOTA_9931"), [2]);
}

#[test]
fn a_word_that_only_an_answer_has_finds_it_with_its_passage() {
    let answer = |row| match row {
        2 => "We take all cards. Klarna works for orders over £30. Cash does not.",
        _ => "Write to us, and we will help.",
    };
    let rows = DISTINCT.iter().enumerate();
    let faq = collection(rows.map(|(row, own)| json!({ "question": own, "answer": answer(row) })));
    let best = |query| faq.search(query, SearchOptions::default()).unwrap().remove(0);
    for query in ["klarna", "Can I pay with Klarna?"] {
        let Match { row, verdict, passage, .. } = best(query);
        assert_eq!((row, verdict), (2, Verdict::Related), "{query}");
        assert_eq!(passage.unwrap(), "Klarna works for orders over £30.");
    }
    assert_eq!(best("payment methods").passage, None);
}

#[test]
fn an_id_finds_its_row_and_a_query_is_never_its_own_result() {
    let file = "id,question\nSUP-104,How do I reset my password?\n7,Where is my parcel?\n\
        3,How do I reset my password?\n";
    let faq = Builder::new(MODEL.clone(), read("tickets.csv", file)).finish();
    for (query, rows) in [("sup-104", &[0][..]), ("7", &[1]), ("#3", &[2]), ("3", &[])] {
        assert_eq!(found(&faq, query), rows, "{query}");
    }
    let rows = |question, id| {
        let results =
            faq.search_many(&[Query { question, body: "", id }], SearchOptions::default());
        Vec::from_iter(results[0].iter().map(|own| own.row))
    };
    assert_eq!(rows("How do I reset my password?", Some("SUP-104")), [2]);
    assert!(rows("Where is my parcel?", Some("7")).is_empty());
    // Another file may well use the same ids for other questions, or have none.
    assert_eq!(
        [rows("Where is my parcel now?", Some("7")), rows("Where is my parcel?", None)],
        [[1], [1]]
    );
}
