//! From chunks to scores.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{BOARD_WIDTH, CONTEXT_WIDTH, HIDDEN_WIDTH, LAST_WIDTH, Layer, MOVE_WIDTH, SQUARE_GATES, Table, Weights};
use crate::memory::intuition::chunks::{ChunkId, Layout};
use crate::vector::{Number, ROW_BLOCK, add, add_product, add_scaled, dot, for_each_active, multiply, rectify};

/// Room for the most moves that a position can have, padded.
pub(super) const MAX_ROWS: usize = 272;

/// What the board contributes to every move.
#[repr(C, align(64))]
pub(super) struct Context {
    /// The board's summed rows.
    sum: [f32; BOARD_WIDTH],
    pub(super) seen: [f32; BOARD_WIDTH],
    pub(super) mixed: [f32; BOARD_WIDTH],
    /// Added to each move's sum, then to its hidden layer.
    shared: [f32; CONTEXT_WIDTH],
}

/// One position's way through the network, a row a move. Its buffers are reused.
pub struct Pass {
    pub(super) context: Context,
    pieces: Table,
    /// Each move's summed rows.
    pub(super) sums: Table,
    pub(super) active: Table,
    pub(super) hidden: Table,
    pub(super) last: Table,
    pub scores: Vec<f32>,
}

impl Default for Pass {
    fn default() -> Self {
        Self {
            context: Context { sum: [0.0; _], seen: [0.0; _], mixed: [0.0; _], shared: [0.0; _] },
            pieces: Table::zeros(16, MOVE_WIDTH),
            sums: Table::zeros(MAX_ROWS, MOVE_WIDTH),
            active: Table::zeros(MAX_ROWS, MOVE_WIDTH),
            hidden: Table::zeros(MAX_ROWS, HIDDEN_WIDTH),
            last: Table::zeros(MAX_ROWS, LAST_WIDTH),
            scores: Vec::new(),
        }
    }
}

/// `sum`, plus `sign` times the rows of these chunks.
#[inline(always)]
fn add_rows<'a, S: Simd, T: Number, const N: usize>(
    simd: S,
    mut sum: [f32; N],
    rows: impl Fn(usize) -> (&'a [T; N], f32),
    sign: f32,
    ids: impl IntoIterator<Item = ChunkId>,
) -> [f32; N] {
    for id in ids {
        let (row, scale) = rows(id.index());
        add_scaled(simd, &mut sum, row, sign * scale);
    }
    sum
}

/// A layer applied to activations of which most are zero.
#[inline(always)]
fn apply_sparse<'a, S: Simd, T: Number, const N: usize>(
    simd: S,
    rows: impl Fn(usize) -> (&'a [T; N], f32),
    input: &[f32; BOARD_WIDTH],
) -> [f32; N] {
    let (mut sum, (biases, scale)) = ([0.0; N], rows(BOARD_WIDTH));
    add_scaled(simd, &mut sum, biases, scale);
    for_each_active(
        simd,
        input,
        #[inline(always)]
        |unit| {
            let (row, scale) = rows(unit);
            add_scaled(simd, &mut sum, row, scale * input[unit]);
        },
    );
    sum
}

/// `sum`, plus what one square's gate lets through of `mixed`.
#[inline(always)]
fn add_gated<S: Simd, T: Number>(
    simd: S,
    mut sum: [f32; MOVE_WIDTH],
    mixed: &[f32; BOARD_WIDTH],
    (gate, scale): (&[T; BOARD_WIDTH], f32),
) -> [f32; MOVE_WIDTH] {
    let mut gated = [0.0; MOVE_WIDTH];
    add_product(simd, &mut gated, mixed, gate);
    add_scaled(simd, &mut sum, &gated, scale);
    sum
}

impl Pass {
    /// Scores every move of `layout`.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, weights: &impl Weights, ids: &[ChunkId], layout: &Layout) {
        self.context.sum = [0.0; _];
        see_board(simd, weights, 1.0, &ids[layout.board.clone()], &mut self.context);
        sum_moves(simd, weights, ids, layout, self);
        score_sums(simd, weights, layout.moves.len(), self);
    }

    /// Scores every move of a finished pass again, without these chunks of the board.
    #[inline(always)]
    pub fn run_without<S: Simd>(
        &mut self,
        simd: S,
        weights: &impl Weights,
        finished: &Self,
        unseen: &[ChunkId],
        layout: &Layout,
    ) {
        self.context.sum = finished.context.sum;
        see_board(simd, weights, -1.0, unseen, &mut self.context);
        shift_moves(simd, weights, finished, layout, self);
        score_sums(simd, weights, layout.moves.len(), self);
    }

    /// Scores one move of a finished pass again and again, each time without one set of its chunks.
    #[inline(always)]
    pub fn score_without<S: Simd>(
        &mut self,
        simd: S,
        weights: &impl Weights,
        finished: &Self,
        index: usize,
        sets: impl Iterator<Item = impl Iterator<Item = ChunkId>>,
    ) {
        self.context.shared = finished.context.shared;
        let mut count = 0;
        for (sum, set) in self.sums.rows_mut::<MOVE_WIDTH>().iter_mut().zip(sets) {
            *sum = add_rows(simd, finished.sums.rows()[index], weights.wide(Layer::Move), -1.0, set);
            count += 1;
        }
        score_sums(simd, weights, count, self);
    }
}

