//! Edits and pairs that turn on a detail which a sentence vector hardly notices.

use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom},
};
use shared::text::{Text, in_digits, is_stop_word};

use super::{
    Maker,
    edits::{position, splice},
    lexicon::is_content,
};
use crate::random::Random;

const SYMBOLS: &str = "= == === != !== <> < > <= >= << >> >>> <=> => -> <- := :: ; : ? ?? ?. ?: ! !! & && \
    | || ^ ~ * ** / // \\ + ++ -- += -= *= /= |= &= @ @@ # ## #! $@ $? $* $# $$ $! $_ _ ... .. [] {} ()";
const PLACES: [&str; 12] = [
    "",
    "",
    "",
    " in bash",
    " in javascript",
    " in python",
    " in ruby",
    " in php",
    " in sql",
    " in a makefile",
    " in a regular expression",
    " in a spreadsheet",
];

/// Two questions about one symbol, or about two, and whether they are the same.
pub fn symbols(maker: &Maker, random: &mut Random) -> Option<([String; 2], bool)> {
    let (frames, same) = (maker.lists.symbols.choose(random)?, random.random_bool(0.4));
    let first = SYMBOLS.split_whitespace().choose(random)?;
    // Half of the time the other has a character in common, as == and === do.
    let alike = random.random_bool(0.5);
    let may_follow = |other: &&str| *other != first && (!alike || other.contains(&first[..1]));
    let second =
        if same { first } else { SYMBOLS.split_whitespace().filter(may_follow).choose(random)? };
    let (frame, place) = (*frames.choose(random)?, PLACES.choose(random)?);
    let other_frame = if same || random.random() { *frames.choose(random)? } else { frame };
    let ask = |(frame, symbol): (&str, &str)| {
        let question = Text::beginning_of(&format!("{}{place}?", frame.replace("{}", symbol)));
        let is_kept = question.words.iter().any(|word| word == symbol);
        is_kept.then(|| question.as_str().to_owned())
    };
    Some(([ask((frame, first))?, ask((other_frame, second))?], same))
}

/// The word, if it is a number in either form, as a word and in digits.
fn both_forms<'a>(maker: &'a Maker, word: &str) -> Option<&'a [String; 2]> {
    maker.lexicon.numbers.iter().find(|forms| forms.iter().any(|form| form == word))
}

/// From digits to a word, or back.
pub fn respelled_number(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let at = position(words, random, |word| word != "one" && both_forms(maker, word).is_some())?;
    let other = both_forms(maker, words[at])?.iter().find(|form| *form != words[at])?;
    Some(splice(words, at..at + 1, other))
}

/// Another number, as a word. An ordinal stays one.
pub fn number_word(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let in_digits_too = random.random_bool(0.3);
    let at = position(words, random, |word| {
        word != "one"
            && (in_digits(word).is_some() || in_digits_too && both_forms(maker, word).is_some())
    })?;
    let [_, digits] = both_forms(maker, words[at])?;
    let is_ordinal = |digits: &str| digits.ends_with(char::is_alphabetic);
    let others = maker.lexicon.numbers.iter();
    let others =
        others.filter(|[_, other]| other != digits && is_ordinal(other) == is_ordinal(digits));
    Some(splice(words, at..at + 1, &others.choose(random)?[0]))
}

/// Another person's. "How do I" and "how do you" both mean anyone, so those are left alone.
pub fn person(_: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    const PERSONS: [[&str; 3]; 5] = [
        ["i", "me", "my"],
        ["you", "you", "your"],
        ["he", "him", "his"],
        ["she", "her", "her"],
        ["they", "them", "their"],
    ];
    let has = |person: usize| words.iter().any(|word| PERSONS[person].contains(word));
    let is_general = matches!(words, ["how", "do" | "can" | "to" | "should" | "would", ..]);
    let is_request =
        words.windows(2).any(|two| matches!(two, ["tell" | "help" | "show" | "give", "me"]));
    if has(0) && has(1) && !is_general && !is_request {
        let turned = |(at, &word): (usize, &&str)| -> String {
            let is_subject = at < 3 && at + 1 < words.len();
            match word {
                "i" | "me" => "you",
                "my" => "your",
                "your" => "my",
                "you" if is_subject => "i",
                "you" => "me",
                other => other,
            }
            .into()
        };
        return Some(Vec::from_iter(words.iter().enumerate().map(turned)).join(" "));
    }
    let is_past = words.contains(&"did");
    let subjects = words.iter().filter(|word| matches!(**word, "i" | "you")).count();
    let (case, own) = match position(words, random, |word| matches!(word, "my" | "your")) {
        Some(at) if subjects == 0 => (2, at),
        None if is_past && subjects == 1 => {
            (0, position(words, random, |word| matches!(word, "i" | "you"))?)
        }
        _ => return None,
    };
    // Mine and yours are mixed up most.
    let person =
        if random.random_bool(0.6) { random.random_range(0..2) } else { random.random_range(2..5) };
    Some(splice(words, own..own + 1, PERSONS[person][case]))
}

