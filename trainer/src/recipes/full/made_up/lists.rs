//! Word lists for made-up pairs, written by a model. In each file a line is one group, with commas
//! between its members.

type Groups = Vec<Vec<&'static str>>;

pub struct Lists {
    pub synonyms: Groups,
    pub antonyms: Groups,
    /// Members of one set, no two of them the same thing.
    pub kindred: Groups,
    /// Real words of near spelling and different meaning.
    pub lookalikes: Groups,
    /// Ways to ask one thing about a symbol, which `{}` stands for.
    pub symbols: Groups,
    /// What people say before a question, and what they say after it.
    pub asides: Groups,
    /// Ways to put the same part of a question.
    pub wordings: Groups,
    /// Verbs' base forms, pasts and participles.
    pub verbs: Groups,
    /// Whole lines, with `{}` for a topic.
    pub stories: Vec<&'static str>,
}

impl Lists {
    pub fn new() -> Self {
        let groups =
            |text: &'static str| text.lines().map(|line| line.split(", ").collect()).collect();
        Self {
            synonyms: groups(include_str!("lists/synonyms.txt")),
            antonyms: groups(include_str!("lists/antonyms.txt")),
            kindred: groups(include_str!("lists/kindred.txt")),
            lookalikes: groups(include_str!("lists/lookalikes.txt")),
            symbols: groups(include_str!("lists/symbols.txt")),
            asides: groups(include_str!("lists/asides.txt")),
            wordings: groups(include_str!("lists/wordings.txt")),
            verbs: groups(include_str!("lists/verbs.txt")),
            stories: include_str!("lists/stories.txt").lines().collect(),
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        let groups = [&self.synonyms, &self.antonyms, &self.kindred, &self.lookalikes];
        groups.into_iter().flatten().flatten().flat_map(|phrase| phrase.split(' '))
    }
}
