use rand::{SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use shared::text::{MAX_BYTES, MAX_CHARACTERS, Text};

/// Reports every failing case, not only the first.
fn check(cases: &[(&str, &str)]) {
    let failures: Vec<String> = cases
        .iter()
        .map(|(input, expected)| (input, expected, Text::new(input).unwrap()))
        .filter(|(_, expected, found)| found.as_str() != **expected)
        .map(|(input, expected, found)| {
            format!("{input:?} gave {:?}, not {expected:?}", found.as_str())
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_the_articles_helpers_damage_keeps_its_meaning() {
    check(&[
        ("Who planned 9/11 and why?", "who planned 9/11 and why"),
        ("9/11 facts", "9/11 facts"),
        ("Can I run 5km?", "can i run 5 km"),
        ("My 401k plan?", "my 401k plan"),
        ("Is 4K worth it?", "is 4k worth it"),
        ("Learn C#?", "learn c#"),
        ("Learn C++?", "learn c++"),
        ("Is .NET dead?", "is .net dead"),
        ("如何学习中文？", "如何学习中文"),
        ("Как выучить язык?", "как выучить язык"),
        ("हिंदी कैसे सीखें?", "हिंदी कैसे सीखें"),
        ("café résumé?", "café résumé"),
        ("ZIP 20001?", "zip 20001"),
        ("Born in 2000?", "born in 2000"),
        ("Earn 10,000?", "earn 10k"),
        ("1,000,500?", "1000500"),
        ("1,000,000,000?", "1 billion"),
        ("Is -5 > 3.5?", "is -5 > 3.5"),
        ("Is 5 < 3.5?", "is 5 < 3.5"),
        ("$50 or 50%?", "50 dollar or 50 percent"),
        ("£50?", "50 pound"),
        ("Who's there?", "who is there"),
        ("The cache's size?", "the cache 's size"),
        ("I won't go?", "i will not go"),
        ("I can’t go?", "i can not go"),
        ("O'Reilly?", "o'reilly"),
        ("O'Donnell?", "o'donnell"),
        ("The 'start' key?", "the start key"),
        ("Is the U.S. big?", "is the us big"),
        ("Is Raj Kapoor alive?", "is raj kapoor alive"),
        ("What is this", "what is this"),
        ("<b>bold</b> &amp; more?", "bold and more"),
        ("???", "???"),
        ("😀", "😀"),
    ]);
}

#[test]
fn spellings_of_one_thing_meet() {
    check(&[
        ("10,000 10000 10k 10K", "10k 10k 10k 10k"),
        ("1,00,000 and 2,500,000", "100k and 2.5 million"),
        ("$5k, $ 5,000 or 5000$", "5000 dollar 5000 dollar or 5000 dollar"),
        ("Forty-eight, two hundred and five, a thousand, ten thousand", "48 205 1000 10k"),
        ("Three thousand two hundred sixty one", "3261"),
        ("Between one hundred and two hundred", "between 100 and 200"),
        ("One party of twenty and a hundredth", "one party of twenty and a hundredth"),
        ("€2m ₹500", "2 million euro 500 rupee"),
        ("Cannot, can't, cant", "can not can not can not"),
        (
            "I'm sure they've, we'll, he'd, don't, dont",
            "i am sure they have we will he would do not do not",
        ),
        ("cafe\u{301} ＡＢＣ co\u{ad}op\u{a0}“x”", "café abc coop x"),
        ("Caf&Eacute; &ndash; it&rsquo;s &#X41;&nbsp;B", "café it is a b"),
        ("I&#39;m in R&D", "i am in r and d"),
    ]);
}

#[test]
fn signs_stay_where_they_say_something() {
    check(&[
        ("Is **this** 2**3?", "is this 2 ** 3"),
        ("Is **kwargs like **args?", "is ** kwargs like ** args"),
        ("Is <div> like <span>?", "is < div > like < span >"),
        ("a == b, a != b, x=-5", "a == b a != b x = -5"),
        ("10² or .5 or 1,2,3", "10 ^ 2 or 0.5 or 1 2 3"),
        ("ASP.NET, e-mail, 5-10, v1.2.3, 3.11.2", "asp .net e mail 5 10 v1.2.3 3.11.2"),
        ("I am 20 .What now...really!", "i am 20 what now really"),
        ("007000 and 99999999999999999999999000", "007000 and 99999999999999999999999000"),
    ]);
}

#[test]
fn a_symbol_stays_when_it_is_the_subject_and_goes_when_it_is_punctuation() {
    check(&[
        ("What does $? mean in bash?", "what does $? mean in bash"),
        ("What does === do?", "what does === do"),
        ("What is the ?: operator?", "what is the ?: operator"),
        ("How do I escape ';'?", "how do i escape ;"),
        ("The difference between ; and :?", "the difference between ; and :"),
        ("What is this ... thing ???", "what is this thing"),
        ("Help - it broke !", "help it broke"),
    ]);
}

#[test]
fn a_question_is_read_to_its_limit_then_cut_then_refused() {
    let longest = "é".repeat(MAX_CHARACTERS - 2) + " z";
    let whole = Text::new(&longest).unwrap();
    assert!(!whole.cut && whole.as_str().ends_with(" z"));
    let cut = Text::new(&(longest + "z")).unwrap();
    assert!(cut.cut && cut.as_str() == whole.as_str());
    assert!(Text::new(&"a".repeat(MAX_BYTES)).is_ok());
    assert!(Text::new(&"a".repeat(MAX_BYTES + 1)).unwrap_err().to_string().contains("1 MB"));
}

#[test]
fn any_text_gives_lower_case_words_with_single_spaces() {
    let parts: Vec<&str> = "A|b|É|İ|ß|n't|'s|'|’|.|,|000|5|-|+|#|$|€|%|&|;|&#x41;|&#0;|<b>|</b>|<|>| |\n|\t|\u{301}|\u{200b}|\u{fdfa}|²|語|🙂|/|:|k|!"
        .split('|')
        .collect();
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for length in (0..24).cycle().take(30_000) {
        let input: String = (0..length).map(|_| *parts.choose(random).unwrap()).collect();
        let text = Text::new(&input).unwrap();
        assert_eq!(text.as_str(), text.words.iter().collect::<Vec<_>>().join(" "), "{input:?}");
        assert!(!text.as_str().contains(char::is_uppercase), "{input:?}");
    }
}
