use std::cell::RefCell;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use shakmaty::Move;

use super::{
    chunks::{self, ChunkId, IdBuffer, Ids, Layout},
    network::Activations,
};
use crate::{
    advisor::Question,
    nn::{Weights, layers::softmax},
};

/// The buffers for one position: its chunks, and the scores they give.
pub(super) struct Inference {
    pub ids: Box<IdBuffer>,
    pub layout: Layout,
    pub pass: Activations,
    pub probabilities: Vec<f32>,
}

impl Default for Inference {
    fn default() -> Self {
        Self {
            ids: Box::new([ChunkId(0); _]),
            layout: Layout::default(),
            pass: Activations::default(),
            probabilities: Vec::new(),
        }
    }
}

impl Inference {
    /// Lends this thread's buffers.
    pub fn with_spare<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: RefCell<Inference> = RefCell::default());
        SPARE.with_borrow_mut(work)
    }

    pub fn run(&mut self, network: &impl Weights, question: Question<'_>) {
        dispatch!(crate::nn::level(), simd => self.run_with(simd, network, question));
    }

    #[inline(always)]
    pub fn run_with<S: Simd>(&mut self, simd: S, network: &impl Weights, question: Question<'_>) {
        recognise(simd, question, &mut self.ids, &mut self.layout);
        self.pass.run(simd, network, self.ids.as_slice(), &self.layout);
        softmax(&self.pass.scores, &mut self.probabilities);
    }

    /// The raw score of a move that is exactly as likely as one picked at random.
    pub fn chance_score(&self) -> f32 {
        let best = |values: &[f32]| values.iter().copied().fold(f32::MIN, f32::max);
        best(&self.pass.scores) - (best(&self.probabilities) * self.probabilities.len() as f32).ln()
    }

    /// The chunks of one move, with those of its piece, as places in [`Inference::ids`].
    pub fn places(&self, index: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let span = &self.layout.moves[index];
        self.layout.pieces[span.piece].chunks.clone().chain(span.chunks.clone())
    }

    /// Where a legal move stands among the scores.
    pub fn place_of(&self, mv: Move) -> Option<usize> {
        self.layout.moves.iter().position(|span| span.mv == mv)
    }
}

/// Compiled for each level of vector instructions, since bit counts and scans come with them.
#[simd]
fn recognise<S: Simd>(_simd: S, question: Question<'_>, slots: &mut IdBuffer, layout: &mut Layout) {
    let ids = &mut Ids { slots, len: 0 };
    chunks::recognise(question, ids, layout);
}
