//! The shipped file, through the code that ships with it.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use shared::{
    Model, Note, OPEN_MODEL, SHIPPED_MODEL, Verdict,
    model::{Likeness, LoadError},
};

fn model() -> Model {
    Model::from_bytes(SHIPPED_MODEL).unwrap()
}

fn load_error(bytes: &[u8]) -> LoadError {
    Model::from_bytes(bytes).err().expect("it must not load")
}

fn with_header_edit(from: &str, to: &str) -> Vec<u8> {
    let at =
        SHIPPED_MODEL.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    [&SHIPPED_MODEL[..at], to.as_bytes(), &SHIPPED_MODEL[at + from.len()..]].concat()
}

#[test]
fn a_bad_file_says_what_is_wrong_with_it() {
    for length in [0, 5, 100, SHIPPED_MODEL.len() / 2, SHIPPED_MODEL.len() - 1] {
        assert!(
            matches!(load_error(&SHIPPED_MODEL[..length]), LoadError::Truncated(_)),
            "{length}"
        );
    }
    assert!(matches!(load_error(b"\n<!doctype html><title>Not found</title>"), LoadError::WebPage));
    assert!(matches!(load_error(b"a,b\n"), LoadError::Foreign));
    assert!(matches!(load_error(b"question1,question2\nWhy?,How?\n"), LoadError::Foreign));
    assert!(matches!(
        load_error(&with_header_edit("asked-before", "someone-else")),
        LoadError::Foreign
    ));
    for (part, version) in [
        ("format", shared::model_file::FORMAT_VERSION),
        ("normaliser", shared::text::NORMALISER_VERSION),
    ] {
        let newer = with_header_edit(&format!(r#"{part}\":{version}"#), &format!(r#"{part}\":9"#));
        assert!(
            load_error(&newer).to_string().contains(&format!("newer release ({part} version 9"))
        );
    }
}

#[test]
fn a_flipped_bit_is_refused_or_changes_no_answer() {
    let ask =
        |model: Model| model.compare("Why is ice slippery?", "What makes ice slick?").unwrap();
    let (expected, random) = (ask(model()), &mut Xoshiro256PlusPlus::seed_from_u64(1));
    for reach in [6_000, SHIPPED_MODEL.len()].into_iter().cycle().take(300) {
        let mut bytes = SHIPPED_MODEL.to_vec();
        bytes[random.random_range(0..reach)] ^= 1 << random.random_range(0..8);
        if let Ok(model) = Model::from_bytes(&bytes) {
            assert_eq!(ask(model), expected);
        }
    }
}

#[test]
fn the_file_is_small_enough_for_a_host_that_does_not_compress() {
    assert!(SHIPPED_MODEL.len().max(OPEN_MODEL.len()) <= 4_300_000);
}

#[test]
fn text_with_no_words_is_never_a_duplicate() {
    let model = model();
    for first in ["", "  ", "???", "🙂"] {
        for second in [first, "Why is ice slippery?"] {
            let answer = model.compare(first, second).unwrap();
            assert_eq!(
                (answer.probability, answer.similarity, answer.verdict),
                (0.0, 0.0, Verdict::Different)
            );
            assert_eq!(answer.notes, [Note::NothingToCompare]);
            assert!(answer.features.0.iter().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn other_scripts_are_told_apart_by_spelling_and_say_so() {
    let model = model();
    for (first, second) in [
        ("如何学习中文？", "今天天气怎么样？"),
        ("Как выучить язык?", "Где купить хлеб?"),
        ("हिंदी कैसे सीखें?", "खाना कहाँ है?"),
    ] {
        let (apart, same) =
            (model.compare(first, second).unwrap(), model.compare(first, first).unwrap());
        assert_eq!((apart.verdict, same.verdict), (Verdict::Different, Verdict::Duplicate));
        assert!(apart.similarity < 0.9 && apart.notes == [Note::SpellingOnly]);
    }
    let mixed =
        model.compare("What does 猫 mean in English?", "What does 犬 mean in English?").unwrap();
    assert!(mixed.verdict != Verdict::Duplicate, "{mixed:?}");
}

#[test]
fn other_languages_in_latin_script_are_duplicates_only_word_for_word() {
    let model = model();
    for (first, second) in [
        ("Wie kann ich mein Konto löschen?", "Wie kann ich dein Konto löschen?"),
        ("Le chien mord le facteur", "Le facteur mord le chien"),
        ("Come posso bloccare la carta?", "Come posso sbloccare la carta?"),
        ("Waar kan ik mijn fiets huren?", "Waar kan ik mijn fiets verhuren?"),
        ("狗咬人吗", "人咬狗吗"),
    ] {
        let apart = model.compare(first, second).unwrap();
        assert!(
            apart.verdict != Verdict::Duplicate && apart.notes == [Note::SpellingOnly],
            "{first}"
        );
        assert_eq!(model.compare(first, &first.to_uppercase()).unwrap().probability, 1.0);
    }
    for english in
        ["kubectl rollout undo", "Where is the café?", "NullPointerException in JobTracker"]
    {
        assert_eq!(model.compare(english, "Why is ice slippery?").unwrap().notes, [], "{english}");
    }
}

#[test]
fn a_subset_of_words_is_not_enough() {
    let answer = model().compare("learn go", "why not learn go").unwrap();
    assert_eq!(answer.features.0[10], 100.0);
    assert_ne!(answer.verdict, Verdict::Duplicate);
}

#[test]
fn a_negation_is_no_duplicate_and_its_word_is_marked() {
    let answer = model()
        .compare("Which plants are safe for cats?", "Which plants are not safe for cats?")
        .unwrap();
    assert_eq!(answer.verdict, Verdict::Related);
    let marked = answer.alignment.iter().flatten().filter(|word| word.likeness != Likeness::Same);
    assert_eq!(
        marked.map(|word| (&*word.word, word.likeness)).collect::<Vec<_>>(),
        [("not", Likeness::Unmatched)]
    );
}

#[test]
fn the_end_of_a_long_question_counts_until_the_limit() {
    let (model, start) = (model(), "why is the sky blue ".repeat(99));
    let read = model.compare(&format!("{start}today"), &format!("{start}on mars")).unwrap();
    assert!(read.notes.is_empty() && read.similarity < 1.0);
    assert_eq!(model.compare(&start.repeat(2), "Why?").unwrap().notes, [Note::Cut]);
}

#[test]
fn a_score_is_a_probability_and_the_same_in_either_order_and_after_any_other() {
    let words: Vec<&str> =
        "how why not is the a to from ice slippery slipery c++ 10,000 naïve 語 🙂 ? zzqxv cats and"
            .split(' ')
            .collect();
    let (model, fresh, random) = (model(), model(), &mut Xoshiro256PlusPlus::seed_from_u64(2));
    let alone = fresh.compare("Why is ice slippery?", "What makes ice slick?").unwrap();
    for longest in [3, 12, 60].into_iter().cycle().take(600) {
        let [first, second] = [(); 2].map(|()| {
            (0..random.random_range(0..longest))
                .map(|_| *words.choose(random).unwrap())
                .collect::<Vec<_>>()
                .join(" ")
        });
        let answer = model.compare(&first, &second).unwrap();
        assert!(
            (0.0..=1.0).contains(&answer.probability) && (0.0..=1.0).contains(&answer.similarity)
        );
        assert_eq!(
            answer.score,
            model.compare(&second, &first).unwrap().score,
            "{first:?} {second:?}"
        );
    }
    assert_eq!(model.compare("Why is ice slippery?", "What makes ice slick?").unwrap(), alone);
}
