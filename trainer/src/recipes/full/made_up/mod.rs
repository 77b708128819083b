//! Made-up pairs: small edits to training questions whose effect on the meaning is known.
//!
//! Quora has few pairs that differ in one telling word, and those are what a visitor tries first.

mod details;
mod edits;
mod lexicon;
mod lists;
mod roles;
#[cfg(test)]
mod tests;

use rand::{Rng, seq::IndexedRandom};

use super::{Corpus, Example, RealWords, WordNet};
use crate::{data::Data, random::Random};
use edits::Edit;
use lexicon::Lexicon;
pub use lists::Lists;

/// Questions tried before giving up on a kind of edit that few of them allow.
const ATTEMPTS: usize = 300;
/// In bytes. One word changed in a long message may not change what it asks.
const LONGEST_EDITED: usize = 160;

#[derive(Clone, Copy)]
enum Kind {
    /// An edit that keeps the meaning.
    Same(Edit),
    /// An edit that changes it.
    Changed(Edit),
    Unrelated,
    Antonym,
    /// Another member of a set: a colour, a language, a WordNet sibling.
    Kindred,
    /// Another real word that is spelled much the same.
    Lookalike,
    /// A symbol is the subject.
    Symbol,
    /// Two words in a script that the vocabulary lacks.
    Foreign,
    /// Active and passive, with the roles kept or swapped.
    Voice,
    /// A real pair, with a story told before a question, as people do outside Quora.
    Story,
    /// Two questions asked in one.
    Joined,
}

/// Each kind with its share of the pairs.
const KINDS: [(Kind, u32); 32] = [
    (Kind::Same(edits::typo), 16),
    (Kind::Same(edits::pleasantry), 10),
    (Kind::Same(edits::reworded), 10),
    (Kind::Same(edits::small_words), 3),
    (Kind::Same(edits::moved_not), 2),
    (Kind::Same(roles::swap_conjuncts), 7),
    (Kind::Same(details::respelled_number), 3),
    (Kind::Same(details::fronted), 5),
    (Kind::Same(details::inflected), 3),
    (Kind::Same(details::as_keywords), 3),
    (Kind::Same(details::moved_particle), 1),
    (Kind::Changed(details::turned_compound), 5),
    (Kind::Changed(details::number_word), 4),
    (Kind::Changed(details::person), 6),
    (Kind::Changed(details::exchanged), 5),
    (Kind::Changed(edits::number), 6),
    (Kind::Changed(edits::name), 9),
    (Kind::Changed(edits::tense), 7),
    (Kind::Changed(edits::question_word), 5),
    (Kind::Changed(edits::negation), 7),
    (Kind::Changed(edits::qualifier), 9),
    (Kind::Changed(edits::opposite_link), 4),
    (Kind::Changed(roles::swap_roles), 7),
    (Kind::Unrelated, 4),
    (Kind::Antonym, 11),
    (Kind::Kindred, 20),
    (Kind::Lookalike, 20),
    (Kind::Symbol, 8),
    (Kind::Foreign, 1),
    (Kind::Voice, 10),
    (Kind::Story, 14),
    (Kind::Joined, 3),
];

pub struct Maker {
    lists: Lists,
    lexicon: Lexicon,
    wordnet: WordNet,
    lookalikes: Vec<[String; 2]>,
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

impl Maker {
    pub fn new(data: &Data, corpus: &Corpus, wordnet: WordNet, real: &RealWords) -> Self {
        let (lexicon, lookalikes) = (Lexicon::new(data, corpus), real.lookalikes(&wordnet));
        Self { lists: Lists::new(), lexicon, wordnet, lookalikes }
    }

    pub fn any_pair(&self, corpus: &Corpus, random: &mut Random) -> Option<Example> {
        let (kind, _) = *KINDS.choose_weighted(random, |&(_, share)| share).ok()?;
        (0..ATTEMPTS).find_map(|_| self.make(kind, corpus, random))
    }

    pub fn misspelt(&self, text: &str, random: &mut Random) -> Option<String> {
        edits::typo(self, &words(text), random)
    }

    pub fn synonym_pair(&self, corpus: &Corpus, random: &mut Random) -> Option<Example> {
        (0..ATTEMPTS).find_map(|_| {
            let pair =
                match self.wordnet.synonyms.choose(random).filter(|_| random.random_bool(0.8)) {
                    Some([first, second]) => [first.as_str(), second],
                    None => self.lists.synonyms.choose(random)?.choose_multiple_array(random)?,
                };
            self.substitute(pair, true, corpus, random)
        })
    }

