//! A loaded model, and its answers.

mod alignment;
mod card;
mod file;
mod language;
mod migration;
mod plot;
mod ranker;
mod reason;
mod tensor;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use alignment::{AlignedWord, Likeness};
pub use card::{Behaviour, Bin, Calibration, Card, Epoch, Quality, Thresholds};
pub use file::{FORMAT_VERSION, LoadError, ModelFile, Weights};
pub use ranker::{Fit, Ranker, Signals};
pub use reason::Reason;

use crate::{
    features::Features,
    kernels::manhattan,
    network::{Encoding, Judgement, Network},
    text::{Text, TooLong, Words},
    vocabulary::Vocabulary,
};

/// One letter can turn a sentence round, so spelling alone makes no duplicate of different words. It
/// gives this share of the threshold, times (token_sort_ratio / 100) to this power. Both are rules
/// of thumb, since there are no such pairs to calibrate on.
const SPELLING_SHARE: f64 = 0.9;
const SPELLING_POWER: f64 = 5.0;
/// By spelling alone, questions are related from this token_sort_ratio.
const SPELLING_RELATED: f64 = 70.0;
/// At these probabilities a verdict is wrong about one time in three or more.
const DOUBTFUL: Range<f64> = 0.3..0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Duplicate,
    Related,
    Different,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Duplicate => "duplicate",
            Self::Related => "related",
            Self::Different => "different",
        }
    }
}

/// A limit on what an answer is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    NothingToCompare,
    SpellingOnly,
    Cut,
}

impl Note {
    pub const ALL: [Self; 3] = [Self::NothingToCompare, Self::SpellingOnly, Self::Cut];

    /// A line for a file in which that many pairs or rows had this note, if any did.
    pub fn counted(self, count: usize, what: &str) -> Option<String> {
        (count > 0).then(|| format!("{count} {what}(s): {}", self.message()))
    }

    pub fn message(self) -> &'static str {
        match self {
            Self::NothingToCompare => "There is nothing to compare: a question has no words in it.",
            Self::SpellingOnly => {
                "The model reads only English, so the answer rests on spelling alone."
            }
            Self::Cut => "Only the first 2,000 characters of a question were read.",
        }
    }
}

/// A question encoded once, to be compared any number of times by the same model.
pub struct Question {
    pub text: Text,
    encoding: Encoding,
    english: bool,
}

impl Question {
    /// Of length 1, to be compared by cosine. Empty for the article's network.
    pub fn search_vector(&self) -> &[f32] {
        &self.encoding.search
    }

    pub fn is_english(&self) -> bool {
        self.english
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        let Encoding { sentence, search, pieces, tokens } = &self.encoding;
        4 * (sentence.len() + search.len() + pieces.len()) + 64 * tokens.len()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub probability: f64,
    pub verdict: Verdict,
    /// exp(-Manhattan distance) of the two sentence vectors.
    pub similarity: f64,
    /// How near the topics are: the search vectors' cosine, or else the similarity.
    pub closeness: f64,
    pub features: Features,
    pub notes: Vec<Note>,
    /// The full network's tempered logit, when the probability comes from it.
    #[serde(skip)]
    pub logit: Option<f32>,
}

impl Score {
    fn is_doubtful(&self) -> bool {
        DOUBTFUL.contains(&self.probability) && !self.notes.contains(&Note::SpellingOnly)
    }

    /// The verdict for a reader, as a heading and a sentence. A middling probability is doubt.
    pub fn in_words(&self) -> (&'static str, &'static str) {
        match (self.verdict, self.is_doubtful()) {
            (Verdict::Duplicate, false) => ("Duplicate", "One answer would serve both."),
            (Verdict::Duplicate, true) => (
                "Duplicate, perhaps",
                "The model is unsure, but leans towards one answer for both.",
            ),
            (_, true) => {
                ("Hard to tell", "They may ask the same thing, though the model leans against it.")
            }
            (Verdict::Related, _) => ("Related", "The topics are close, but the questions differ."),
            (Verdict::Different, _) => ("Different", "They ask different things."),
        }
    }
}

/// A score with its explanation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub score: Score,
    /// Each question's normalised words. Empty for the article's network, which aligns nothing.
    pub alignment: [Vec<AlignedWord>; 2],
    /// Only [`Model::explain`] works it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
}

impl std::ops::Deref for Comparison {
    type Target = Score;

    fn deref(&self) -> &Score {
        &self.score
    }
}

pub struct Model {
    card: Card,
    vocabulary: Vocabulary,
    network: Network,
    checksum: String,
}

