//! One position's way from the board to probabilities: a glance at every move, and a close look at those that appeal.

use std::cell::RefCell;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use shakmaty::{Bitboard, Move};

use super::{
    chunks::{self, ChunkId, IdBuffer, Ids, Layout, Sight},
    network::{Activations, Forecast},
};
use crate::{
    advisor::Question,
    memory::nnue::{Evaluation, Evaluator},
    nn::{Weights, layers::softmax},
};

/// A move gets no close look if a glance gives it less than this share of a random move's chance.
const HOPELESS: f32 = 0.2;

/// This keeps every legal move possible.
const LEAST_LIKELY: f32 = 1e-30;

/// Which moves are looked at closely.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Appealing,
    All,
}

/// The buffers for one position: its chunks, and the scores they give.
pub(super) struct Inference {
    pub ids: Box<IdBuffer>,
    pub layout: Layout,
    evaluator: Evaluator,
    pub pass: Activations,
    pub forecast: Forecast,
    /// Each move's probability at a glance. Then each close move's, followed by that of all others together, if any.
    pub stages: [Vec<f32>; 2],
    /// The moves that had no close look share theirs as the glance would.
    pub probabilities: Vec<f32>,
}

impl Default for Inference {
    fn default() -> Self {
        Self {
            ids: Box::new([ChunkId(0); _]),
            layout: Layout::default(),
            evaluator: Evaluator::new(Evaluation::built_in()),
            pass: Activations::default(),
            forecast: Forecast::default(),
            stages: Default::default(),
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

    pub fn run(&mut self, network: &impl Weights, question: Question<'_>, look: Look) {
        dispatch!(crate::nn::level(), simd => self.run_with(simd, network, question, look));
    }

    #[inline(always)]
    pub fn run_with<S: Simd>(&mut self, simd: S, network: &impl Weights, question: Question<'_>, look: Look) {
        let Self { ids, layout, evaluator, pass, forecast, stages: [first, second], probabilities } = self;
        let ids = &mut Ids { slots: ids, len: 0 };
        let sight = glance(simd, question, evaluator, ids, layout);
        pass.screen(simd, network, ids.slots.as_slice(), layout);
        softmax(&pass.screen_scores, first);
        let least = if look == Look::All || sight.is_sharp() { 0.0 } else { HOPELESS / first.len() as f32 };
        layout.close.clear();
        layout.close.extend((0..first.len()).filter(|&index| first[index] >= least));
        look_closely(simd, &sight, evaluator, ids, layout);
        pass.score(simd, network, ids.slots.as_slice(), layout);
        let rest: f32 = first.iter().filter(|&&own| own < least).sum();
        pass.scores.extend((rest > 0.0).then(|| rest.ln()));
        softmax(&pass.scores, second);
        let share = second.get(layout.close.len()).map_or(0.0, |share| share / rest);
        probabilities.clear();
        probabilities.extend(first.iter().map(|own| (share * own).max(LEAST_LIKELY)));
        layout.close.iter().zip(&*second).for_each(|(&index, &own)| probabilities[index] = own);

        let start = usize::from(ids.len);
        chunks::summarise(question, layout, probabilities, ids);
        layout.conditions[1] = start..usize::from(ids.len);
        forecast.run(simd, network, (ids.slots.as_slice(), layout), pass, &second[..layout.close.len()]);
    }

    /// The logarithm of how many times likelier a move is than one picked at random.
    pub fn score(&self, index: usize) -> f32 {
        (self.probabilities[index] * self.probabilities.len() as f32).ln()
    }

    /// The chunks of one move, with those of its piece, as places in [`Inference::ids`].
    pub fn places(&self, index: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let span = &self.layout.moves[index];
        self.layout.pieces[span.piece].chunks.clone().chain(span.glance.clone()).chain(span.chunks.clone())
    }

    /// Where a legal move stands among the moves.
    pub fn place_of(&self, mv: Move) -> Option<usize> {
        self.layout.moves.iter().position(|span| span.mv == mv)
    }
}

/// Each chunk with its squares in the mover's view, in the order of the ids of a look at all moves.
pub(super) fn chunks_with_squares(question: Question<'_>) -> Vec<(ChunkId, Bitboard)> {
    let (mut chunks, mut layout, mut evaluator) =
        (Vec::new(), Layout::default(), Evaluator::new(Evaluation::built_in()));
    let sight = Sight::new(question, &mut evaluator, &mut chunks, &mut layout);
    layout.close.extend(0..layout.moves.len());
    sight.look_closely(&mut evaluator, &mut chunks, &mut layout);
    chunks
}

// These two are compiled for each level of vector instructions, since bit counts and scans come with them.
#[simd]
fn glance<S: Simd>(
    _simd: S,
    question: Question<'_>,
    evaluator: &mut Evaluator,
    ids: &mut Ids<'_>,
    layout: &mut Layout,
) -> Sight {
    let mut own = Ids { slots: ids.slots, len: 0 };
    let sight = Sight::new(question, evaluator, &mut own, layout);
    ids.len = own.len;
    sight
}

#[simd]
fn look_closely<S: Simd>(_simd: S, sight: &Sight, evaluator: &mut Evaluator, ids: &mut Ids<'_>, layout: &mut Layout) {
    // A copy of the count can stay in a register.
    let mut own = Ids { slots: ids.slots, len: ids.len };
    sight.look_closely(evaluator, &mut own, layout);
    ids.len = own.len;
}
