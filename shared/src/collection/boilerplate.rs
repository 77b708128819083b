//! Takes out what runs through a collection and says nothing of a row's subject: prefixes, the
//! lines of a form, greetings, signatures and quoted replies.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Entry,
    placeholder::{is_placeholder, key_words},
};
use crate::{parallel, table::Questions, text::Text};

/// Far more than the model reads, so that a long form cannot hide its answers.
const READ_BYTES: usize = 16_000;
/// A part is boilerplate if this many different texts have it, and this share of them.
const FEWEST_USES: usize = 3;
const SHARE: f64 = 0.05;
/// The share for a part that could be the question itself: one that opens a text, or asks.
const OPENING_SHARE: f64 = 0.4;
/// A label this short is a tag. A statement this short may be what an alert is about.
const TAG_WORDS: usize = 3;
const STOCK_PHRASE_WORDS: usize = 6;
/// A subject with fewer key words needs its body.
const TELLING_WORDS: usize = 2;
/// Of a body: the words that the model reads, and those that count for spelling.
const BODY_WORDS: usize = 40;
const DETAIL_WORDS: usize = 150;
/// What follows a sign-off is a signature if it is no longer than this.
const SIGNATURE_BYTES: usize = 400;
const SIGN_OFFS: [&str; 7] =
    ["regards", "thanks", "thank you", "cheers", "sincerely", "best", "wishes"];

/// A line, a sentence or a label.
#[derive(Clone, Copy)]
struct Part<'a> {
    text: &'a str,
    /// It ends in a bracket, colon, dash or bar, or is a Markdown heading.
    is_label: bool,
}

impl Part<'_> {
    fn words(self) -> usize {
        self.text.split_whitespace().filter(|word| word.len() > 1).count()
    }

    fn is_tag(self) -> bool {
        self.is_label && self.words() <= TAG_WORDS
    }

    /// A tag's numbers are left out, so that "[Order 7]" and "[Order 8]" count as one.
    fn key(self) -> u64 {
        hash_of(self.text, if self.is_tag() { char::is_alphabetic } else { char::is_alphanumeric })
    }

    /// It only counts the rows, or greets, or thanks.
    fn says_nothing(self) -> bool {
        let is_serial = self.is_label
            && !self.text.contains(char::is_alphabetic)
            && self.text.contains(['#', '[']);
        is_serial
            || (self.words() <= 2 * STOCK_PHRASE_WORDS && is_placeholder(&normalised(self.text)))
    }
}

fn normalised(text: &str) -> String {
    Text::beginning_of(text).as_str().into()
}

fn hash_of(text: &str, counts: fn(char) -> bool) -> u64 {
    let letters: String =
        text.chars().filter(|&letter| counts(letter)).flat_map(char::to_lowercase).collect();
    xxh3_64(letters.as_bytes())
}

/// The text before any signature or quoted reply.
fn own_text(text: &str) -> &str {
    let text = &text[..text.floor_char_boundary(READ_BYTES)];
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let (lower, rest) = (line.trim().to_lowercase(), &text[end..]);
        let signs_off = || {
            SIGN_OFFS.iter().any(|words| lower.contains(words))
                && is_placeholder(&normalised(line))
                && rest.len() <= SIGNATURE_BYTES
                && !rest.contains('?')
        };
        let ends = lower == "--"
            || lower.starts_with("sent from my ")
            || lower.contains("-original message-")
            || (lower.starts_with("on ") && lower.ends_with(" wrote:"))
            || signs_off();
        if ends && text[..end].contains(char::is_alphabetic) {
            break;
        }
        end += line.len();
    }
    &text[..end]
}

fn parts(text: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for line in text.lines().map(str::trim) {
        let (bytes, is_heading) =
            (line.as_bytes(), line.starts_with("##") || line.starts_with("**"));
        let mut start = 0;
        for (at, &byte) in bytes.iter().enumerate() {
            let before_space = bytes.get(at + 1).is_none_or(|&next| next == b' ');
            let is_label = match byte {
                b']' => line[start..].trim_start().starts_with('['),
                b':' => before_space,
                b'-' | b'|' => before_space && line[..at].ends_with(' '),
                _ => false,
            };
            if is_label || (before_space && b".?!".contains(&byte)) || at + 1 == bytes.len() {
                parts
                    .push(Part { text: line[start..=at].trim(), is_label: is_label || is_heading });
                start = at + 1;
            }
        }
    }
    parts.retain(|part| part.text.contains(char::is_alphanumeric));
    parts
}

#[derive(Default)]
pub(super) struct Boilerplate {
    parts: FxHashSet<u64>,
    /// Subjects that stand over several different bodies, as those of a contact form's menu do.
    stock_subjects: FxHashSet<u64>,
}

