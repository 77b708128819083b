//! What is left of an export in an index.

use serde_json::json;
use shared::table::{ErrorKind, Questions};

use crate::support::read;

fn published(record: serde_json::Value, keep: &[&str]) -> Questions {
    let keep = Vec::from_iter(keep.iter().map(|&name| name.to_owned()));
    read("a.json", json!([record]).to_string()).published(&keep).unwrap()
}

#[test]
fn quoted_mail_and_signatures_are_cut() {
    let mut wrong = Vec::new();
    for mail in [
        "Where is my order?\n\nThanks,\nAnn PRIVATE",
        "Where is my order? Best regards, Ann PRIVATE",
        "Where is my order?\n\nAnn Lee",
        "Where is my order?\n\nAnn Lee\nSenior Buyer | PRIVATE\n+44 20 7946 0958",
        "Where is my order?\r\n-- \r\nPRIVATE is my name and it is long",
        "Where is my order?\n\nSent from my PRIVATE",
        "Where is my order?\n\n-----Original Message-----\nYour password is PRIVATE",
        "Where is my order?\n\nOn 2 Jan 2024, at 10:00, Bob\n<b@example.com> wrote:\nit is PRIVATE",
        "Where is my order?\n\nLe 2 janv. 2024, Bob a écrit :\nle mot est PRIVATE",
        "On Monday, Bob wrote:\n> your password is PRIVATE\n\nWhere is my order?",
        "Where is my order?\nThis email is confidential and intended for PRIVATE alone.",
        "<p>Where is my <b>order</b>?</p><p>Thanks,<br>Ann PRIVATE</p>",
        "<blockquote><p>your password is PRIVATE</p></blockquote><div>Where is my order?</div>",
    ] {
        let index = published(json!({ "message": mail }), &[]);
        if index.row(0).question() != "Where is my order?" {
            wrong.push(format!("{mail:?} gave {:?}", index.row(0).question()));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_only_looks_like_mail_stays() {
    for question in [
        "Thanks to the update, my files are gone",
        "It is slow.\nThanks\nAlso, why does it crash on start?",
        "Hi,\nRefund",
        "How do I close a </div> or a <br> tag?",
        "Why does git@github.com refuse yarn@1.22.4?",
        "File > Other... > Target throws",
        "> 5 GB uploads fail",
    ] {
        assert_eq!(published(json!({ "question": question }), &[]).row(0).question(), question);
    }
}

#[test]
fn addresses_in_a_question_are_hidden_and_counted() {
    let index =
        published(json!({ "subject": "Unlock <ann.lee+x@example.co.uk>, or b@x.org." }), &[]);
    assert_eq!(index.row(0).question(), "Unlock <…@…>, or …@….");
    assert_eq!(index.notices, ["took e-mail addresses out of 1 text(s)"]);
}

#[test]
fn a_person_s_address_or_phone_is_no_id_or_link() {
    let record = json!({ "number": "+1 555 0100", "question": "Why?", "link": "mailto:a@x.org" });
    let index = published(record, &[]);
    assert_eq!((&*index.row(0).id(), index.row(0).url()), ("1", ""));
}

#[test]
fn a_kept_body_is_cut_only_if_it_is_a_mail() {
    let body = |body: &str| {
        let index = published(json!({ "subject": "It fails", "description": body }), &["body"]);
        index.row(0).body().to_owned()
    };
    assert_eq!(body("It is down.\n\nOn Monday, Bob wrote:\n> PRIVATE"), "It is down.");
    let report = "It prints this:\n\n> ERR_QUOTA\n\n---\n\nVersion 2";
    assert_eq!(body(report), report);
}

#[test]
fn only_the_columns_to_keep_are_kept() {
    let record = json!({ "question": "Why?", "answer": "So.", "tag": "x", "owner": "Ann" });
    assert_eq!(published(record.clone(), &[]).columns(), ["id", "question"]);
    assert_eq!(
        published(record, &["Answer", "tag"]).columns(),
        ["id", "question", "answer", "tag"]
    );
    let empty = read("a.csv", "id,question\n1,\n2,\n").published(&[]).err().unwrap();
    assert_eq!(empty.kind, ErrorKind::Empty);
}
