//! One spelling for each amount: 10,000 = 10000 = 10k.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Written against a number, these are still words of their own. `k` is not one: 4K, 401k.
const UNITS: [&str; 20] = [
    "km", "cm", "mm", "ft", "kg", "kgs", "mg", "lb", "lbs", "ml", "kb", "mb", "gb", "tb", "hz",
    "ghz", "mph", "am", "pm", "rs",
];

/// The length of the number that `text` starts with: digits, perhaps in groups, and the parts of
/// a decimal, version, fraction, date or time.
pub(super) fn length(text: &str) -> usize {
    let digits_at = |at: usize| digits(&text[at..]);
    let mut end = digits_at(0);
    if (1..=3).contains(&end) {
        // Groups of two are Indian (1,00,000), and count only if a group of three follows.
        let mut ahead = end;
        while text[ahead..].starts_with(',') && matches!(digits_at(ahead + 1), 2 | 3) {
            let group = digits_at(ahead + 1);
            ahead += 1 + group;
            if group == 3 {
                end = ahead;
            }
        }
    }
    end + parts_length(&text[end..])
}

/// The length of the parts, such as ".2.3" or "/11", that `text` starts with.
pub(super) fn parts_length(text: &str) -> usize {
    let mut end = 0;
    while text[end..].starts_with(['.', '/', ':']) && digits(&text[end + 1..]) > 0 {
        end += 1 + digits(&text[end + 1..]);
    }
    end
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// Spells `number` and the letters written against it.
pub(super) fn spell(number: &str, suffix: &str, is_money: bool) -> String {
    let mut digits = number.replace(',', "");
    if digits.starts_with('.') {
        digits.insert(0, '0');
    }
    match suffix {
        "" => round_amount(digits),
        "k" if is_money && !digits.contains('.') => round_amount(digits + "000"),
        "m" if is_money => digits + " million",
        "b" | "bn" if is_money => digits + " billion",
        unit if UNITS.contains(&unit) => format!("{} {unit}", round_amount(digits)),
        letters => digits + letters,
    }
}

/// Amounts under 10,000 keep their digits, since they may be years.
fn round_amount(digits: String) -> String {
    let amount = digits.parse::<u64>().ok().filter(|_| !digits.starts_with('0'));
    let Some(amount) = amount else { return digits };
    for (unit, name) in [(1_000_000_000, "billion"), (1_000_000, "million")] {
        if amount >= unit && amount.is_multiple_of(unit / 10) {
            return match amount % unit / (unit / 10) {
                0 => format!("{} {name}", amount / unit),
                tenths => format!("{}.{tenths} {name}", amount / unit),
            };
        }
    }
    let round = amount >= 10_000 && amount.is_multiple_of(1_000);
    if round { format!("{}k", amount / 1_000) } else { digits }
}

/// Numbers that are written as one word, each followed by its digits.
const WORDS: &str = "zero 0 one 1 two 2 three 3 four 4 five 5 six 6 seven 7 \
    eight 8 nine 9 ten 10 eleven 11 twelve 12 thirteen 13 fourteen 14 fifteen 15 \
    sixteen 16 seventeen 17 eighteen 18 nineteen 19 twenty 20 thirty 30 forty 40 fifty 50 \
    sixty 60 seventy 70 eighty 80 ninety 90 hundred 100 thousand 1000 first 1st second 2nd \
    third 3rd fourth 4th fifth 5th sixth 6th seventh 7th eighth 8th ninth 9th tenth 10th \
    eleventh 11th twelfth 12th thirteenth 13th fourteenth 14th fifteenth 15th sixteenth 16th \
    seventeenth 17th eighteenth 18th nineteenth 19th twentieth 20th thirtieth 30th fortieth 40th \
    fiftieth 50th sixtieth 60th seventieth 70th eightieth 80th ninetieth 90th hundredth 100th half 1/2";

/// "10" for "ten". The normaliser leaves such words alone, since many have another sense.
pub fn in_digits(word: &str) -> Option<&'static str> {
    static DIGITS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let mut parts = WORDS.split(' ');
        std::iter::from_fn(|| parts.next().zip(parts.next())).collect()
    });
    DIGITS.get(word).copied()
}

/// Puts each number of several words into digits: "two hundred and five" has no other sense.
pub(super) fn join_number_words(text: String) -> String {
    if !["ty ", " hundred", " thousand"].iter().any(|sign| text.contains(sign)) {
        return text;
    }
    let words: Vec<&str> = text.split(' ').collect();
    let (mut joined, mut rest) = (Vec::new(), &words[..]);
    while let [word, after @ ..] = rest {
        let number = amount(rest, &[("thousand", 1_000), ("hundred", 100)]);
        match number.filter(|&(_, length)| length > 1) {
            Some((value, length)) => {
                joined.push(round_amount(value.to_string()));
                rest = &rest[length..];
            }
            None => {
                joined.push((*word).into());
                rest = after;
            }
        }
    }
    joined.join(" ")
}

/// The number that `words` begin with, and how many it takes. `scales` has the largest first.
fn amount(words: &[&str], scales: &[(&str, u64)]) -> Option<(u64, usize)> {
    let [(name, scale), smaller @ ..] = scales else {
        let value =
            |at: usize| in_digits(words.get(at)?)?.parse().ok().filter(|&value| value < 100);
        return match (value(0)?, value(1)) {
            (tens @ 20.., Some(ones @ 1..=9)) => Some((tens + ones, 2)),
            (alone, _) => Some((alone, 1)),
        };
    };
    let (count, length) =
        if words.starts_with(&["a", name]) { (1, 1) } else { amount(words, smaller)? };
    if words.get(length) != Some(name) {
        return Some((count, length));
    }
    let start = length + 1 + usize::from(words.get(length + 1) == Some(&"and"));
    // In "one hundred and two hundred", the two begins another number.
    let added =
        amount(&words[start..], smaller).filter(|(_, own)| words.get(start + own) != Some(name));
    Some(
        added.map_or((count * scale, length + 1), |(added, own)| {
            (count * scale + added, start + own)
        }),
    )
}
