//! The words that `explain` names.

use shared::{Model, OPEN_MODEL, SHIPPED_MODEL, text::Text};

fn words(question: &str) -> Vec<String> {
    Text::beginning_of(question).words.iter().map(String::from).collect()
}

/// The suite's pairs that differ in one word, with that word as each question has it.
fn one_fact_apart() -> Vec<([String; 2], [String; 2])> {
    let file = csv::Reader::from_reader(include_str!("../model/behaviour.csv").as_bytes());
    let rows = file.into_deserialize::<(String, String, String, u8)>().map(Result::unwrap);
    let case = |(kind, first, second, label): (String, String, String, u8)| {
        let own = |this: &str, that: &str| {
            Vec::from_iter(words(this).into_iter().filter(|word| !words(that).contains(word)))
        };
        let facts = [own(&first, &second), own(&second, &first)];
        let is_one = facts.iter().map(Vec::len).max() == Some(1);
        (label == 0 && is_one && kind != "not English")
            .then(|| ([first, second], facts.map(|words| words.concat())))
    };
    rows.filter_map(case).collect()
}

fn reworded(question: &str, way: usize) -> String {
    let swaps = [("How do I", "How can I"), ("What is", "Tell me what is"), (" a ", " the ")];
    let swapped = swaps.iter().fold(question.to_owned(), |text, (from, to)| text.replace(from, to));
    [format!("Quick question: {swapped}"), format!("{swapped} Thanks in advance!")][way % 2].clone()
}

#[test]
fn the_one_word_that_tells_two_questions_apart_is_named_amid_harmless_changes_too() {
    let cases = one_fact_apart();
    assert!(cases.len() > 150, "{}", cases.len());
    for (model, reword) in
        [SHIPPED_MODEL, OPEN_MODEL].into_iter().flat_map(|m| [(m, false), (m, true)])
    {
        let model = Model::from_bytes(model).unwrap();
        let mut missed = Vec::new();
        for (way, ([first, second], facts)) in cases.iter().enumerate() {
            let second = if reword { reworded(second, way) } else { second.clone() };
            let answer = model.explain(first, &second).unwrap();
            let reason = answer.reason.clone().unwrap();
            let named =
                Vec::from_iter(reason.words.iter().flatten().filter(|word| !word.is_empty()));
            let others = named.iter().filter(|word| !facts.contains(word)).count();
            let is_called_the_same = reason.text.ends_with("mean the same here.");
            if is_called_the_same || others == named.len() || others > 1 {
                missed.push(format!("{first} | {second} | {}", reason.text));
            }
        }
        println!("reworded {reword}: {} of {} missed", missed.len(), cases.len());
        assert!(missed.len() * 10 <= cases.len(), "{missed:#?}");
    }
}

#[test]
fn each_kind_of_reason_is_a_sentence() {
    let model = Model::from_bytes(SHIPPED_MODEL).unwrap();
    for (first, second, expected) in [
        ("Can dogs eat grapes?", "Can cats eat grapes?", "They differ in “dogs” / “cats”."),
        ("Which plants are safe?", "Which plants are not safe?", "Only the second has “not”."),
        (
            "Is gold softer than lead?",
            "Is lead softer than gold?",
            "They have “gold” and “lead” the other way round.",
        ),
        (
            "Where is the toilet?",
            "Where is the restroom?",
            "“toilet” and “restroom” mean the same here.",
        ),
        (
            "Why is ice slippery?",
            "why is ice slippery",
            "They have the same words, in the same order.",
        ),
        ("???", "Why?", "There are no words to compare."),
    ] {
        assert_eq!(model.explain(first, second).unwrap().reason.unwrap().text, expected);
        assert_eq!(model.compare(first, second).unwrap().reason, None);
    }
}

#[test]
fn any_pair_has_a_reason_and_keeps_its_score() {
    let article = include_bytes!("fixtures/formats/article-1.safetensors");
    let long = Vec::from_iter((0..500).map(|number| format!("w{}", number * 7 % 500))).join(" ");
    let texts = ["", "a", "not", "is is is", "語 ice", "why is ice slippery", &long, &long[900..]];
    for model in [SHIPPED_MODEL, article].map(|bytes| Model::from_bytes(bytes).unwrap()) {
        for (first, second) in texts.iter().flat_map(|first| texts.map(|second| (first, second))) {
            let answer = model.explain(first, second).unwrap();
            assert_eq!(answer.score, model.compare(first, second).unwrap().score);
            assert!(answer.reason.unwrap().text.ends_with('.'));
        }
    }
}
