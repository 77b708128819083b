use crate::vectorised;

/// The longest run of characters in both strings, over the shorter length plus one.
pub(super) fn ratio(a: &str, b: &str) -> f64 {
    let characters = |text: &str| text.chars().collect::<Vec<_>>();
    if a.is_ascii() && b.is_ascii() {
        of_characters(a.as_bytes(), b.as_bytes())
    } else {
        of_characters(&characters(a), &characters(b))
    }
}

fn of_characters<T: Copy + Eq>(a: &[T], b: &[T]) -> f64 {
    /// Each character of the longer string is compared with this many of the shorter at once.
    const LANES: usize = 32;
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    // Every way to lay one along the other is a lane, which counts its current run. Where a lane
    // hangs over an end, `inside` masks it.
    let Some(&filler) = short.first() else { return 0.0 };
    let padded = [&[filler; LANES][..], short, &[filler; LANES]].concat();
    let inside = [&[0; LANES][..], &vec![u16::MAX; short.len()], &[0; LANES]].concat();
    let mut longest = [0u16; LANES];
    vectorised!(for shift in (0..long.len() + short.len()).step_by(LANES) {
        // Lane 0 sets `long[at]` beside `padded[at + shift + LANES - long.len()]`.
        let first = long.len().saturating_sub(shift + LANES);
        let start = first + shift + LANES - long.len();
        let windows =
            padded[start..].array_windows::<LANES>().zip(inside[start..].array_windows::<LANES>());
        let mut runs = [0u16; LANES];
        for (&own, (others, inside)) in long[first..].iter().zip(windows) {
            for lane in 0..LANES {
                let matches = u16::from(others[lane] == own).wrapping_neg() & inside[lane];
                runs[lane] = runs[lane].wrapping_add(1) & matches;
                longest[lane] = longest[lane].max(runs[lane]);
            }
        }
    });
    f64::from(longest.into_iter().max().unwrap_or(0)) / (short.len() + 1) as f64
}
