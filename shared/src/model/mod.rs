//! A loaded model, and its answers.

mod alignment;
mod answer;
mod language;
mod reason;

pub use alignment::{AlignedWord, Likeness};
pub use answer::{Comparison, Note, Score, Verdict};
pub use reason::Reason;

pub use crate::model_file::{Behaviour, Bin, Card, Epoch, LoadError, Quality, Thresholds};
#[doc(hidden)]
pub use crate::model_file::{Calibration, Fit, Ranker, Signals};
use crate::{
    features::Features,
    kernels::manhattan,
    model_file::ModelFile,
    network::{Batch, Encoding, Judgement, Network},
    parallel,
    text::{Text, TooLong, Words, check_length},
    vocabulary::Vocabulary,
};

/// One letter can turn a sentence round, so spelling alone makes no duplicate of different words. It
/// gives this share of the threshold, times (token_sort_ratio / 100) to this power. Both are rules
/// of thumb, since there are no such pairs to calibrate on.
const SPELLING_SHARE: f64 = 0.9;
const SPELLING_POWER: f64 = 5.0;
/// By spelling alone, questions are related from this token_sort_ratio.
const SPELLING_RELATED: f64 = 70.0;
/// Pairs that one thread scores at a time.
const PAIRS_AT_ONCE: usize = 12;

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

    /// What [`Model::restore`] takes.
    pub(crate) fn floats(&self) -> [&[f32]; 3] {
        [&self.encoding.sentence, &self.encoding.search, &self.encoding.pieces]
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        let Encoding { sentence, search, pieces, tokens } = &self.encoding;
        4 * (sentence.len() + search.len() + pieces.len()) + 64 * tokens.len()
    }
}

/// A loaded model. It is cheap to share between threads, and answers through `&self`.
pub struct Model {
    card: Card,
    vocabulary: Vocabulary,
    network: Network,
    checksum: String,
}

impl Model {
    /// Takes a model file's contents, such as [`SHIPPED_MODEL`](crate::SHIPPED_MODEL).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::from_file(ModelFile::parse(bytes)?)
    }

    #[doc(hidden)]
    pub fn from_file(file: ModelFile) -> Result<Self, LoadError> {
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

    /// For a question that will be [scored](Self::score) against several others.
    pub fn encode(&self, question: &str) -> Result<Question, TooLong> {
        Ok(self.encode_text(Text::new(question)?))
    }

    pub(crate) fn encode_text(&self, text: Text) -> Question {
        self.encode_texts(vec![text]).remove(0)
    }

    /// Faster than one at a time, with the same results.
    pub(crate) fn encode_texts(&self, texts: Vec<Text>) -> Vec<Question> {
        let encodings =
            Vec::from_iter(self.batches(&texts).flat_map(|own| self.network.encode(&own)));
        let question =
            |(text, encoding)| Question { english: self.is_english(&text), text, encoding };
        texts.into_iter().zip(encodings).map(question).collect()
    }

    /// A question that another copy of this model encoded.
    pub(crate) fn restore(&self, text: Text, floats: [&[f32]; 3]) -> Question {
        let (tokens, [sentence, search, pieces]) =
            (self.vocabulary.tokens(&text.words), floats.map(Vec::from));
        let encoding = Encoding { tokens, sentence, search, pieces };
        Question { english: self.is_english(&text), text, encoding }
    }

    fn encode_pair(&self, first: &str, second: &str) -> Result<Vec<Question>, TooLong> {
        Ok(self.encode_texts(vec![Text::new(first)?, Text::new(second)?]))
    }

    /// Each text's [`Question::search_vector`], without the work that only a comparison needs.
    #[doc(hidden)]
    pub fn search_vectors(&self, texts: &[Text]) -> Vec<Vec<f32>> {
        self.batches(texts).flat_map(|batch| self.network.search_vectors(&batch)).collect()
    }

    fn batches(&self, texts: &[Text]) -> impl Iterator<Item = Batch> {
        Batch::gather(texts.iter().map(|text| self.vocabulary.tokens(&text.words)))
    }

    /// A lower-case word out of context: the sum of its pieces' embeddings, at length 1.
    pub(crate) fn word_vector(&self, word: &str) -> Vec<f32> {
        self.network.word_vector(&self.vocabulary.tokens(&Words::new(word.into())))
    }

    /// Whether the two ask the same thing. The order of the two does not matter.
    pub fn compare(&self, first: &str, second: &str) -> Result<Comparison, TooLong> {
        let sides = self.encode_pair(first, second)?;
        Ok(self.comparison([&sides[0], &sides[1]]))
    }

    /// A comparison with the words that decided it, which takes about ten times as long.
    pub fn explain(&self, first: &str, second: &str) -> Result<Comparison, TooLong> {
        let sides = self.encode_pair(first, second)?;
        let sides = [&sides[0], &sides[1]];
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

    /// Each pair's score, in order. With the `native` feature it uses every core.
    pub fn score_pairs(&self, pairs: &[[&str; 2]]) -> Result<Vec<Score>, TooLong> {
        pairs.as_flattened().iter().try_for_each(|question| check_length(question))?;
        let score = |pairs: &&[[&str; 2]]| {
            let texts = pairs.as_flattened().iter().map(|question| Text::beginning_of(question));
            let questions = self.encode_texts(texts.collect());
            Vec::from_iter(questions.as_chunks().0.iter().map(|[a, b]| self.score(a, b)))
        };
        let scored = parallel::map(&Vec::from_iter(pairs.chunks(PAIRS_AT_ONCE)), score);
        Ok(scored.into_iter().flatten().collect())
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
    pub(crate) fn is_english(&self, text: &Text) -> bool {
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
