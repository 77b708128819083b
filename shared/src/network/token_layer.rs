use std::{
    ops::Range,
    sync::{
        OnceLock,
        atomic::{AtomicU16, AtomicUsize, Ordering::Relaxed},
    },
};

use super::Embeddings;
use crate::{
    kernels::Linear,
    vocabulary::{Token, TokenId},
};

/// The first this many pieces to be met twice are most of any later text. For the full network their
/// outputs come to 25 MB.
const REMEMBERED_ROWS: usize = 4_096;

/// In `places`, a row that has been met once.
const MET: u16 = u16::MAX;

/// A layer over embeddings alone, so a token's output never changes and can be kept.
pub(super) struct TokenLayer {
    layer: Linear,
    /// For each row of the embeddings, 1 + its place in `remembered`, or else `MET` or 0.
    places: Vec<AtomicU16>,
    remembered: Vec<OnceLock<Box<[f32]>>>,
    taken: AtomicUsize,
}

/// Some tokens' outputs, with no copy of those that are remembered.
pub(super) struct Outputs<'a> {
    /// Failing that, where a token's output starts in `computed`.
    remembered: Vec<Result<&'a [f32], usize>>,
    computed: Vec<f32>,
    width: usize,
}

impl Outputs<'_> {
    pub fn of(&self, token: usize) -> &[f32] {
        self.remembered[token].unwrap_or_else(|start| &self.computed[start..][..self.width])
    }

    /// [tokens][outputs], for some of the tokens.
    pub fn rows(&self, tokens: Range<usize>) -> Vec<f32> {
        Vec::from_iter(tokens.map(|token| self.of(token))).concat()
    }
}

impl TokenLayer {
    pub fn new(layer: Linear, embeddings: &Embeddings) -> Self {
        let places = (0..embeddings.table.rows()).map(|_| AtomicU16::new(0)).collect();
        Self { layer, places, remembered: vec![OnceLock::new(); REMEMBERED_ROWS], taken: 0.into() }
    }

    pub fn apply(&self, embeddings: &Embeddings, tokens: &[Token]) -> Outputs<'_> {
        let (width, mut missing) = (self.layer.outputs(), Vec::new());
        let find = |token: &Token| {
            self.recall(token.id).ok_or_else(|| {
                missing.push(*token);
                (missing.len() - 1) * width
            })
        };
        let remembered = tokens.iter().map(find).collect();
        let computed = self.layer.apply(&embeddings.look_up(&missing));
        for (token, output) in missing.iter().zip(computed.chunks_exact(width)) {
            self.remember(token.id, output);
        }
        Outputs { remembered, computed, width }
    }

    fn recall(&self, token: TokenId) -> Option<&[f32]> {
        let TokenId::Row(row) = token else { return None };
        let place = usize::from(self.places[row as usize].load(Relaxed)).checked_sub(1)?;
        self.remembered.get(place)?.get().map(|output| &**output)
    }

    fn remember(&self, token: TokenId, output: &[f32]) {
        let take = |taken| (taken < REMEMBERED_ROWS).then_some(taken + 1);
        let TokenId::Row(row) = token else { return };
        let known = &self.places[row as usize];
        if known.compare_exchange(0, MET, Relaxed, Relaxed) == Err(MET)
            && let Ok(place) = self.taken.fetch_update(Relaxed, Relaxed, take)
        {
            self.remembered[place].get_or_init(|| output.into());
            known.store(place as u16 + 1, Relaxed);
        }
    }
}