    fn make(&self, kind: Kind, corpus: &Corpus, random: &mut Random) -> Option<Example> {
        let [source, other] = [(); 2].map(|()| random.random_range(0..corpus.questions.len()));
        let question = &corpus.questions[source];
        if question.len() > LONGEST_EDITED {
            return None;
        }
        match kind {
            Kind::Same(edit) | Kind::Changed(edit) => {
                let edited = edit(self, &words(question), random)?;
                self.pair_with_source(source, edited, matches!(kind, Kind::Same(_)), corpus, random)
            }
            Kind::Unrelated if corpus.are_duplicates([source, other]) => None,
            Kind::Unrelated => self.finish(
                [source, other].map(|at| corpus.questions[at].to_string()),
                false,
                random,
            ),
            Kind::Antonym => {
                let pair = match self
                    .wordnet
                    .antonyms
                    .choose(random)
                    .filter(|_| random.random_bool(0.7))
                {
                    Some([first, second]) => [first.as_str(), second],
                    None => self.lists.antonyms.choose(random)?.choose_multiple_array(random)?,
                };
                self.substitute(pair, false, corpus, random)
            }
            Kind::Kindred => {
                let pair: [String; 2] =
                    match self.wordnet.kindred.choose(random).filter(|_| random.random_bool(0.8)) {
                        Some(group) => group.choose_multiple_array(random)?,
                        None => self
                            .lists
                            .kindred
                            .choose(random)?
                            .choose_multiple_array(random)?
                            .map(String::from),
                    };
                self.substitute([&pair[0], &pair[1]], false, corpus, random)
            }
            Kind::Lookalike => {
                let pair = match self.lookalikes.choose(random).filter(|_| random.random_bool(0.6))
                {
                    Some([first, second]) => [first.as_str(), second],
                    None => self.lists.lookalikes.choose(random)?.choose_multiple_array(random)?,
                };
                self.substitute(pair, false, corpus, random)
            }
            Kind::Symbol => details::symbols(self, random)
                .and_then(|(pair, same)| self.finish(pair, same, random)),
            Kind::Foreign => {
                let (letters, length) =
                    [('一'..='龥', 1), ('一'..='龥', 2), ('а'..='я', 5), ('😀'..='🙏', 1)]
                        .choose(random)?
                        .clone();
                let [first, second]: [String; 2] = [(); 2]
                    .map(|()| (0..length).map(|_| random.random_range(letters.clone())).collect());
                self.substitute([&first, &second], false, corpus, random)
            }
            Kind::Voice => {
                roles::voice(self, random).and_then(|(pair, same)| self.finish(pair, same, random))
            }
            Kind::Story => {
                let (mut pair, same) = corpus.any_pair(random)?;
                let (teller, topic) = (random.random_range(0..2), random.random_range(0..2));
                // The story may be about the other question, so its words alone prove nothing.
                pair[teller] = format!(
                    "{} {}",
                    edits::story(self, &words(&pair[topic]), random)?,
                    pair[teller]
                );
                self.finish(pair, same, random)
            }
            Kind::Joined => {
                let twins = [source, other].map(|own| corpus.duplicate_of(own, random));
                let join =
                    |[a, b]: [usize; 2]| format!("{} {}", corpus.questions[a], corpus.questions[b]);
                let reworded = twins[0] != source && twins[1] != other;
                reworded.then(|| {
                    self.finish([join([source, other]), join([twins[1], twins[0]])], true, random)
                })?
            }
        }
    }

    /// Swaps `from` for `to` in a question that has it. Now and then a word that no question has is
    /// put in a noun's place, so that the model meets vocabulary from other subjects.
    fn substitute(
        &self,
        [from, to]: [&str; 2],
        same: bool,
        corpus: &Corpus,
        random: &mut Random,
    ) -> Option<Example> {
        if let Some(source) = self.lexicon.question_with(from, random) {
            let edited = edits::replace_phrase(&words(&corpus.questions[source]), from, to)?;
            return self.pair_with_source(source, edited, same, corpus, random);
        }
        let noun = self.lexicon.nouns.choose(random).filter(|_| random.random_bool(0.15))?;
        let host = words(&corpus.questions[self.lexicon.question_with(noun, random)?]);
        self.finish(
            [edits::replace_phrase(&host, noun, from)?, edits::replace_phrase(&host, noun, to)?],
            same,
            random,
        )
    }

    /// Pairs an edited question with its source, or with a duplicate of that, so that the edit is
    /// also seen amid a rewording.
    fn pair_with_source(
        &self,
        source: usize,
        edited: String,
        same: bool,
        corpus: &Corpus,
        random: &mut Random,
    ) -> Option<Example> {
        let original = &corpus.questions[source];
        if !same && random.random_bool(0.1) {
            // An edited question often reads oddly. That alone must not mean "different".
            let twin = edits::harmless(self, &words(&edited), random)?;
            return self.finish([edited, twin], true, random);
        }
        let twin = &corpus.questions[corpus.duplicate_of(source, random)];
        let (before, after, other) = (words(original), words(&edited), words(twin));
        let mut changed = before
            .iter()
            .chain(&after)
            .filter(|word| before.contains(word) != after.contains(word))
            .peekable();
        let edit_shows = changed.peek().is_some()
            && changed.all(|word| other.contains(word) == before.contains(word));
        let partner = if same || edit_shows { twin } else { original };
        self.finish([partner.to_string(), edited], same, random)
    }

    fn finish(&self, pair: [String; 2], same: bool, random: &mut Random) -> Option<Example> {
        self.vary(Example::new(pair.map(Into::into), same.into()), random)
    }

    /// Now and then varies one side in a way that keeps its meaning.
    pub fn vary(&self, mut example: Example, random: &mut Random) -> Option<Example> {
        if example.questions[0] == example.questions[1] {
            return None;
        }
        let side = &mut example.questions[random.random_range(0..2)];
        if random.random_bool(0.3)
            && let Some(varied) = edits::harmless(self, &words(side), random)
        {
            *side = varied.into();
        }
        Some(example)
    }
}
