use std::collections::BTreeSet;

use rand::{SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;
use shared::{
    collection::{Builder, Criterion, Grouper, Overlap, Report},
    table::Format,
};

use crate::support::{DISTINCT, MODEL, collection, crowd, duplicates, fixture, read};

fn groups<T: serde::Serialize>(rows: impl IntoIterator<Item = T>) -> Vec<Vec<usize>> {
    duplicates(&collection(rows))
}

#[test]
fn no_rows_one_row_equal_rows_empty_rows_and_unrelated_rows() {
    assert!(groups([""; 0]).is_empty() && groups([DISTINCT[0]]).is_empty());
    assert_eq!(groups([DISTINCT[0]; 2]), [[0, 1]]);
    assert!(groups([DISTINCT[0], "", ""]).is_empty() && groups(DISTINCT).is_empty());
}

#[test]
fn exact_copies_always_meet() {
    assert_eq!(duplicates(&fixture("short-rows.json")), [[0, 1], [2, 3], [5, 6]]);
    assert_eq!(groups([DISTINCT[0], "???", "🙂", "???", "🙁", "🙂"]), [[1, 3], [2, 5]]);
    let answered = |answer| json!({ "question": DISTINCT[0], "answer": answer });
    assert_eq!(groups(["Use the link.", "Call us."].map(answered)), [[0, 1]]);
}

#[test]
fn rows_that_say_different_things_stay_apart() {
    for name in [
        "sign-off.json",
        "version-tags.json",
        "recurring-sentence.json",
        "reply-subject.json",
        "question-body.csv",
        "long-opening.csv",
        "other-languages.txt",
    ] {
        assert_eq!(duplicates(&fixture(name)), [[0; 0]; 0], "{name}");
    }
    let codes = duplicates(&fixture("error-codes.json"));
    assert!(!codes.iter().any(|rows| rows.starts_with(&[0, 1])), "{codes:?}");
}

#[test]
fn what_two_rows_share_never_hides_what_they_do_not() {
    let story = "I have been a customer for nine years and have always been happy with the shop. ";
    let shared = ["\nThanks\n", "\nSent from my phone\n", "\n--\n", story, &story.repeat(40)];
    for text in shared {
        let [first, second] = ["My card was charged twice.", "I cannot log in since Monday."];
        for rows in [
            [first, second].map(|own| json!(format!("Hello. {text}{own}"))),
            [first, second].map(|own| json!(format!("{own} {text}"))),
            [first, second]
                .map(|own| json!({ "subject": "A problem", "body": format!("{text}{own}{text}") })),
        ] {
            assert!(groups(&rows).is_empty(), "{rows:?}");
        }
        let alike = [first, "My card got charged twice."].map(|own| format!("{own} {text}"));
        assert_eq!(groups(&alike), [[0, 1]], "{text}");
    }
}

#[test]
fn prefixes_forms_and_signatures_neither_make_nor_hide_a_match() {
    let dressings: [fn(&str) -> String; 4] = [
        |text| format!("[Bug]: {text}"),
        |text| format!("Acme Cloud customer portal - {text}"),
        |text| format!("Hi team,\n{text}\n\nKind regards,\nAccounts payable, Example Ltd"),
        |text| format!("{text} This message is confidential and meant only for its addressee."),
    ];
    let texts = [&DISTINCT[..], &["How can I reset my password?"]].concat();
    for dress in dressings {
        assert_eq!(groups(texts.iter().copied().map(dress)), [[0, 10]], "{}", dress(""));
    }
}

#[test]
fn stock_phrases_that_differ_tell_alerts_apart() {
    let alerts = (0..20).flat_map(|host| {
        ["Disk space low", "Certificate expired"].map(|fault| format!("Host web-{host}. {fault}."))
    });
    // A repeat that is no exact copy shows that alerts can be grouped at all.
    let repeats = [
        "Host web-3: the disk space is low".into(),
        "Host web-3: the certificate has expired".into(),
    ];
    let found = groups(alerts.chain(repeats));
    assert!(found.iter().any(|rows| rows.contains(&6) && rows.contains(&40)), "{found:?}");
    assert!(found.iter().all(|rows| rows.iter().all(|row| row % 2 == rows[0] % 2)), "{found:?}");
}

#[test]
fn under_one_subject_the_bodies_decide() {
    let bodies = DISTINCT.iter().chain(&["How can I reset my password?"]);
    let rows = bodies.map(|body| json!({ "subject": "Website contact form", "body": body }));
    assert_eq!(groups(rows), [[0, 10]]);
}

#[test]
fn every_member_matches_its_representative_at_any_threshold_and_in_any_order() {
    let mut texts = crowd();
    let faq = collection(&texts);
    let (mut grouper, mut sizes) = (Grouper::default(), Vec::new());
    for threshold in [0.5, 0.05, 0.95] {
        let criterion = Criterion { threshold: Some(threshold), related: false };
        let groups = grouper.groups(&faq, criterion);
        assert_eq!(groups, Grouper::default().groups(&faq, criterion));
        for group in &groups {
            for member in &group.0 {
                let direct = MODEL.compare(&texts[group.0[0].row], &texts[member.row]).unwrap();
                assert!(
                    (threshold..=direct.probability).contains(&member.score),
                    "{}",
                    texts[member.row]
                );
            }
        }
        sizes.push(groups.iter().map(|group| group.0.len()).sum::<usize>());
    }
    assert!(sizes[1] > sizes[0] && sizes[0] > sizes[2] && sizes[2] > 0, "{sizes:?}");

    let as_texts = |texts: &[String]| {
        let text =
            |rows: &Vec<usize>| BTreeSet::from_iter(rows.iter().map(|&row| texts[row].clone()));
        BTreeSet::from_iter(groups(texts).iter().map(text))
    };
    let in_order = as_texts(&texts);
    texts.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(1));
    assert_eq!(as_texts(&texts), in_order);
}

