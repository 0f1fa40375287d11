use std::cell::RefCell;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use shakmaty::Move;

use super::{
    chunks::{self, ChunkId, IdBuffer, Ids, Layout},
    network::{Pass, Weights},
};
use crate::{advisor::Question, vector::softmax};

/// One look at a position: its chunks, and the scores they give. Its buffers are reused.
pub(super) struct Glance {
    pub ids: Box<IdBuffer>,
    pub layout: Layout,
    pub pass: Pass,
    pub probabilities: Vec<f32>,
}

impl Default for Glance {
    fn default() -> Self {
        Self {
            ids: Box::new([ChunkId(0); _]),
            layout: Layout::default(),
            pass: Pass::default(),
            probabilities: Vec::new(),
        }
    }
}

impl Glance {
    /// Lends this thread's buffers.
    pub fn with_spare<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: RefCell<Glance> = RefCell::default());
        SPARE.with_borrow_mut(work)
    }

    pub fn look(&mut self, level: Level, network: &impl Weights, question: Question<'_>) {
        dispatch!(level, simd => {
            recognise(simd, question, &mut self.ids, &mut self.layout);
            self.pass.run(simd, network, self.ids.as_slice(), &self.layout);
        });
        softmax(&self.pass.scores, &mut self.probabilities);
    }

    /// The raw score of a move that is exactly as likely as one picked at random.
    pub fn chance_score(&self) -> f32 {
        let best = |values: &[f32]| values.iter().copied().fold(f32::MIN, f32::max);
        best(&self.pass.scores) - (best(&self.probabilities) * self.probabilities.len() as f32).ln()
    }

    /// The chunks of one move, with those of its piece, as places in [`Glance::ids`].
    pub fn places(&self, index: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let span = &self.layout.moves[index];
        self.layout.pieces[span.piece].chunks.clone().chain(span.chunks.clone())
    }

    /// Where a legal move stands among the scores.
    pub fn place_of(&self, step: Move) -> Option<usize> {
        self.layout.moves.iter().position(|span| span.step == step)
    }
}

/// Compiled for each level of vector instructions, since bit counts and scans come with them.
#[simd]
fn recognise<S: Simd>(_simd: S, question: Question<'_>, slots: &mut IdBuffer, layout: &mut Layout) {
    let ids = &mut Ids { slots, len: 0 };
    chunks::recognise(question, ids, layout);
}
