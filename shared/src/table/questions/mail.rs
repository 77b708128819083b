//! Cuts a mail down to what its sender asked, without the quoted mail and the signature.
//!
//! Only what an index publishes is cut. Search and groups read the whole text.

use std::borrow::Cow;

use crate::table::kind::{asks, is_address, is_email};

/// What mail programs write above an earlier mail, or as a signature.
const DIVIDERS: [&str; 8] = [
    "original message",
    "forwarded message",
    "begin forwarded message",
    "ursprüngliche nachricht",
    "sent from ",
    "get outlook for ",
    "confidentiality notice",
    "disclaimer:",
];
/// The first word and the verb of "On Monday, Ann wrote:", in four languages.
const ATTRIBUTIONS: [[&str; 2]; 4] =
    [["on ", " wrote"], ["am ", " schrieb"], ["le ", " a écrit"], ["el ", " escribió"]];
/// The first line of an earlier mail's header.
const SENDERS: [&str; 3] = ["from:", "von:", "de:"];
/// Each word of a sign-off is one of these or of the next.
const SIGN_OFFS: [&str; 14] = [
    "thanks",
    "thank",
    "thx",
    "regards",
    "cheers",
    "sincerely",
    "best",
    "wishes",
    "yours",
    "br",
    "grüße",
    "grüßen",
    "saludos",
    "cordialement",
];
const AROUND_SIGN_OFFS: [&str; 24] = [
    "you",
    "many",
    "very",
    "so",
    "much",
    "a",
    "lot",
    "in",
    "advance",
    "again",
    "and",
    "for",
    "your",
    "help",
    "kind",
    "warm",
    "with",
    "all",
    "the",
    "faithfully",
    "truly",
    "mit",
    "freundlichen",
    "viele",
];

/// Text from which nothing is cut keeps its HTML, which may be what it asks about.
pub(super) fn own_text(text: &str) -> String {
    let plain = without_html(text);
    let own = own_plain_text(&plain);
    if own == plain.trim() { text.into() } else { own }
}

/// Whether the text has more of a mail's marks than `>` and rules, which Markdown has too.
pub(super) fn is_mail(text: &str) -> bool {
    let plain = without_html(text);
    let parts = parts(&plain);
    (0..parts.len()).any(|at| {
        let part = parts[at].trim();
        let is_rule = part.len() > 2 && !part.contains(char::is_alphabetic);
        is_attribution(&parts[at..]) || is_sign_off(part) || (is_divider(part) && !is_rule)
    })
}

/// A mail in HTML as its lines, with `>` before those in a `blockquote`.
fn without_html(text: &str) -> Cow<'_, str> {
    if !["<br", "</p>", "</div>", "</blockquote>"].iter().any(|tag| text.contains(tag)) {
        return text.into();
    }
    let mut pieces = text.split('<');
    let (mut plain, mut quotes) = (pieces.next().unwrap_or_default().to_owned(), 0_usize);
    for piece in pieces {
        let name = piece.split([' ', '>']).next().unwrap_or_default();
        let is_name = |name: &str| !name.is_empty() && name.chars().all(char::is_alphanumeric);
        let after = match piece.split_once('>').filter(|_| is_name(name.trim_matches('/'))) {
            Some((_, after)) => after,
            None => {
                plain.push('<');
                piece
            }
        };
        quotes += usize::from(name == "blockquote");
        quotes = quotes.saturating_sub(usize::from(name == "/blockquote"));
        let line_break = if quotes > 0 { "\n> " } else { "\n" };
        if ["br", "p", "div", "blockquote", "li", "tr", "hr"].contains(&name.trim_matches('/')) {
            plain.push_str(line_break);
        }
        plain.push_str(&after.replace("&nbsp;", " ").replace('\n', line_break));
    }
    plain.into()
}

/// With `…@…` for each e-mail address, such as that of "Reset the password of ann@example.com".
pub(super) fn without_addresses(text: &str) -> String {
    let is_inside = |sign: char| sign.is_alphanumeric() || "@._%+-".contains(sign);
    let hidden = |piece: &str| {
        let word = piece.trim_end_matches(|sign: char| !sign.is_alphanumeric());
        // `yarn@1.22.4` and `git@github.com` are nobody's.
        let is_mailbox = is_email(word)
            && !word.starts_with("git@")
            && word.rsplit('.').next().is_some_and(|last| last.chars().all(char::is_alphabetic));
        if is_mailbox { format!("…@…{}", &piece[word.len()..]) } else { piece.into() }
    };
    if !text.contains('@') {
        return text.into();
    }
    text.split_inclusive(|sign| !is_inside(sign)).map(hidden).collect()
}

fn own_plain_text(text: &str) -> String {
    // Some exports put a whole mail on one line, so a sentence's end may start a signature too.
    let parts = parts(text);
    let mut own = String::new();
    let (mut has_words, mut in_quote) = (false, false);
    for (place, part) in parts.iter().enumerate() {
        let starts_line = place == 0 || parts[place - 1].ends_with(['\n', '\r']);
        let is_multiline = !starts_line || parts.len() > 1;
        if starts_line || !in_quote {
            in_quote = is_multiline && part.trim_start().starts_with('>');
        }
        let rest = &parts[place..];
        if is_attribution(rest) && !has_words && parts.len() > 1 {
            // The reply stands below what it quotes.
            continue;
        }
        if has_words
            && (is_attribution(rest) || is_divider(part) || is_signature(rest, starts_line, &own))
        {
            let quotes_inline = is_attribution(rest) && !has_asked(&own) && has_reply(rest);
            if !quotes_inline {
                break;
            }
        } else if !in_quote {
            own.push_str(part);
            has_words |= part.contains(char::is_alphabetic);
        }
    }
    own.trim().into()
}

