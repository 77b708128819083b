use serde_json::json;
use shared::{
    Note, Verdict,
    collection::{Collection, SearchOptions},
};

use crate::support::{DISTINCT, MODEL, collection};

fn rows(collection: &Collection, query: &str) -> Vec<usize> {
    collection
        .search(query, SearchOptions::default())
        .unwrap()
        .iter()
        .map(|found| found.row)
        .collect()
}

#[test]
fn rewordings_typos_codes_keywords_and_half_typed_questions_find_their_row() {
    let faq = collection(DISTINCT);
    for (query, row) in [
        ("I forgot my password, how can I reset it?", 0),
        ("how do i reset my pasword", 0),
        ("How long until my parcel is delivered?", 1),
        ("E4107", 5),
        ("zorblax", 7),
        ("invoices pdf", 6),
        ("Why does the app cra", 4),
        ("stud", 9),
    ] {
        assert_eq!(rows(&faq, query).first(), Some(&row), "{query}");
    }
}

#[test]
fn nothing_close_gets_nothing_unless_all_is_asked_for() {
    let faq = collection(DISTINCT);
    for query in
        ["Who won the battle of Hastings?", "How do I", "Help", "", "???", "🙂", "如何学习中文？"]
    {
        assert!(rows(&faq, query).is_empty(), "{query}");
    }
    let weak =
        faq.search("Who won the battle of Hastings?", SearchOptions { top: 3, all: true }).unwrap();
    assert_eq!(Vec::from_iter(weak.iter().map(|found| found.verdict)), [Verdict::Different; 3]);
    assert!(rows(&collection([""; 0]), "Why?").is_empty());
}

#[test]
fn a_result_has_the_probability_that_compare_gives_in_any_batch() {
    let (faq, options) = (collection(DISTINCT), SearchOptions { top: 10, all: true });
    let queries =
        ["How can I reset my password?", "Help", "Can I not bring my dog into the shop?"].repeat(7);
    let together =
        faq.search_many(&Vec::from_iter(queries.iter().map(|query| (*query, ""))), options);
    for (query, found) in queries.iter().zip(&together) {
        assert_eq!(*found, faq.search(query, options).unwrap());
        for found in found {
            assert_eq!(
                found.probability,
                MODEL.compare(query, DISTINCT[found.row]).unwrap().probability
            );
        }
    }
    assert_eq!(
        [together[0][0].verdict, together[2][0].verdict],
        [Verdict::Duplicate, Verdict::Related]
    );
}

#[test]
fn other_scripts_are_found_by_spelling() {
    let faq = collection([
        "Как сбросить пароль?",
        "Где моя посылка?",
        "如何重置密码？",
        "我的包裹在哪里？",
    ]);
    assert_eq!(rows(&faq, "как сбросить мой пароль"), [0]);
    assert_eq!(rows(&faq, "重置密码"), [2]);
    assert!(rows(&faq, "Сколько стоит доставка?").is_empty());
    assert_eq!(
        faq.search("重置密码", SearchOptions::default()).unwrap()[0].notes,
        [Note::SpellingOnly]
    );
    assert!(faq.questions().notices[0].starts_with("4 row(s): The model cannot read"));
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
    let alerts = (0..3_000).map(|n| {
        format!(
            "Disk usage high on server {}-{n} at {}%",
            ["db", "cache", "web"][n % 3],
            80 + n % 20
        )
    });
    let faq = collection([real.to_owned()].into_iter().chain(alerts));
    let found = rows(&faq, "disk usage is high on my server");
    assert!(found.contains(&0) && found.len() <= 3, "{found:?}");
    assert_eq!(rows(&faq, "Disk usage high on server web-2297 at 97%")[0], 2298);
}

#[test]
fn exact_copies_crowd_out_no_other_question() {
    let copies = [DISTINCT[0]; 9].into_iter().chain(["How can I reset my account's password?"]);
    assert_eq!(rows(&collection(copies), DISTINCT[0]), [0, 1, 2, 3, 9]);
}

#[test]
fn boilerplate_makes_no_match_and_a_body_is_searched() {
    let ticket = |subject: &str, body: &str| {
        let body = format!(
            "### What happened?\n{body}\n### Checklist\n- [x] I have read the contributing guide"
        );
        json!({ "title": format!("[Bug]: {subject}"), "body": body })
    };
    let mut tickets = Vec::from(DISTINCT.map(|subject| ticket(subject, "")));
    tickets.push(ticket("Help", "My printer keeps jamming on thick paper."));
    tickets.push(ticket("Sync stops halfway through", "The log ends with ERR_QUOTA_9931."));
    let faq = collection(tickets);
    assert!(rows(&faq, "[Bug]: Who won the battle of Hastings?").is_empty());
    assert!(rows(&faq, "I have read the contributing guide").is_empty());
    assert_eq!(rows(&faq, "printer jams on thick paper"), [10]);
    assert_eq!(rows(&faq, "ERR_QUOTA_9931"), [11]);
}
