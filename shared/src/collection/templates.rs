//! Finds form letters, such as alerts that differ in a number or a host's name, so that a
//! shortlist can take a few of each and keep room for the rest.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::{Entry, Rarity};
use crate::{parallel, text::is_stop_word};

/// Fewer entries of one form cannot crowd a shortlist for long.
const FEWEST_COPIES: usize = 30;
/// A word that under one entry in this many has is a blank that was filled in.
const RARE: usize = 40;

/// For each entry, its template's number, if it has one.
pub(super) fn find(entries: &[Entry], rarity: &Rarity) -> Vec<Option<u32>> {
    let form = |entry: &Entry| {
        let (mut hash, mut fixed_words) = (Xxh3::new(), 0);
        let mut words = entry.text.split(' ').peekable();
        while let Some(word) = words.next() {
            let is_blank = !is_stop_word(word)
                && (word.contains(char::is_numeric) || RARE * rarity.uses(word) < entries.len());
            // The word before a number is often part of a name, as in "web-12" and "db-7".
            let names = words.peek().is_some_and(|next| next.contains(char::is_numeric));
            hash.update(if is_blank || names { b"_" } else { word.as_bytes() });
            fixed_words += usize::from(!is_blank && !is_stop_word(word));
        }
        (fixed_words >= 2).then(|| hash.digest() as u32)
    };
    let forms = parallel::map(entries, form);
    let mut copies = FxHashMap::<u32, usize>::default();
    forms.iter().flatten().for_each(|&form| *copies.entry(form).or_default() += 1);
    forms.into_iter().map(|form| form.filter(|form| copies[form] >= FEWEST_COPIES)).collect()
}