/// Adds chunks to the board's sum, or takes them from it, and works out the context.
#[simd]
fn see_board<S: Simd, W: Weights>(simd: S, weights: &W, sign: f32, ids: &[ChunkId], context: &mut Context) {
    context.sum = add_rows(simd, context.sum, weights.wide(Layer::Board), sign, ids.iter().copied());
    context.seen = context.sum;
    rectify(&mut context.seen);
    context.mixed = apply_sparse(simd, weights.wide(Layer::Mix), &context.seen);
    add(simd, &mut context.mixed, &context.seen);
    rectify(&mut context.mixed);
    context.shared = apply_sparse(simd, weights.wide(Layer::Context), &context.mixed);
}

#[simd]
fn sum_moves<S: Simd, W: Weights>(simd: S, weights: &W, ids: &[ChunkId], layout: &Layout, pass: &mut Pass) {
    let (rows, gates) = (weights.wide(Layer::Move), weights.wide(Layer::Gates));
    let (context, pieces) = (&pass.context, pass.pieces.rows_mut::<MOVE_WIDTH>());
    for (piece, out) in layout.pieces.iter().zip(pieces.iter_mut()) {
        let gate = gates(SQUARE_GATES + piece.departure.index());
        let sum = add_gated(simd, context.shared.as_chunks().0[0], &context.mixed, gate);
        *out = add_rows(simd, sum, rows, 1.0, ids[piece.chunks.clone()].iter().copied());
    }
    for (step, out) in layout.moves.iter().zip(pass.sums.rows_mut()) {
        let sum = add_gated(simd, pieces[step.piece], &context.mixed, gates(step.arrival.index()));
        *out = add_rows(simd, sum, rows, 1.0, ids[step.chunks.clone()].iter().copied());
    }
}

/// The sums of a finished pass, moved by how far this pass's context differs from that one's.
#[simd]
fn shift_moves<S: Simd, W: Weights>(simd: S, weights: &W, finished: &Pass, layout: &Layout, pass: &mut Pass) {
    let (mut mixed, mut shared) = (pass.context.mixed, pass.context.shared);
    add_scaled(simd, &mut mixed, &finished.context.mixed, -1.0);
    add_scaled(simd, &mut shared, &finished.context.shared, -1.0);
    let (gates, pieces) = (weights.wide(Layer::Gates), pass.pieces.rows_mut::<MOVE_WIDTH>());
    for (piece, out) in layout.pieces.iter().zip(pieces.iter_mut()) {
        *out = add_gated(simd, shared.as_chunks().0[0], &mixed, gates(SQUARE_GATES + piece.departure.index()));
    }
    for ((step, out), before) in layout.moves.iter().zip(pass.sums.rows_mut()).zip(finished.sums.rows()) {
        *out = add_gated(simd, pieces[step.piece], &mixed, gates(step.arrival.index()));
        add(simd, out, before);
    }
}

#[simd]
fn score_sums<S: Simd, W: Weights>(simd: S, network: &W, count: usize, pass: &mut Pass) {
    let padded = count.next_multiple_of(ROW_BLOCK);
    let sums = &pass.sums.rows::<MOVE_WIDTH>()[..padded];
    let active = &mut pass.active.rows_mut::<MOVE_WIDTH>()[..padded];
    for (active, sum) in active.iter_mut().zip(sums) {
        *active = *sum;
        rectify(active);
    }

    let hidden = &mut pass.hidden.rows_mut::<HIDDEN_WIDTH>()[..padded];
    hidden.fill(pass.context.shared[MOVE_WIDTH..].as_chunks().0[0]);
    multiply(simd, hidden, active, network.narrow(Layer::Hidden).rows());
    rectify(hidden.as_flattened_mut());

    let (last, weights) = (&mut pass.last.rows_mut::<LAST_WIDTH>()[..padded], network.narrow(Layer::Last).rows());
    last.fill(weights[HIDDEN_WIDTH]);
    multiply(simd, last, hidden, weights);
    rectify(last.as_flattened_mut());

    let (out, skip) = (&network.narrow(Layer::Out).rows()[0], &network.narrow(Layer::Skip).rows()[0]);
    pass.scores.resize(count, 0.0);
    for ((score, last), sum) in pass.scores.iter_mut().zip(last).zip(sums) {
        *score = dot(simd, last, out) + dot(simd, sum, skip);
    }
}
