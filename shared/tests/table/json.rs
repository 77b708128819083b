//! Which of a JSON file's lists holds the questions.

use shared::table::{Choice, ErrorKind};

use crate::support::{check_questions, read_with, refusal, texts};

const CATEGORIES: &str = r#"[
    {"title": "Shipping and delivery times", "articles": [{"title": "Tracking your own order"}]},
    {"title": "Payments and your invoices", "articles": [{"title": "Paying with a card"}]}]"#;

#[test]
fn the_list_of_records_is_found_at_any_depth() {
    check_questions(
        "a.json",
        &["Login fails on Safari", "Export hangs"],
        &[
            r#"[[{"title": "{0}"}], [{"title": "{1}"}], []]"#,
            r#"{"hits": {"hits": [{"_source": {"title": "{0}"}}, {"_source": {"title": "{1}"}}]}}"#,
            r#"{"data": {"issues": {"edges": [
            {"node": {"title": "{0}", "comments": {"nodes": [{"body": "I have this too"}]}}},
            {"node": {"title": "{1}", "comments": {"nodes": [{"body": "So do we all"}]}}}]}}}"#,
            r#"{"issues": [
            {"fields": {"summary": "{0}", "subtasks": [{"fields": {"summary": "Write a test"}}],
              "parent": {"fields": {"summary": "The big plan"}}}},
            {"fields": {"summary": "{1}", "subtasks": []}}]}"#,
        ],
    );
    check_questions(
        "a.json",
        &["Tracking your own order", "Paying with a card"],
        &[
            r#"{"title": "Our help centre", "description": "All about the shop",
            "articles": [{"title": "{0}"}, {"title": "{1}"}]}"#,
            r#"[{"title": "Shipping", "items": [{"title": "{0}"}]},
            {"title": "Payment", "items": [{"title": "{1}"}]}]"#,
            r#"{"faq": ["{0}", "{1}"], "admins": ["ann@example.com"]}"#,
        ],
    );
}

#[test]
fn categories_that_read_like_their_articles_are_left_to_the_user() {
    let error = refusal("a.json", CATEGORIES);
    assert_eq!(error.kind, ErrorKind::Sheet);
    let choice = Choice { sheets: vec![error.choices[1].clone()], ..Choice::default() };
    let articles = read_with("a.json", CATEGORIES, &choice).unwrap();
    assert_eq!(texts(&articles), ["Tracking your own order", "Paying with a card"]);
}

#[test]
fn what_has_no_list_of_records_is_refused() {
    for (file, cause) in [
        (r#"{"Where is my order?": "It is on its way", "Can I pay?": "Yes"}"#, "no column is"),
        (r#"{"a": {"subject": "It is down"}, "b": {"subject": "It is slow"}}"#, "two columns are"),
        (r#"[["id", "question"], [1, "Why?"]]"#, "item 1 is not an object"),
        (r#"[{"text": "{\"to\": \"Ann\"}"}, {"text": "{\"to\": \"Bob\"}"}]"#, "no column is"),
    ] {
        let error = refusal("a.json", file).to_string();
        assert!(error.contains(cause), "{file}: {error}");
    }
}