impl Model {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let file = ModelFile::parse(bytes)?;
        let network = Network::load(&file)?;
        Ok(Self { card: file.card, vocabulary: file.vocabulary, network, checksum: file.checksum })
    }

    pub fn card(&self) -> &Card {
        &self.card
    }

    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Tells this model from any other.
    pub(crate) fn checksum(&self) -> &str {
        &self.checksum
    }

    pub fn encode(&self, question: &str) -> Result<Question, TooLong> {
        Ok(self.encode_text(Text::new(question)?))
    }

    pub fn encode_text(&self, text: Text) -> Question {
        let encoding = self.network.encode(self.vocabulary.tokens(&text.words));
        Question { english: self.is_english(&text), text, encoding }
    }

    /// The same as [`Question::search_vector`], without the work that only a comparison needs.
    pub fn search_vector(&self, text: &Text) -> Vec<f32> {
        self.network.search_vector(&self.vocabulary.tokens(&text.words))
    }

    /// A lower-case word out of context: the sum of its pieces' embeddings, at length 1.
    pub fn word_vector(&self, word: &str) -> Vec<f32> {
        self.network.word_vector(&self.vocabulary.tokens(&Words::new(word.into())))
    }

    pub fn compare(&self, first: &str, second: &str) -> Result<Comparison, TooLong> {
        Ok(self.comparison([&self.encode(first)?, &self.encode(second)?]))
    }

    /// A comparison with the words that decided it, which takes about ten times as long.
    pub fn explain(&self, first: &str, second: &str) -> Result<Comparison, TooLong> {
        let sides = [&self.encode(first)?, &self.encode(second)?];
        let Comparison { score, alignment, .. } = self.comparison(sides);
        let reason = Some(reason::find(self, sides, &score, &alignment));
        Ok(Comparison { score, alignment, reason })
    }

    fn comparison(&self, sides: [&Question; 2]) -> Comparison {
        let (score, judgement) = self.judge(sides[0], sides[1]);
        let alignment = judgement.map(|judgement| alignment::of_words(sides, &judgement));
        Comparison { score, alignment: alignment.unwrap_or_default(), reason: None }
    }

    /// The network's own opinion, before any rule or calibration. The article's network gives the
    /// logarithm of its similarity.
    fn log_odds(&self, first: &Question, second: &Question) -> f32 {
        let (score, judgement) = self.judge(first, second);
        let by_distance = || libm::log(score.similarity.max(1e-6)) as f32;
        judgement.map_or_else(by_distance, |judgement| judgement.logit)
    }

    pub fn score(&self, first: &Question, second: &Question) -> Score {
        self.judge(first, second).0
    }

    fn judge(&self, first: &Question, second: &Question) -> (Score, Option<Judgement>) {
        let features = Features::new(&first.text.words, &second.text.words);
        let mut score = Score {
            probability: 0.0,
            verdict: Verdict::Different,
            similarity: 0.0,
            closeness: 0.0,
            features,
            notes: (first.text.cut || second.text.cut).then_some(Note::Cut).into_iter().collect(),
            logit: None,
        };
        if !first.text.has_content() || !second.text.has_content() {
            score.notes.push(Note::NothingToCompare);
            return (score, None);
        }
        let distance = manhattan(&first.encoding.sentence, &second.encoding.sentence);
        score.similarity = libm::exp(-f64::from(distance));
        (score.probability, score.closeness) = (score.similarity, score.similarity);

        let sides = [first, second].map(|question| (&question.text.words, &question.encoding));
        let judgement = self.network.judge(&self.vocabulary, sides, &features);
        if let Some(Judgement { logit, search_cosine, .. }) = judgement {
            let logit = self.card.calibration.temper(logit, search_cosine);
            score.probability = self.card.calibration.probability(logit);
            score.closeness = search_cosine.clamp(-1.0, 1.0).into();
            score.logit = Some(logit);
        }
        let mut related = score.closeness >= self.card.thresholds.related;
        if !(first.english && second.english) {
            score.notes.push(Note::SpellingOnly);
            score.probability =
                self.by_spelling([&first.text.words, &second.text.words], &features);
            score.logit = None;
            related = features.token_sort_ratio() >= SPELLING_RELATED;
        } else if first.text.as_str() == second.text.as_str() {
            (score.probability, score.logit) = (1.0, None);
        } else if let ceiling = self.quoted_ceiling([&first.text, &second.text])
            && ceiling < score.probability
        {
            score.notes.push(Note::SpellingOnly);
            (score.probability, score.logit) = (ceiling, None);
        }
        if score.probability >= self.card.thresholds.duplicate {
            score.verdict = Verdict::Duplicate;
        } else if related {
            score.verdict = Verdict::Related;
        }
        (score, judgement)
    }

    /// Other text is judged by its spelling alone.
    pub fn is_english(&self, text: &Text) -> bool {
        language::is_english(&self.vocabulary, &text.words)
    }

    /// The most that two English questions can score if each quotes words in another script, since
    /// the network cannot know whether those mean the same.
    fn quoted_ceiling(&self, texts: [&Text; 2]) -> f64 {
        if texts.iter().any(|text| text.as_str().is_ascii()) {
            return 1.0;
        }
        let [first, second] = texts
            .map(|text| Words::new(Vec::from_iter(language::other_scripts(&text.words)).join(" ")));
        if first.is_empty() || second.is_empty() {
            1.0
        } else {
            self.by_spelling([&first, &second], &Features::new(&first, &second))
        }
    }

    fn by_spelling(&self, sides: [&Words; 2], features: &Features) -> f64 {
        // Without the spaces, which in Chinese and Japanese only stand for punctuation.
        let [first, second] = sides.map(|words| words.iter().flat_map(str::chars));
        if first.eq(second) {
            return 1.0;
        }
        let likeness = libm::pow(features.token_sort_ratio() / 100.0, SPELLING_POWER);
        SPELLING_SHARE * self.card.thresholds.duplicate * likeness
    }
}
