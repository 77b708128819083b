/// The longest run of characters in both strings, over the shorter length plus one.
pub(super) fn ratio(a: &str, b: &str) -> f64 {
    let characters = |text: &str| text.chars().collect::<Vec<_>>();
    if a.is_ascii() && b.is_ascii() {
        of_characters(a.as_bytes(), b.as_bytes())
    } else {
        of_characters(&characters(a), &characters(b))
    }
}

fn of_characters<T: Copy + Ord + Into<u32>>(a: &[T], b: &[T]) -> f64 {
    /// The places of `b` are chained by the low bits of their characters.
    const CHAINS: usize = 128;
    let chain = |character: T| character.into() as usize % CHAINS;
    let mut latest = [usize::MAX; CHAINS];
    let before = |(place, &own): (usize, &T)| std::mem::replace(&mut latest[chain(own)], place);
    let before = Vec::from_iter(b.iter().enumerate().map(before));

    let (mut longest, mut at) = (0, 0);
    while at < a.len() {
        let mut place = latest[chain(a[at])];
        while let Some(&earlier) = before.get(place) {
            let same = |(a, b): &(&T, &T)| a == b;
            let after = a[at..].iter().zip(&b[place..]).take_while(same).count();
            let behind = a[..at].iter().rev().zip(b[..place].iter().rev()).take_while(same).count();
            (longest, place) = (longest.max(behind + after), earlier);
        }
        // No longer run fits between two places that are this near.
        at += longest + 1;
    }
    longest as f64 / (a.len().min(b.len()) + 1) as f64
}
