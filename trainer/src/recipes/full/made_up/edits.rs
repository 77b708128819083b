//! Edits to one normalised question. Each gives `None` where the question does not allow it.

use std::ops::Range;

use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom},
};

use super::{Maker, lexicon::is_content};
use crate::random::Random;

pub type Edit = fn(&Maker, &[&str], &mut Random) -> Option<String>;

const AUXILIARIES: [&str; 15] = [
    "is", "are", "was", "were", "do", "does", "did", "can", "should", "will", "would", "could",
    "has", "have", "am",
];
const SUBJECTS: [&str; 9] = ["i", "you", "we", "it", "they", "he", "she", "people", "there"];

pub fn splice(words: &[&str], range: Range<usize>, new: &str) -> String {
    let parts = words[..range.start].iter().chain([&new]).chain(&words[range.end..]);
    parts.copied().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn replace_phrase(words: &[&str], from: &str, to: &str) -> Option<String> {
    let phrase = super::words(from);
    let at = words.windows(phrase.len()).position(|window| window == phrase)?;
    Some(splice(words, at..at + phrase.len(), to))
}

pub fn position(words: &[&str], random: &mut Random, fits: impl Fn(&str) -> bool) -> Option<usize> {
    (0..words.len()).filter(|&at| fits(words[at])).choose(random)
}

/// Replaces a word with another from a group that has it.
fn swap_within(groups: &[&[&str]], words: &[&str], random: &mut Random) -> Option<String> {
    let group = groups.choose(random)?;
    let at = position(words, random, |word| group.contains(&word))?;
    let other = group.iter().filter(|other| !words.contains(other)).choose(random)?;
    Some(splice(words, at..at + 1, other))
}

pub fn harmless(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let edits: [Edit; 6] = [moved_not, typo, pleasantry, reworded, reworded, small_words];
    edits.choose(random)?(maker, words, random)
}

pub fn typo(_: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let mut words: Vec<String> = words.iter().map(|&word| word.into()).collect();
    for _ in 0..*[1, 1, 1, 2, 2, 3].choose(random)? {
        let can_slip = |word: &&mut String| {
            word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        let word = words.iter_mut().filter(can_slip).choose(random)?;
        let at = random.random_range(1..word.len());
        let letter = word.remove(at);
        let stray = *b"aeiouaeioubcdfghklmnprstvwy".choose(random)?;
        match random.random_range(0..8) {
            0 | 1 => word.insert(at - 1, letter),
            2 => word.insert_str(at, &format!("{letter}{letter}")),
            3 => word.insert_str(at, &format!("{letter}{}", char::from(stray))),
            4 | 5 => word.insert(at, stray.into()),
            _ => {}
        }
    }
    Some(words.join(" "))
}

pub fn pleasantry(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let [before, after] = &maker.lists.asides[..] else { return None };
    let (at, choices) = if random.random_bool(0.55) { (0, before) } else { (words.len(), after) };
    Some(splice(words, at..at, choices.choose(random)?))
}

pub fn reworded(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let text = words.join(" ");
    let opens_with =
        |wording: &str| text.strip_prefix(wording).is_some_and(|rest| rest.starts_with(' '));
    let all = maker
        .lists
        .wordings
        .iter()
        .flat_map(|group| group.iter().map(move |wording| (wording, group)));
    let (from, group) =
        all.filter(|(wording, _)| opens_with(wording)).max_by_key(|(wording, _)| wording.len())?;
    replace_phrase(words, from, group.iter().filter(|to| *to != from).choose(random)?)
}

/// A sentence or two of background, built around some of the question's own words.
pub fn story(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let topics: Vec<&[&str]> =
        words.split(|word| !is_content(word)).filter(|run| !run.is_empty()).collect();
    let count = random.random_range(1..=2);
    let sentences = maker.lists.stories.choose_multiple(random, count);
    let told =
        sentences.map(|sentence| Some(sentence.replace("{}", &topics.choose(random)?.join(" "))));
    Some(told.collect::<Option<Vec<_>>>()?.join(" "))
}

/// Moves "not" past its subject, as undoing a contraction does.
pub fn moved_not(_: &Maker, words: &[&str], _: &mut Random) -> Option<String> {
    let at = 1 + words
        .windows(2)
        .take(3)
        .position(|two| AUXILIARIES.contains(&two[0]) && two[1] == "not")?;
    let subject =
        1 + usize::from(matches!(*words.get(at + 1)?, "my" | "the" | "a" | "our" | "some"));
    let moved = words.get(at + 1..at + 1 + subject).filter(|_| at + 1 + subject < words.len())?;
    Some(splice(words, at..at + 1 + subject, &format!("{} not", moved.join(" "))))
}

/// Drops or changes an article.
pub fn small_words(_: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let at = position(words, random, |word| matches!(word, "a" | "an" | "the"))?;
    Some(splice(words, at..at + 1, ["", "the", "a"].choose(random)?))
}

pub fn number(_: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let at = position(words, random, |word| word.contains(|letter: char| letter.is_ascii_digit()))?;
    let mut word = words[at].to_owned();
    let (place, _) = word.match_indices(|letter: char| letter.is_ascii_digit()).choose(random)?;
    let digit = random.random_range(u32::from(place == 0)..10).to_string();
    word.replace_range(place..place + usize::from(random.random_bool(0.75)), &digit);
    Some(splice(words, at..at + 1, &word))
}

pub fn name(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let lexicon = &maker.lexicon;
    let at = position(words, random, |word| lexicon.is_name(word))?;
    let fitting = at.checked_sub(1).and_then(|before| lexicon.names_after.get(words[before]));
    let other =
        fitting.filter(|_| random.random_bool(0.7)).unwrap_or(&lexicon.names).choose(random)?;
    Some(splice(words, at..at + 1, other))
}

pub fn tense(_: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let opening = words.get(..3)?;
    if random.random_bool(0.25)
        && let Some(at) =
            opening.iter().position(|word| matches!(*word, "is" | "was" | "are" | "were"))
    {
        return Some(if random.random() {
            splice(words, at..at + 1, "will be")
        } else {
            splice(words, at..at + 1, "will") + " be"
        });
    }
    let groups: [&[&str]; 5] = [
        &["is", "was"],
        &["are", "were"],
        &["did", "will"],
        &["does", "did", "will"],
        &["do", "did"],
    ];
    Some(
        format!("{} {}", swap_within(&groups, opening, random)?, words[3..].join(" "))
            .trim_end()
            .into(),
    )
}

pub fn question_word(_: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    words.get(1).filter(|word| AUXILIARIES.contains(word))?;
    let others: &[&str] = match words[0] {
        "how" | "why" | "when" | "where" => {
            &["how", "why", "when", "where", "how often", "how long"]
        }
        "what" | "who" => &["who", "where", "when", "why"],
        _ => return None,
    };
    Some(splice(words, 0..1, others.choose(random)?))
}

pub fn negation(_: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    if let Some(at) = position(words, random, |word| matches!(word, "not" | "never" | "no")) {
        return Some(splice(words, at..at + 1, ""));
    }
    let auxiliary = words.iter().position(|word| AUXILIARIES.contains(word))?;
    // After the auxiliary, as a contraction puts it, or after a subject of some length.
    let subject =
        if SUBJECTS.contains(words.get(auxiliary + 1)?) { 1 } else { random.random_range(0..4) };
    let at = auxiliary + 1 + if random.random_bool(0.3) { 0 } else { subject };
    let fits = at < words.len() && !matches!(words[at - 1], "the" | "a" | "an" | "my");
    fits.then(|| splice(words, at..at, if random.random_bool(0.85) { "not" } else { "never" }))
}

pub fn qualifier(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let (at, added) = if random.random_bool(0.75) {
        (words.len(), maker.lexicon.qualifiers.choose(random)?)
    } else {
        let last = words.len().checked_sub(1).filter(|&last| is_content(words[last]))?;
        (last, maker.lexicon.modifiers.choose(random)?)
    };
    let is_new = added.split(' ').all(|word| !is_content(word) || !words.contains(&word));
    (is_new && words.len() < 14).then(|| splice(words, at..at, added))
}

pub fn opposite_link(_: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    if random.random_bool(0.3) {
        let (from, to) = *[("out", "in"), ("off", "on"), ("against", "for")].choose(random)?;
        return replace_phrase(words, from, to);
    }
    let groups: [&[&str]; 8] = [
        &["before", "after"],
        &["before", "after"],
        &["before", "after", "during"],
        &["with", "without"],
        &["above", "below"],
        &["over", "under"],
        &["inside", "outside"],
        &["up", "down"],
    ];
    // Only a few questions have these words, so the commonest group must not crowd the rest out.
    swap_within(&groups, words, random)
        .filter(|_| !words.contains(&"with") || random.random_bool(0.2))
}
