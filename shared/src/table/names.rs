//! The names that people and programs give to columns. In each list, the earlier names win.

use rustc_hash::FxHashSet;

pub(super) const QUESTIONS: &[&str] = &["question", "questions", "questiontext", "q"];
pub(super) const SUBJECTS: &[&str] = &[
    "subject",
    "title",
    "summary",
    "questiontitle",
    "ticketsubject",
    "casesubject",
    "issuetitle",
    "shortdescription",
];
/// The question itself, in a file that has neither of the above.
pub(super) const BODIES: &[&str] = &[
    "body",
    "description",
    "message",
    "text",
    "content",
    "details",
    "questionbody",
    "ticketdescription",
    "descriptiontext",
    "query",
];
pub(super) const ANSWERS: &[&str] =
    &["answer", "answers", "answertext", "acceptedanswer", "a", "response", "reply", "solution"];
/// What staff write among themselves, which is never taken for the question unasked.
pub(super) const NOTES: &[&str] = &[
    "note",
    "notes",
    "internalnote",
    "internalnotes",
    "privatenote",
    "privatenotes",
    "resolution",
];
/// What a form records of the person who fills it in, whose `title` is then a job's.
pub(super) const PEOPLE: &[&str] = &[
    "name",
    "fullname",
    "firstname",
    "lastname",
    "email",
    "emailaddress",
    "company",
    "department",
    "timestamp",
];
/// Those that people quote come before those that programs use: Jira's key, and GitHub's number.
pub(super) const IDS: &[&str] = &[
    "issuekey",
    "casenumber",
    "ticketnumber",
    "issuenumber",
    "id",
    "number",
    "qid",
    "questionid",
    "ticketid",
    "issueid",
    "caseid",
    "requestid",
    "conversationid",
    "faqid",
    "key",
    "ticket",
    "ticketno",
    "caseno",
    "ref",
    "reference",
    "nr",
    "#",
];
/// GitHub's `html_url` is the page that people read.
pub(super) const URLS: &[&str] = &["htmlurl", "weburl", "url", "link", "permalink", "href"];

pub(super) const PAIRS: &[[&str; 2]] = &[
    ["question1", "question2"],
    ["questiona", "questionb"],
    ["sentence1", "sentence2"],
    ["sentencea", "sentenceb"],
    ["text1", "text2"],
    ["texta", "textb"],
    ["q1", "q2"],
    ["qa", "qb"],
    ["title1", "title2"],
    ["titlea", "titleb"],
    ["firstquestion", "secondquestion"],
    ["first", "second"],
];
pub(super) const RATING: &str = "relatednessscore";
pub(super) const LABELS: &[&str] =
    &[RATING, "isduplicate", "duplicate", "label", "similar", "same"];
pub(super) const PAIR_IDS: &[&str] = &["id", "testid", "pairid"];

/// These have no role, but they do show that a row is a header.
const OTHERS: &[&str] = &["date", "status", "type", "category", "class", "topic"];

/// Names are matched by their letters and digits alone, in any case.
pub(super) fn key(name: &str) -> String {
    let letters = name.chars().filter(|letter| letter.is_alphanumeric());
    let key: String = letters.flat_map(char::to_lowercase).collect();
    if key.is_empty() { name.trim().into() } else { key }
}

pub(super) fn is_question_name(cell: &str) -> bool {
    let key = key(cell);
    [QUESTIONS, SUBJECTS, BODIES].iter().any(|names| names.contains(&&*key))
}

pub(super) fn is_known(cell: &str) -> bool {
    let key = key(cell);
    let lists = [
        QUESTIONS,
        SUBJECTS,
        BODIES,
        ANSWERS,
        IDS,
        URLS,
        LABELS,
        PAIR_IDS,
        NOTES,
        PEOPLE,
        OTHERS,
        PAIRS.as_flattened(),
    ];
    lists.iter().any(|names| names.contains(&&*key))
}

/// A column's name, as the object that it lies in and its own key: `fields.summary` is the `summary`
/// of `fields`. A name with no path lies in the record itself.
pub(super) struct Field<'a> {
    pub parent: &'a str,
    pub key: String,
}

impl<'a> Field<'a> {
    pub fn of(name: &'a str) -> Self {
        // These only say what form the field above them is in, as in `acceptedAnswer.text`.
        let bare = [".text", ".rendered", ".value"].iter().find_map(|end| name.strip_suffix(end));
        let name = bare.unwrap_or(name);
        let path = name.rsplit_once('.').filter(|(_, own)| !own.is_empty() && !name.contains(' '));
        let (parent, own) = path.unwrap_or(("", name));
        Self { parent, key: key(own) }
    }

    pub fn depth(&self) -> usize {
        self.parent.split_terminator('.').count()
    }
}

/// Whether the path `inner` is `outer`, or lies in it. The empty path holds all others.
pub(super) fn is_within(inner: &str, outer: &str) -> bool {
    let rest = inner.strip_prefix(outer);
    outer.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The name for a column that is added to a user's own. Theirs keep their names, and ours gives way.
pub fn unused_name(name: &str, columns: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let is_free = |name: &String| columns.iter().all(|column| key(column) != key(name));
    std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}

/// An object cannot repeat a key, so a column's second use is "Labels (2)".
pub fn distinct_names(columns: &[String]) -> Vec<String> {
    let mut used = FxHashSet::default();
    let distinct = |column: &String| {
        let numbered = (2..).map(|number| format!("{column} ({number})"));
        let mut names =
            std::iter::once(column.clone()).chain(numbered.filter(|name| !columns.contains(name)));
        names.find(|name| used.insert(name.clone())).unwrap_or_default()
    };
    columns.iter().map(distinct).collect()
}
