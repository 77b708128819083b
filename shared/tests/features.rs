use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use shared::{
    features::{Features, NAMES},
    text::Words,
};

fn features(first: &str, second: &str) -> [f64; 15] {
    Features::new(&Words::new(first.into()), &Words::new(second.into())).0
}

fn feature(name: &str, first: &str, second: &str) -> f64 {
    features(first, second)[NAMES.iter().position(|own| *own == name).unwrap()]
}

#[test]
fn all_fifteen_equal_python_s_in_either_order() {
    let cases: Vec<(String, String, Vec<f64>)> =
        serde_json::from_str(include_str!("fixtures/features.json")).unwrap();
    assert!(cases.len() > 200);
    for (first, second, expected) in cases {
        let found = features(&first, &second);
        assert_eq!(found, features(&second, &first));
        for ((name, found), expected) in NAMES.iter().zip(found).zip(expected) {
            assert!(
                (found - expected).abs() < 1e-8,
                "{name} of {first:?}, {second:?}: {found}, not {expected}"
            );
        }
    }
}

#[test]
fn partial_ratio_finds_an_exact_substring() {
    assert_eq!(feature("fuzz_partial_ratio", "rust", "run us sit rust too"), 100.0);
}

fn best_window(short: &[u8], long: &[u8]) -> f64 {
    let common = |window: &[u8]| {
        let mut row = vec![0; window.len() + 1];
        for letter in short {
            let above = row.clone();
            for at in 0..window.len() {
                row[at + 1] =
                    if window[at] == *letter { above[at] + 1 } else { row[at].max(above[at + 1]) };
            }
        }
        f64::from(row[window.len()])
    };
    (1..short.len() + long.len())
        .map(|end| &long[end.saturating_sub(short.len())..end.min(long.len())])
        .map(|window| 200.0 * common(window) / (short.len() + window.len()) as f64)
        .fold(0.0, f64::max)
}

#[test]
fn partial_ratio_skips_no_window_that_brute_force_would_choose() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    for longest in [6, 20, 90, 6, 20, 200].into_iter().cycle().take(600) {
        let mut texts = [(); 2].map(|()| -> String {
            let last = random.random_range('b'..'h');
            (0..random.random_range(1..longest)).map(|_| random.random_range('a'..=last)).collect()
        });
        texts.sort_by_key(String::len);
        let [short, long] = texts.each_ref().map(String::as_bytes);
        let turned = if short.len() == long.len() { best_window(long, short) } else { 0.0 };
        assert_eq!(
            feature("fuzz_partial_ratio", &texts[0], &texts[1]),
            best_window(short, long).max(turned),
            "{texts:?}"
        );
    }
}

#[test]
fn the_longest_common_run_is_that_of_brute_force() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    for letters in [['a', 'b'], ['a', 'é']].into_iter().cycle().take(2_000) {
        let [a, b]: [Vec<char>; 2] = [(); 2].map(|()| {
            (0..random.random_range(1..90)).map(|_| letters[random.random_range(0..2)]).collect()
        });
        let run_from =
            |i: usize, j: usize| a[i..].iter().zip(&b[j..]).take_while(|(x, y)| x == y).count();
        let longest =
            (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| run_from(i, j))).max().unwrap();
        let found = feature("longest_substr_ratio", &String::from_iter(&a), &String::from_iter(&b));
        assert_eq!(found, longest as f64 / (a.len().min(b.len()) + 1) as f64, "{a:?} {b:?}");
    }
}
