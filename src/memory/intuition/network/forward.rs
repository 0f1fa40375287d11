//! The forward pass, from chunks to scores.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{BOARD, CONTEXT, GATES, HIDDEN, LAST, MIX, MOVE, OUT, SCREEN, SKIP, SQUARE_GATES};
use crate::{
    memory::intuition::chunks::{ChunkId, Layout},
    nn::{
        Matrix, Weights,
        layers::{ROW_BLOCK, dense, gate, relu, sparse},
        vector::{dot, list_active},
    },
};

/// One position's way through the network. Its buffers are reused.
#[derive(Default)]
pub struct Activations {
    /// The board's summed embeddings.
    board: Matrix,
    /// What the first two layers make of those, after their ReLU, and the units of each that are active, with the bias.
    pub(super) mixed: Matrix,
    pub(super) active_units: [Vec<(usize, f32)>; 2],
    /// What is added to each move's sum, and then to its hidden layer.
    context: Matrix,
    /// From here on, a row for each piece or each move.
    pieces: Matrix,
    /// The sums at a glance, before and after their ReLU, and the scores that they give.
    pub(super) glances: [Matrix; 2],
    pub screen_scores: Vec<f32>,
    /// From here on, a row for each move that is looked at closely.
    pub(super) sums: Matrix,
    pub(super) active: Matrix,
    pub(super) hidden: Matrix,
    pub(super) last: Matrix,
    pub scores: Vec<f32>,
}

/// Chunks as the inputs of an embedding, added or taken away.
#[inline(always)]
pub(super) fn inputs(ids: &[ChunkId], sign: f32) -> impl Iterator<Item = (usize, f32)> + Clone {
    ids.iter().map(move |id| (id.index(), sign))
}

impl Activations {
    /// Scores every move of `layout` at a glance.
    #[inline(always)]
    pub fn screen<S: Simd>(&mut self, simd: S, weights: &impl Weights, ids: &[ChunkId], layout: &Layout) {
        self.board.reshape(1, weights.rows(BOARD).width).fill(0.0);
        see_board(simd, weights, &ids[layout.board.clone()], self);
        sum_glances(simd, weights, ids, layout, self);
    }

    /// Goes on to score the moves that are looked at closely.
    #[inline(always)]
    pub fn score<S: Simd>(&mut self, simd: S, weights: &impl Weights, ids: &[ChunkId], layout: &Layout) {
        sum_moves(simd, weights, ids, layout, self);
        score_sums(simd, weights, layout.close.len(), self);
    }

    /// Scores moves of a finished pass again, each without some of its chunks. A move may stand more than once.
    #[inline(always)]
    pub fn score_without<S: Simd>(
        &mut self,
        simd: S,
        weights: &impl Weights,
        finished: &Self,
        moves: impl ExactSizeIterator<Item = (usize, impl Iterator<Item = ChunkId> + Clone)>,
    ) {
        self.context.reshape(1, finished.context.width()).copy_from_slice(finished.context.values());
        let (count, width) = (moves.len(), finished.sums.width());
        for (sum, (index, unseen)) in
            self.sums.reshape(count.next_multiple_of(ROW_BLOCK), width).chunks_exact_mut(width).zip(moves)
        {
            sum.copy_from_slice(finished.sums.row(index));
            sparse(simd, weights.rows(MOVE), unseen.map(|id| (id.index(), -1.0)), sum);
        }
        score_sums(simd, weights, count, self);
    }
}

/// Adds chunks to the board's sum, and works out the context.
#[simd]
fn see_board<S: Simd, W: Weights>(simd: S, weights: &W, ids: &[ChunkId], pass: &mut Activations) {
    let (board, [seen, active]) = (pass.board.values_mut(), &mut pass.active_units);
    sparse(simd, weights.rows(BOARD), inputs(ids, 1.0), board);
    let mixed = pass.mixed.reshape(1, board.len());
    list_active(simd, board, seen);

    mixed.fill(0.0);
    sparse(simd, weights.rows(MIX), seen.iter().copied(), mixed);
    // A residual connection.
    mixed.iter_mut().zip(&*board).for_each(|(mixed, &board)| *mixed += if board > 0.0 { board } else { 0.0 });
    relu(mixed);
    list_active(simd, mixed, active);

    let context = pass.context.reshape(1, weights.rows(CONTEXT).width);
    context.fill(0.0);
    sparse(simd, weights.rows(CONTEXT), active.iter().copied(), context);
}

