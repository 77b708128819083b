use std::collections::BTreeSet;

use shared::text::{Text, is_stop_word};

use super::*;
use crate::{data::Pair, random::seeded};

fn maker(questions: &[&str]) -> (Maker, Corpus) {
    let pair = |two: &[&str]| Pair { questions: [two[0].into(), two[1].into()], label: 0.0 };
    let train: Vec<Pair> = questions.windows(2).map(pair).collect();
    let data = Data { train, ..Data::default() };
    let corpus = Corpus::new(&data, &[]).unwrap();
    (Maker::new(&data, &corpus, WordNet::default(), &RealWords::default()), corpus)
}

fn results(edit: Edit, question: &str) -> Vec<String> {
    let ((maker, _), random) = (maker(&["ten", "five"]), &mut seeded(0, &[]));
    let all: BTreeSet<_> =
        (0..300).filter_map(|_| edit(&maker, &words(question), random)).collect();
    all.into_iter().collect()
}

#[test]
fn edits_change_what_they_say_they_do() {
    assert_eq!(
        results(roles::swap_conjuncts, "is it green tea or red wine"),
        ["is it red wine or green tea"]
    );
    assert_eq!(
        results(roles::swap_roles, "is gold softer than lead"),
        ["is lead softer than gold"]
    );
    assert_eq!(results(edits::negation, "why do i not sleep"), ["why do i sleep"]);
    assert_eq!(results(edits::opposite_link, "eat before it"), ["eat after it", "eat during it"]);
    assert_eq!(results(edits::moved_not, "why can not i go"), ["why can i not go"]);
    assert_eq!(results(details::respelled_number, "10 or five"), ["10 or 5", "ten or five"]);
    assert_eq!(results(details::number_word, "ten pounds"), ["five pounds"]);
    assert_eq!(results(details::person, "did you feed my cat"), ["did i feed your cat"]);
    assert_eq!(results(details::person, "how do i feed my cat"), [""; 0]);
    assert_eq!(results(details::fronted, "can we swim at night"), ["at night can we swim"]);
    assert_eq!(results(details::moved_particle, "back up my files"), ["back my files up"]);
    assert_eq!(results(details::as_keywords, "how do i feed my cat"), ["feed cat"]);
    assert_eq!(results(edits::number, "no digits here"), [""; 0]);
}

#[test]
fn any_question_can_be_edited_without_a_panic() {
    let (maker, corpus) = maker(&[
        "",
        "to",
        "than",
        "is",
        "not i",
        "語 5 and",
        "Why is the Dog in Rome?",
        "how do i go from a to b",
        "or é1é",
    ]);
    let random = &mut seeded(1, &[]);
    let made: Vec<Example> = (0..3_000).filter_map(|_| maker.any_pair(&corpus, random)).collect();
    assert!(made.iter().any(|pair| pair.label == 0.0) && made.iter().any(|pair| pair.label == 1.0));
}

/// Small words aside, no pair of the behaviour suite turns on a substitution from our lists.
#[test]
fn the_behaviour_suite_is_not_in_the_word_lists() {
    let suite = include_str!("../../../../../shared/model/behaviour.csv");
    let Lists { synonyms, antonyms, kindred, lookalikes, .. } = Lists::new();
    // The suite has to ask about these by name.
    let expected = ["c", "c#", "c++"];
    let mut leaks = Vec::new();
    for row in csv::Reader::from_reader(suite.as_bytes()).records().map(Result::unwrap) {
        let [first, second] = [1, 2].map(|column| Text::beginning_of(&row[column]));
        let own = |this: &Text, that: &Text| -> Vec<String> {
            let is_own = |word: &&str| !that.words.iter().any(|other| other == *word);
            this.words
                .iter()
                .filter(is_own)
                .filter(|word| !is_stop_word(word) && !expected.contains(word))
                .map(Into::into)
                .collect()
        };
        let sides = [own(&first, &second), own(&second, &first)];
        let has_both = |group: &&Vec<&str>| {
            sides.iter().all(|side| side.iter().any(|word| group.contains(&word.as_str())))
        };
        leaks.extend(
            synonyms
                .iter()
                .chain(&antonyms)
                .chain(&kindred)
                .chain(&lookalikes)
                .find(has_both)
                .map(|_| row[1].to_owned()),
        );
    }
    assert_eq!(leaks, [""; 0]);
}
