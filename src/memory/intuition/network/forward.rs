//! From chunks to scores.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{BOARD_WIDTH, CONTEXT_WIDTH, HIDDEN_WIDTH, LAST_WIDTH, Layer, MOVE_WIDTH, Network, SQUARE_GATES, Table};
use crate::memory::intuition::chunks::{ChunkId, Layout};
use crate::vector::{ROW_BLOCK, add, add_product, add_scaled, dot, for_each_active, multiply, rectify};

/// Room for the most moves that a position can have, padded.
pub(super) const MAX_ROWS: usize = 272;

/// What the board contributes to every move.
#[repr(C, align(64))]
pub(super) struct Context {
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
            context: Context { seen: [0.0; _], mixed: [0.0; _], shared: [0.0; _] },
            pieces: Table::zeros(16, MOVE_WIDTH),
            sums: Table::zeros(MAX_ROWS, MOVE_WIDTH),
            active: Table::zeros(MAX_ROWS, MOVE_WIDTH),
            hidden: Table::zeros(MAX_ROWS, HIDDEN_WIDTH),
            last: Table::zeros(MAX_ROWS, LAST_WIDTH),
            scores: Vec::new(),
        }
    }
}

#[inline(always)]
fn add_rows<S: Simd, const N: usize>(simd: S, mut sum: [f32; N], rows: &[[f32; N]], ids: &[ChunkId]) -> [f32; N] {
    for id in ids {
        add(simd, &mut sum, &rows[id.index()]);
    }
    sum
}

/// A layer applied to activations of which most are zero.
#[inline(always)]
fn apply_sparse<S: Simd, const N: usize>(simd: S, layer: &Table, input: &[f32; BOARD_WIDTH]) -> [f32; N] {
    let rows = &layer.rows::<N>()[..=BOARD_WIDTH];
    let mut sum = rows[BOARD_WIDTH];
    for_each_active(
        simd,
        input,
        #[inline(always)]
        |unit| add_scaled(simd, &mut sum, &rows[unit], input[unit]),
    );
    sum
}

impl Pass {
    /// Scores every move of `layout`, on a board that has the chunks `board`.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, network: &Network, board: &[ChunkId], ids: &[ChunkId], layout: &Layout) {
        see_board(simd, network, board, &mut self.context);
        sum_moves(simd, network, ids, layout, self);
        score_sums(simd, network, layout.moves.len(), self);
    }

    /// Scores one move of a finished pass again and again, each time without one set of its chunks.
    #[inline(always)]
    pub fn score_without<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        finished: &Self,
        index: usize,
        sets: impl Iterator<Item = impl Iterator<Item = ChunkId>>,
    ) {
        self.context.shared = finished.context.shared;
        let mut count = 0;
        for (sum, set) in self.sums.rows_mut::<MOVE_WIDTH>().iter_mut().zip(sets) {
            *sum = finished.sums.rows()[index];
            for id in set {
                add_scaled(simd, sum, &network[Layer::Move].rows()[id.index()], -1.0);
            }
            count += 1;
        }
        score_sums(simd, network, count, self);
    }
}

#[simd]
fn see_board<S: Simd>(simd: S, network: &Network, ids: &[ChunkId], context: &mut Context) {
    context.seen = add_rows(simd, [0.0; BOARD_WIDTH], network[Layer::Board].rows(), ids);
    rectify(&mut context.seen);
    context.mixed = apply_sparse(simd, &network[Layer::Mix], &context.seen);
    add(simd, &mut context.mixed, &context.seen);
    rectify(&mut context.mixed);
    context.shared = apply_sparse(simd, &network[Layer::Context], &context.mixed);
}

#[simd]
fn sum_moves<S: Simd>(simd: S, network: &Network, ids: &[ChunkId], layout: &Layout, pass: &mut Pass) {
    let (rows, gates) = (network[Layer::Move].rows::<MOVE_WIDTH>(), network[Layer::Gates].rows::<BOARD_WIDTH>());
    let (context, pieces) = (&pass.context, pass.pieces.rows_mut::<MOVE_WIDTH>());
    for (piece, out) in layout.pieces.iter().zip(pieces.iter_mut()) {
        let mut sum = context.shared.as_chunks().0[0];
        add_product(simd, &mut sum, &context.mixed, &gates[SQUARE_GATES + piece.departure.index()]);
        *out = add_rows(simd, sum, rows, &ids[piece.chunks.clone()]);
    }
    for (step, out) in layout.moves.iter().zip(pass.sums.rows_mut()) {
        let mut sum = pieces[step.piece];
        add_product(simd, &mut sum, &context.mixed, &gates[step.arrival.index()]);
        *out = add_rows(simd, sum, rows, &ids[step.chunks.clone()]);
    }
}

#[simd]
fn score_sums<S: Simd>(simd: S, network: &Network, count: usize, pass: &mut Pass) {
    let padded = count.next_multiple_of(ROW_BLOCK);
    let sums = &pass.sums.rows::<MOVE_WIDTH>()[..padded];
    let active = &mut pass.active.rows_mut::<MOVE_WIDTH>()[..padded];
    for (active, sum) in active.iter_mut().zip(sums) {
        *active = *sum;
        rectify(active);
    }

    let hidden = &mut pass.hidden.rows_mut::<HIDDEN_WIDTH>()[..padded];
    hidden.fill(pass.context.shared[MOVE_WIDTH..].as_chunks().0[0]);
    multiply(simd, hidden, active, network[Layer::Hidden].rows());
    rectify(hidden.as_flattened_mut());

    let (last, weights) = (&mut pass.last.rows_mut::<LAST_WIDTH>()[..padded], network[Layer::Last].rows());
    last.fill(weights[HIDDEN_WIDTH]);
    multiply(simd, last, hidden, weights);
    rectify(last.as_flattened_mut());

    let (out, skip) = (&network[Layer::Out].rows()[0], &network[Layer::Skip].rows()[0]);
    pass.scores.resize(count, 0.0);
    for ((score, last), sum) in pass.scores.iter_mut().zip(last).zip(sums) {
        *score = dot(simd, last, out) + dot(simd, sum, skip);
    }
}