/// Lines, and the sentences in them, each with what ends it.
fn parts(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for line in text.split_inclusive(['\n', '\r']) {
        let ends = line.match_indices(' ').map(|(at, _)| at + 1);
        let ends = ends.filter(|&end| line[..end].ends_with("? ") || is_stop(&line[..end - 1]));
        let mut start = 0;
        for end in ends.chain([line.len()]) {
            parts.extend((end > start).then(|| &line[start..end]));
            start = end;
        }
    }
    parts
}

fn is_stop(text: &str) -> bool {
    (text.ends_with(['.', '!']) && !text.ends_with("..")) || text.ends_with(" wrote:")
}

/// A greeting alone, as in "Hi,", is not yet the sender's question.
fn has_asked(own: &str) -> bool {
    own.split_whitespace().nth(2).is_some() || asks(own)
}

/// Whether the earlier mail is marked with `>`, so that what follows it can be told from it.
fn has_reply(rest: &[&str]) -> bool {
    rest.iter().skip(1).take(4).any(|part| part.trim_start().starts_with('>'))
}

/// It ends in a colon, perhaps on a later line or after the full stop of a date.
fn is_attribution(rest: &[&str]) -> bool {
    let opening = rest[0].trim().to_lowercase();
    let whole =
        || rest.iter().take(4).copied().collect::<String>().to_lowercase().replace('\n', " ");
    let attributes = |[first, verb]: &[&str; 2]| {
        let names_writer = |(before, after): (&str, &str)| {
            !before.contains('?') && after.chars().take(100).any(|next| next == ':')
        };
        opening.ends_with(&format!("{verb}:"))
            || (opening.starts_with(first) && whole().split_once(verb).is_some_and(names_writer))
    };
    ATTRIBUTIONS.iter().any(attributes) && !opening.ends_with("i wrote:")
}

fn is_divider(part: &str) -> bool {
    let part = part.trim().to_lowercase();
    let bare = part.trim_start_matches(['-', '_', '*', ' ']);
    (part.starts_with("--") && bare.is_empty())
        || part.starts_with("-- ")
        || part.starts_with("____")
        || (bare.starts_with("this ") && bare.contains("confidential") && bare.contains("intended"))
        || DIVIDERS.iter().chain(&SENDERS).any(|divider| bare.starts_with(divider) && !asks(bare))
}

/// A sign-off that no more of the message follows, or else a closing block of names and addresses.
fn is_signature(rest: &[&str], starts_line: bool, before: &str) -> bool {
    /// How far to look for the message going on.
    const SIGNATURE_PARTS: usize = 24;
    let is_own = |part: &&&str| !part.trim_start().starts_with('>') && !is_divider(part);
    let block = (0..rest.len().min(SIGNATURE_PARTS))
        .take_while(|&at| is_own(&&rest[at]) && !is_attribution(&rest[at..]))
        .map(|at| rest[at].trim());
    let block: Vec<&str> = block.filter(|part| !part.is_empty()).collect();
    match block.split_first() {
        Some((first, after)) if is_sign_off(first) => {
            !after.first().is_some_and(|next| is_message(next) && !is_sign_off(next))
        }
        _ => {
            starts_line
                && (block.iter().any(|part| is_contact(part))
                    || (has_asked(before) && block.first().is_some_and(|own| is_name(own))))
                && block.iter().all(|part| !is_message(part))
        }
    }
}

/// "Thanks in advance", "Best regards, Ann Lee" or "Thanks Ann".
fn is_sign_off(part: &str) -> bool {
    let (phrase, after) = part.split_once(',').unwrap_or((part, ""));
    let words = phrase.split(|next: char| !next.is_alphabetic()).filter(|word| !word.is_empty());
    let is_in = |list: &[&str], word: &str| list.contains(&&*word.to_lowercase());
    let is_formula = |word: &&str| is_in(&SIGN_OFFS, word) || is_in(&AROUND_SIGN_OFFS, word);
    words.clone().take_while(is_formula).any(|word| is_in(&SIGN_OFFS, word))
        && words.skip_while(is_formula).all(|word| word.starts_with(char::is_uppercase))
        && !asks(part)
        && !is_message(after)
}

/// A sentence, as opposed to a name, a job's title or an address.
fn is_message(part: &str) -> bool {
    let is_plain =
        |word: &&str| word.trim_end_matches(['.', ',', '!']).chars().all(char::is_lowercase);
    asks(part) || part.split_whitespace().filter(is_plain).count() >= 3
}

/// "Ann Lee" or "- Ann".
fn is_name(part: &str) -> bool {
    let mut words = part.trim_start_matches(['-', '–', '—', '~']).split_whitespace();
    let is_capitalised = |word: &str| {
        word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase)
    };
    (1..=3).contains(&words.clone().count()) && words.all(is_capitalised)
}

fn is_contact(part: &str) -> bool {
    let is_phone = part.chars().filter(char::is_ascii_digit).count() >= 7
        && part.chars().filter(|next| next.is_alphabetic()).count() <= "telephone".len();
    is_phone || part.split_whitespace().any(is_address)
}
