use shared::{
    network::clues,
    text::{Dictionary, Words},
    vocabulary::{TokenId, Unit, Vocabulary, unknown_vector},
};

fn ids(vocabulary: &Vocabulary, text: &str) -> Vec<TokenId> {
    vocabulary.tokens(&Words::new(text.into())).iter().map(|token| token.id).collect()
}

#[test]
fn words_without_a_vector_are_seeded_unless_they_are_stop_words() {
    let vocabulary = Vocabulary::new(Unit::Words, ["ice", "is"]);
    let found = ids(&vocabulary, "the ice is slick slick wet");
    assert_eq!(found[..2], [TokenId::Row(1), TokenId::Row(2)]);
    assert!(found.len() == 5 && found[2] == found[3] && found[3] != found[4]);
    assert_eq!(ids(&vocabulary, "the"), [TokenId::Row(0)]);

    let mut vector = [0.0; 3_000];
    unknown_vector(7, 3.0, &mut vector);
    assert!((vector.iter().map(|value| value * value).sum::<f32>().sqrt() - 3.0).abs() < 0.15);
    assert!(vector.iter().sum::<f32>().abs() < 9.0);
}

#[test]
fn pieces_are_the_longest_known_and_symbols_stand_alone() {
    let vocabulary = Vocabulary::new(Unit::Pieces, ["c", "ca", "##f", "##fe", "+", "##s"]);
    assert_eq!(ids(&vocabulary, "cafés c++c"), [2, 4, 6, 1, 5, 5, 1].map(TokenId::Row));
    let foreign = ids(&vocabulary, "猫犬猫");
    assert!(foreign[0] == foreign[2] && foreign[0] != foreign[1]);
}

#[test]
fn clues_see_a_typo_and_the_word_that_a_swap_turns_on() {
    let vocabulary = Vocabulary::new(Unit::Pieces, ["fly", "oslo", "to", "rome", "f", "##yl"]);
    let words = ["fly oslo to rome", "fyl rome to oslo"].map(|text| Words::new(text.into()));
    let tokens = words.each_ref().map(|words| vocabulary.tokens(words));
    let [first, second] =
        clues::find(&vocabulary, [(&words[0], &tokens[0]), (&words[1], &tokens[1])]);
    assert_eq!(first.values[0], [0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(first.values[2], [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(second.values.len(), 5);
}

#[test]
fn a_near_spelling_is_no_typo_when_both_are_real_words() {
    let mut vocabulary = Vocabulary::new(Unit::Pieces, ["moles", "v", "##ole", "##s"]);
    let is_typo = |vocabulary: &Vocabulary| {
        let words = ["moles", "voles"].map(|text| Words::new(text.into()));
        let tokens = words.each_ref().map(|words| vocabulary.tokens(words));
        let [first, _] = clues::find(vocabulary, [0, 1].map(|at| (&words[at], &tokens[at][..])));
        first.values[0][2] == 1.0
    };
    assert!(is_typo(&vocabulary));
    vocabulary.dictionary = Dictionary::new(&["vole"]);
    assert!(!is_typo(&vocabulary));
}
