//! Tells punctuation that a question is about, as in "what does $? mean", from the rest.

/// The longest operators, such as `>>>=`. A longer run is a rule or a flourish.
const LONGEST: usize = 4;
/// Words that come before a thing that is named, and never before a pause.
const INTRODUCERS: [&str; 10] =
    ["does", "the", "of", "between", "vs", "versus", "use", "using", "escape", "what is"];

/// The symbol that `rest` begins with, if it is a subject there, and the length that it takes.
/// `before` is the normalised words so far, and `rest` begins after a space.
pub(super) fn subject<'a>(before: &str, rest: &'a str) -> Option<(&'a str, usize)> {
    let (token, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    if token.len() > LONGEST + 3 || !token.bytes().all(|byte| byte.is_ascii_punctuation()) {
        return None;
    }
    let is_last = after.trim().is_empty();
    // The last mark of all ends the sentence, and so does any after a closing quote.
    let closed =
        token.strip_suffix(['?', '.', '!', ',']).filter(|inner| is_last || is_quoted(inner));
    let symbol = closed.unwrap_or(token);
    if is_quoted(symbol) {
        return Some((&symbol[1..symbol.len() - 1], token.len()));
    }
    // These two are spelled out wherever they stand.
    if matches!(symbol, "" | "$" | "%") {
        return None;
    }
    let is_named = INTRODUCERS.iter().any(|words| ends_with_words(before, words))
        || continues_list(before)
        || matches!(after.split_whitespace().next(), Some("mean" | "means" | "mean?"));
    let is_never_prose = symbol.len() > 1 && symbol.contains(['$', '@', '#', '\\']);
    let trails_off = is_last && symbol.bytes().all(|byte| b"?.!".contains(&byte));
    ((is_named || is_never_prose) && !trails_off && symbol.len() <= LONGEST)
        .then_some((symbol, token.len()))
}

fn is_quoted(token: &str) -> bool {
    matches!(token.as_bytes(), [b'\'', _, .., b'\''] | [b'"', _, .., b'"'])
}

fn ends_with_words(text: &str, words: &str) -> bool {
    text.strip_suffix(words).is_some_and(|rest| rest.is_empty() || rest.ends_with(' '))
}

/// As in "between ; and".
fn continues_list(before: &str) -> bool {
    let first = before.strip_suffix(" and").or_else(|| before.strip_suffix(" or"));
    let word = first.and_then(|words| words.rsplit(' ').next());
    word.is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_punctuation()))
}