/// Exchanges two nouns, two modifiers, two names or two numbers that stand apart.
pub fn exchanged(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let lexicon = &maker.lexicon;
    let is_in =
        |list: &[String], word: &str| list.binary_search_by(|own| (**own).cmp(word)).is_ok();
    let kind = random.random_range(0..4);
    let fits = |at: &usize| match (kind, words[*at]) {
        (0, word) => {
            is_in(&lexicon.nouns, word) && words.get(at + 1).is_none_or(|next| is_stop_word(next))
        }
        (1, word) => {
            is_in(&lexicon.modifiers, word)
                && words.get(at + 1).is_some_and(|next| is_content(next))
        }
        (2, word) => lexicon.is_name(word),
        (_, word) => word.starts_with(|first: char| first.is_ascii_digit()),
    };
    let places: Vec<usize> = (1..words.len()).filter(fits).collect();
    let [first, second] = places.choose_multiple_array(random)?;
    let is_list = words.iter().any(|word| matches!(*word, "and" | "or" | "vs" | "versus" | "with"));
    let mut words = words.to_vec();
    words.swap(first, second);
    (first.abs_diff(second) > 1 && !is_list && words.len() < 14).then(|| words.join(" "))
}

/// Turns a compound round: a "milk chocolate" is no "chocolate milk".
pub fn turned_compound(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let is_noun =
        |word: &str| maker.lexicon.nouns.binary_search_by(|own| (**own).cmp(word)).is_ok();
    let is_compound = |at: &usize| {
        matches!(words[at - 1], "a" | "the" | "my" | "best" | "good")
            && words[*at..at + 2].iter().all(|word| is_noun(word))
            && words.get(at + 2).is_none_or(|next| !is_noun(next))
    };
    let at = (1..words.len().checked_sub(1)?).filter(is_compound).choose(random)?;
    Some(splice(words, at..at + 2, &format!("{} {}", words[at + 1], words[at])))
}

/// From "back up my files" to "back my files up".
pub fn moved_particle(_: &Maker, words: &[&str], _: &mut Random) -> Option<String> {
    let [
        start @ ..,
        verb,
        particle @ ("up" | "off" | "out" | "down"),
        article @ ("the" | "a" | "my"),
        noun,
    ] = words
    else {
        return None;
    };
    is_content(verb).then(|| [start, &[verb, article, noun, particle]].concat().join(" "))
}

/// Brings a closing phrase to the front, as in "in Python, how do I sort a list".
pub fn fronted(_: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    const LINKS: [&str; 12] = [
        "in", "on", "for", "with", "without", "at", "during", "after", "before", "if", "when",
        "using",
    ];
    let at =
        (3..words.len().checked_sub(1)?).filter(|&at| LINKS.contains(&words[at])).choose(random)?;
    (is_stop_word(words[0]) && is_content(words[at - 1]))
        .then(|| [&words[at..], &words[..at]].concat().join(" "))
}

/// A singular for a plural, or the other way round.
pub fn inflected(maker: &Maker, words: &[&str], random: &mut Random) -> Option<String> {
    let at = position(words, random, is_content)?;
    let other = words[at].strip_suffix('s').map_or_else(|| format!("{}s", words[at]), String::from);
    maker.lexicon.nouns.binary_search(&other).ok().map(|_| splice(words, at..at + 1, &other))
}

/// "How do I reset my password" as it is typed into a search box.
pub fn as_keywords(_: &Maker, words: &[&str], _: &mut Random) -> Option<String> {
    let (["how", "do" | "can", "i" | "you", task @ ..] | ["how", "to", task @ ..]) = words else {
        return None;
    };
    let kept = task.iter().filter(|word| !matches!(**word, "a" | "an" | "the" | "my" | "your"));
    let kept: Vec<&str> = kept.copied().collect();
    (kept.len() > 1).then(|| kept.join(" "))
}
