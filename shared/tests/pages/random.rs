use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use shared::pages::{Markup, Pages};

const PIECES: &str = "<h1>|</h1>|<h2 id=a>|</h2>|<details>|</details>|<summary>|</summary>|<div>|</div>|\
    <div hidden>|<button>|</button>|<dl>|<dt>|<dd>|<b>|</b>|<p>|<br>|<a href=#a>|</a>|<main>|<title>|</title>|\
    <li>|Why?|é？|Q: |A: | |?|\n|\n\n|## |**|---\n|+++\n|title: |slug: /|{#|}|{/*|*/}|[|: |- |&amp;|\u{feff}";

#[test]
fn any_mixture_of_markup_gives_tidy_entries_or_an_error() {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let (random, mut entries) = (&mut Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..10_000 {
        let length = random.random_range(0..30);
        let page: String = (0..length).map(|_| *pieces.choose(random).unwrap()).collect();
        for (name, markup) in [("p.html", Markup::Html), ("p.mdx", Markup::Mdx)] {
            for entry in Pages::of_one(name, &page, markup).unwrap_or_default().entries {
                let question = &entry.question;
                assert!(!question.is_empty() && question.trim() == question, "{page:?}");
                assert!(!entry.url.contains([' ', '\n']) && !entry.url.ends_with('#'), "{page:?}");
                entries += 1;
            }
        }
    }
    assert!(entries > 5_000, "{entries}");
}

#[test]
fn elements_that_are_never_closed_lose_no_question() {
    let page: String =
        (0..20_000).map(|n| format!("<div><h2><b>Why</b> {n}?</h2><span>So.")).collect();
    let entries = Pages::of_one("p.html", &page, Markup::Html).unwrap().entries;
    assert!(
        entries
            .iter()
            .map(|entry| &*entry.question)
            .eq(Vec::from_iter((0..20_000).map(|n| format!("Why {n}?"))).iter())
    );
}
