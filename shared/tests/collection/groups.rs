use rand::{SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;
use shared::collection::{Builder, Collection, Criterion, Grouper};

use crate::support::{DISTINCT, MODEL, collection, read};

const TOPICS: Criterion = Criterion { threshold: None, related: true };

fn groups_by(criterion: Criterion, collection: &Collection) -> Vec<Vec<usize>> {
    let groups = Grouper::default().groups(collection, criterion);
    let sorted = |group: &shared::collection::Group| {
        let mut rows = Vec::from_iter(group.0.iter().map(|member| member.row));
        rows.sort();
        rows
    };
    groups.iter().map(sorted).collect()
}

fn groups<T: serde::Serialize>(rows: impl IntoIterator<Item = T>) -> Vec<Vec<usize>> {
    groups_by(Criterion::default(), &collection(rows))
}

/// Many near misses, and over a block of them.
fn crowd() -> Vec<String> {
    let suite = csv::Reader::from_reader(&include_bytes!("../../model/behaviour.csv")[..]);
    suite
        .into_records()
        .flat_map(|row| [1, 2].map(|side| row.as_ref().unwrap()[side].to_owned()))
        .collect()
}

#[test]
fn no_rows_one_row_equal_rows_and_unrelated_rows() {
    assert!(groups([""; 0]).is_empty() && groups([DISTINCT[0]]).is_empty());
    assert_eq!(groups([DISTINCT[0]; 2]), [[0, 1]]);
    assert!(groups(DISTINCT).is_empty());
}

#[test]
fn placeholders_and_empty_rows_stay_ungrouped() {
    let rows = [
        "Help",
        "(no subject)",
        "Urgent!!",
        "Can someone help me?",
        "",
        "???",
        "🙂",
        "Re: Question",
        "test",
    ];
    for criterion in [Criterion::default(), TOPICS] {
        assert!(groups_by(criterion, &collection(rows.repeat(2))).is_empty());
    }
    assert_eq!(groups(["Do I need a ticket?"; 2]), [[0, 1]]);
}

#[test]
fn prefixes_forms_and_signatures_neither_make_nor_hide_a_match() {
    let dressings: [fn(usize, &str) -> String; 6] = [
        |_, text| format!("[Bug]: {text}"),
        |row, text| format!("{}{text}", ["Re: ", "FWD: RE: ", ""][row % 3]),
        |row, text| format!("[Ticket #{}] {text}", 4_000 + row),
        |_, text| format!("Acme Cloud customer portal - {text}"),
        |row, text| {
            format!(
                "Hi team,\n{text}\n\nKind regards,\nCustomer {row}\nAccounts payable, Example Ltd"
            )
        },
        |_, text| {
            format!(
                "{text} This message is confidential and meant only for its addressee. Think before you print."
            )
        },
    ];
    let texts = [&DISTINCT[..], &["How can I reset my password?"]].concat();
    for dress in dressings {
        let rows = Vec::from_iter(texts.iter().enumerate().map(|(row, text)| dress(row, text)));
        assert_eq!(groups(&rows), [[0, 10]], "{}", rows[1]);
    }
}

#[test]
fn a_question_that_many_rows_ask_is_not_boilerplate() {
    let endings = ["Thanks!", "Please help.", "Any advice?", "Thank you.", "I am locked out."];
    let found = groups(endings.map(|ending| format!("{} {ending}", DISTINCT[0])));
    assert!(found[0].starts_with(&[0, 1, 2, 3]), "{found:?}");
}

#[test]
fn tags_that_differ_still_tell_questions_apart() {
    let tagged = |tag: &str| DISTINCT.map(|text| format!("[{tag}] {text}"));
    let rows = [tagged("Python"), tagged("Java")].concat();
    assert!(groups(&rows).len() <= 2);
}

#[test]
fn stock_phrases_that_differ_still_tell_alerts_apart() {
    let alerts = (0..20).flat_map(|host| {
        ["Disk space low", "Certificate expired"].map(|fault| format!("Host web-{host}. {fault}."))
    });
    let found = groups(alerts);
    assert!(found.iter().all(|rows| rows.iter().all(|row| row % 2 == rows[0] % 2)), "{found:?}");
}

#[test]
fn one_subject_over_different_bodies_is_no_match() {
    let rows = DISTINCT
        .iter()
        .chain(&DISTINCT[..1])
        .map(|body| json!({ "subject": "Website contact form", "body": body }));
    assert_eq!(groups(rows), [[0, 10]]);
}

#[test]
fn orders_meet_by_topic_and_not_as_duplicates() {
    let faq = collection(
        [
            "Refund order 1041",
            "Refund order 2297",
            "Where is booking 55?",
            "where is my booking 98123",
        ]
        .iter()
        .chain(&DISTINCT),
    );
    assert!(groups_by(Criterion::default(), &faq).is_empty());
    assert_eq!(groups_by(TOPICS, &faq), [[0, 1], [2, 3]]);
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
                    member.score == direct.probability && member.score >= threshold,
                    "{}",
                    texts[member.row]
                );
            }
        }
        sizes.push(groups.iter().map(|group| group.0.len()).sum::<usize>());
    }
    assert!(sizes[1] > sizes[0] && sizes[0] > sizes[2] && sizes[2] > 0, "{sizes:?}");

    let as_texts = |texts: &[String]| {
        let mut groups = Vec::from_iter(groups(texts).iter().map(|rows| {
            std::collections::BTreeSet::from_iter(rows.iter().map(|&row| texts[row].clone()))
        }));
        groups.sort();
        groups
    };
    let in_order = as_texts(&texts);
    texts.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(1));
    assert_eq!(as_texts(&texts), in_order);
}

#[test]
fn the_csv_has_every_row_and_column_and_runs_no_formula() {
    let first = "id,Question,group,Tag,Tag\n7,Why is ice slippery?,x,a,b\n8,=cmd|' /c calc'!A1,y,,\n9,Help,z,,\n";
    let mut questions = read("a.csv", first);
    questions
        .add(
            "b.jsonl",
            &br#"{"question":"why is ice slippery","id":7,"extra":-1}"#[..],
            &Default::default(),
        )
        .unwrap();
    let (faq, mut csv) = (Builder::new(MODEL.clone(), questions).finish(), Vec::new());
    faq.write_groups(&Grouper::default().groups(&faq, Criterion::default()), &mut csv).unwrap();
    assert_eq!(
        String::from_utf8(csv).unwrap(),
        "id,Question,group,Tag,Tag,extra,source,group_2,group_size,representative\n\
         7,Why is ice slippery?,x,a,b,,a.csv,1,2,true\n\
         8,'=cmd|' /c calc'!A1,y,,,,a.csv,2,1,true\n\
         9,Help,z,,,,a.csv,3,1,true\n\
         7,why is ice slippery,,,,-1,b.jsonl,1,2,false\n"
    );
}