impl Boilerplate {
    pub fn learn(questions: &Questions) -> Self {
        let mut bodies = FxHashMap::<u64, (u64, bool)>::default();
        for row in questions.rows().filter(|row| !row.body().is_empty()) {
            let body = xxh3_64(row.body().as_bytes());
            let (first, varies) =
                bodies.entry(subject_key(row.question())).or_insert((body, false));
            *varies |= *first != body;
        }
        let stock = bodies.into_iter().filter(|(_, (_, varies))| *varies);
        let mut parts = recurring(questions.rows().map(|row| row.question()));
        parts.extend(recurring(questions.rows().map(|row| row.body())));
        Self { parts, stock_subjects: stock.map(|(subject, _)| subject).collect() }
    }

    /// `None` if there is nothing in it to compare.
    pub fn entry(&self, question: &str, body: &str) -> Option<Entry> {
        let (mut text, tag) = self.clean(question);
        let body = self.clean(body).0;
        let tells = key_words(&text).count() >= TELLING_WORDS || question.ends_with('?');
        if is_placeholder(&text) {
            text = first_words(&body, BODY_WORDS).into();
        } else if !body.is_empty()
            && (!tells || self.stock_subjects.contains(&subject_key(question)))
        {
            text = format!("{text} {}", first_words(&body, BODY_WORDS));
        }
        let detail = first_words(&body, DETAIL_WORDS).into();
        (!is_placeholder(&text)).then(|| Entry { text: text.into(), tag: tag.into(), detail })
    }

    /// The normalised text, and those parts taken out of it that could tell it from another.
    fn clean(&self, text: &str) -> (String, String) {
        let is_one_line = !text.contains('\n');
        let text = if is_one_line { text } else { own_text(text) };
        let parts = parts(text);
        if parts.len() < 2 {
            return (normalised(text), String::new());
        }
        let telling = parts.iter().filter(|part| !part.says_nothing());
        let (recurring, kept): (Vec<Part>, Vec<Part>) =
            telling.partition(|part| self.parts.contains(&part.key()));
        let joined = |parts: &[Part]| {
            normalised(&Vec::from_iter(parts.iter().map(|part| part.text)).join(" "))
        };
        if kept.len() == parts.len() {
            (normalised(text), String::new())
        } else if is_one_line && kept.is_empty() && recurring.iter().any(|part| !part.is_label) {
            (joined(&recurring), String::new())
        } else {
            let may_tell = |part: &Part| {
                (is_one_line && part.words() <= STOCK_PHRASE_WORDS)
                    || (part.is_tag() && part.text.contains(char::is_numeric))
            };
            (joined(&kept), joined(&Vec::from_iter(recurring.into_iter().filter(may_tell))))
        }
    }
}

fn subject_key(subject: &str) -> u64 {
    hash_of(subject, char::is_alphanumeric)
}

fn first_words(text: &str, count: usize) -> &str {
    text.match_indices(' ').nth(count - 1).map_or(text, |(end, _)| &text[..end])
}

/// The parts that many different texts have.
fn recurring<'a>(texts: impl Iterator<Item = &'a str>) -> FxHashSet<u64> {
    let texts: FxHashSet<&str> = texts.filter(|text| !text.is_empty()).collect();
    let texts: Vec<&str> = texts.into_iter().collect();
    // Each part's uses, and the highest share that any of them asks for.
    let mut uses = FxHashMap::<u64, (usize, f64)>::default();
    for texts in texts.chunks(1 << 14) {
        for found in parallel::map(texts, |text| needed_shares(text)) {
            for (key, share) in found {
                let (count, needed) = uses.entry(key).or_default();
                (*count, *needed) = (*count + 1, needed.max(share));
            }
        }
    }
    let recurs = |(count, share): (usize, f64)| {
        count >= FEWEST_USES && count as f64 >= share * texts.len() as f64
    };
    uses.into_iter().filter(|(_, uses)| recurs(*uses)).map(|(key, _)| key).collect()
}

/// Each distinct part of a text, with the share of all texts that it must be in to be boilerplate.
fn needed_shares(text: &str) -> Vec<(u64, f64)> {
    let parts = parts(own_text(text));
    let statements =
        parts.iter().filter(|part| !part.is_label && (parts.len() == 1 || !part.says_nothing()));
    let statements: Vec<&Part> = statements.take(2).collect();
    let share = |part: &Part| match statements[..] {
        [only] if std::ptr::eq(only, part) && !text.contains('\n') => f64::INFINITY,
        _ if part.is_label && part.text.starts_with(['[', '#', '*']) => 0.0,
        _ if part.is_label => SHARE,
        [first, ..] if std::ptr::eq(first, part) => OPENING_SHARE,
        _ if part.text.ends_with('?') => OPENING_SHARE,
        _ => SHARE,
    };
    let mut shares: Vec<_> = parts.iter().map(|part| (part.key(), share(part))).collect();
    shares.sort_by_key(|(key, _)| *key);
    shares.dedup_by_key(|(key, _)| *key);
    shares
}