#[test]
fn another_collection_s_duplicates_are_marked_and_by_topic_its_suggestions() {
    let tickets = collection([
        "How can I reset my password?",
        "Who won the battle of Hastings?",
        DISTINCT[1],
        "Can I bring my cat into the shop?",
    ]);
    let faq = collection(DISTINCT);
    let marks = |threshold, related| {
        let mut overlap = Overlap::new(Criterion { threshold, related });
        while !overlap.step(&tickets, &faq).is_done() {}
        Vec::from_iter(overlap.matches().iter().map(|found| Some(found.as_ref()?.row)))
    };
    assert_eq!(marks(None, false), [Some(0), None, Some(1), None]);
    assert_eq!(marks(Some(1.0), false), [None, None, Some(1), None]);
    assert_eq!(marks(None, true), [Some(0), None, Some(1), Some(3)]);
}

#[test]
fn the_table_has_every_row_and_column_and_runs_no_formula() {
    let first = "id,Question,group,Tag,Tag\n7,Why is ice slippery?,x,a,b\n8,=cmd|' /c calc'!A1,y,,\n9,Help,z,,\n";
    let second = br#"{"question":"why is ice slippery","id":7,"extra":-1}"#;
    let mut questions = read("a.csv", first);
    questions.add("b.jsonl", &second[..], &Default::default()).unwrap();
    let (faq, mut csv) = (Builder::new(MODEL.clone(), questions).finish(), Vec::new());
    let criterion = Criterion::default();
    let groups = &Grouper::default().groups(&faq, criterion);
    faq.write_groups(&Report { groups, criterion, against: None }, &mut csv, Format::Csv).unwrap();
    assert_eq!(
        String::from_utf8(csv).unwrap(),
        "id,Question,group,Tag,Tag,extra,source,group_2,group_size,representative,probability\n\
         7,Why is ice slippery?,x,a,b,,a.csv,1,2,true,1\n\
         8,'=cmd|' /c calc'!A1,y,,,,a.csv,2,1,true,1\n\
         9,Help,z,,,,a.csv,3,1,true,1\n\
         7,why is ice slippery,,,,-1,b.jsonl,1,2,false,1\n"
    );
}