#[simd]
fn sum_glances<S: Simd, W: Weights>(simd: S, weights: &W, ids: &[ChunkId], layout: &Layout, pass: &mut Activations) {
    let (embeddings, gates, mixed) = (weights.rows(MOVE), weights.rows(GATES), pass.mixed.values());
    let (width, context) = (embeddings.width, pass.context.values());
    let pieces = pass.pieces.reshape(layout.pieces.len(), width);
    for (piece, out) in layout.pieces.iter().zip(pieces.chunks_exact_mut(width)) {
        gate(simd, (gates, SQUARE_GATES + piece.departure.index()), mixed, context, out);
        sparse(simd, embeddings, inputs(&ids[piece.chunks.clone()], 1.0), out);
    }
    let ([sums, active], screen) = (&mut pass.glances, weights.dense(SCREEN));
    let [sums, active] = [sums, active].map(|rows| rows.reshape(layout.moves.len(), width).chunks_exact_mut(width));
    pass.screen_scores.clear();
    for ((span, out), active) in layout.moves.iter().zip(sums).zip(active) {
        gate(simd, (gates, span.arrival.index()), mixed, &pieces[span.piece * width..], out);
        sparse(simd, embeddings, inputs(&ids[span.glance.clone()], 1.0), out);
        active.iter_mut().zip(&*out).for_each(|(active, &sum)| *active = if sum > 0.0 { sum } else { 0.0 });
        pass.screen_scores.push(dot(simd, active, screen.row(0)) + dot(simd, out, screen.row(1)));
    }
}

#[simd]
fn sum_moves<S: Simd, W: Weights>(simd: S, weights: &W, ids: &[ChunkId], layout: &Layout, pass: &mut Activations) {
    let (embeddings, width) = (weights.rows(MOVE), pass.pieces.width());
    let sums = pass.sums.reshape(layout.close.len().next_multiple_of(ROW_BLOCK), width);
    for (&index, out) in layout.close.iter().zip(sums.chunks_exact_mut(width)) {
        out.copy_from_slice(pass.glances[0].row(index));
        sparse(simd, embeddings, inputs(&ids[layout.moves[index].chunks.clone()], 1.0), out);
    }
}

/// A dense layer and its ReLU.
#[inline(always)]
fn apply<S: Simd>(simd: S, weights: &Matrix, biases: &[f32], inputs: &Matrix, out: &mut Matrix) {
    for row in out.reshape(inputs.row_count(), weights.width()).chunks_exact_mut(weights.width()) {
        row.as_chunks_mut::<32>().0.iter_mut().zip(biases.as_chunks().0).for_each(|(part, biases)| *part = *biases);
    }
    dense(simd, weights, inputs, out);
    relu(out.values_mut());
}

#[simd]
fn score_sums<S: Simd, W: Weights>(simd: S, weights: &W, count: usize, pass: &mut Activations) {
    let (sums, width, last) = (pass.sums.values(), pass.sums.width(), weights.dense(LAST));
    let active = pass.active.reshape(pass.sums.row_count(), width).iter_mut();
    active.zip(sums).for_each(|(active, &sum)| *active = if sum > 0.0 { sum } else { 0.0 });
    apply(simd, weights.dense(HIDDEN), &pass.context.values()[width..], &pass.active, &mut pass.hidden);
    apply(simd, last, last.row(pass.hidden.width()), &pass.hidden, &mut pass.last);
    let (out, skip) = (weights.dense(OUT).values(), weights.dense(SKIP).values());
    pass.scores.resize(count, 0.0);
    for ((score, last), sum) in
        pass.scores.iter_mut().zip(pass.last.values().chunks_exact(out.len())).zip(sums.chunks_exact(width))
    {
        *score = dot(simd, last, out) + dot(simd, sum, skip);
    }
}
