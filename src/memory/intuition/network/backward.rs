//! The backward pass, from errors in the scores to every weight that made them.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{
    Activations, BOARD, CONTEXT, GATES, HIDDEN, LAST, MIX, MOVE, OUT, SCREEN, SKIP, SQUARE_GATES, forward::inputs,
};
use crate::{
    memory::intuition::chunks::{ChunkId, Layout},
    nn::{
        Gradient, Matrix, Parameters,
        layers::{ROW_BLOCK, dense, dense_backward, gate_backward, relu_backward, sparse_backward},
        vector::{add_scaled, dot},
    },
};

/// The loss's derivative at each of the [`Activations`], for the moves that take part. Its buffers are reused.
#[derive(Default)]
pub struct Backward {
    /// The close moves that take part, in their order, each with the error of its score.
    pub errors: Vec<(usize, f32)>,
    /// The same for the scores at a glance, among all moves.
    pub screen_errors: Vec<(usize, f32)>,
    /// The two small layers with rows and columns swapped, as errors pass through them.
    transposed: [Matrix; 2],
    last: Matrix,
    hidden: Matrix,
    sums: Matrix,
    glance: Matrix,
    pieces: Matrix,
    context: Matrix,
    /// At the inputs of the context's layer and of the first, and what came to the former through the gates.
    board: [Matrix; 3],
}

impl Backward {
    pub fn prepare(&mut self, weights: &Parameters) {
        self.transposed =
            [weights[HIDDEN].transposed(weights[MOVE].width()), weights[LAST].transposed(weights[HIDDEN].width())];
    }

    /// Adds one position's gradient. This uses up the pass.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        weights: &Parameters,
        chunks: (&[ChunkId], &Layout),
        pass: &mut Activations,
        gradient: &mut Gradient,
    ) {
        self.context.reshape(1, weights[CONTEXT].width()).fill(0.0);
        self.board.iter_mut().for_each(|error| error.reshape(1, weights[BOARD].width()).fill(0.0));
        through_layers(simd, self, weights, pass, gradient);
        through_moves(simd, self, weights, chunks, pass, gradient);
        through_board(simd, self, weights, &chunks.0[chunks.1.board.clone()], pass, gradient);
    }
}

#[simd]
fn through_layers<S: Simd>(
    simd: S,
    at: &mut Backward,
    weights: &Parameters,
    pass: &mut Activations,
    gradient: &mut Gradient,
) {
    let (count, width) = (at.errors.len(), pass.sums.width());
    for (error, activation) in [(&mut at.last, &pass.last), (&mut at.hidden, &pass.hidden), (&mut at.sums, &pass.sums)]
    {
        error.reshape(count.next_multiple_of(ROW_BLOCK), activation.width()).fill(0.0);
    }
    for (row, &(index, error)) in at.errors.iter().enumerate() {
        for packed in [&mut pass.active, &mut pass.hidden] {
            let width = packed.width();
            packed.values_mut().copy_within(index * width..(index + 1) * width, row * width);
        }
        add_scaled(simd, gradient.row(OUT, 0), pass.last.row(index), error);
        add_scaled(simd, gradient.row(SKIP, 0), pass.sums.row(index), error);
        add_scaled(simd, at.last.row_mut(row), weights[OUT].values(), error);
        relu_backward(at.last.row_mut(row), pass.last.row(index));
        add_scaled(simd, gradient.row(LAST, pass.hidden.width()), at.last.row(row), 1.0);
    }
    dense_backward(simd, (gradient, LAST), &pass.hidden, &at.last, count);
    dense(simd, &at.transposed[1], &at.last, &mut at.hidden);
    relu_backward(at.hidden.values_mut(), pass.hidden.values());
    dense_backward(simd, (gradient, HIDDEN), &pass.active, &at.hidden, count);
    dense(simd, &at.transposed[0], &at.hidden, &mut at.sums);
    relu_backward(at.sums.values_mut(), pass.active.values());
    for (row, &(_, error)) in at.errors.iter().enumerate() {
        add_scaled(simd, at.sums.row_mut(row), weights[SKIP].values(), error);
        add_scaled(simd, &mut at.context.values_mut()[width..], at.hidden.row(row), 1.0);
    }
}

#[simd]
fn through_moves<S: Simd>(
    simd: S,
    at: &mut Backward,
    weights: &Parameters,
    chunks: (&[ChunkId], &Layout),
    pass: &Activations,
    gradient: &mut Gradient,
) {
    let ((ids, layout), width, mut takes_part) = (chunks, pass.sums.width(), 0_u64);
    at.pieces.reshape(layout.pieces.len(), width).fill(0.0);
    let (mixed, at_mixed) = (pass.mixed.values(), at.board[2].values_mut());
    let (mut close, mut screened) = (at.errors.iter().enumerate().peekable(), at.screen_errors.iter().peekable());
    for (index, span) in layout.moves.iter().enumerate() {
        let (close, screened) =
            (close.next_if(|(_, own)| layout.close[own.0] == index), screened.next_if(|own| own.0 == index));
        if close.is_none() && screened.is_none() {
            continue;
        }
        let error = at.glance.reshape(1, width);
        error.fill(0.0);
        if let Some(&(_, own)) = screened {
            let [sum, active] = [0, 1].map(|part| pass.glances[part].row(index));
            add_scaled(simd, gradient.row(SCREEN, 0), active, own);
            add_scaled(simd, gradient.row(SCREEN, 1), sum, own);
            add_scaled(simd, error, weights[SCREEN].row(0), own);
            relu_backward(error, active);
            add_scaled(simd, error, weights[SCREEN].row(1), own);
        }
        if let Some((row, _)) = close {
            sparse_backward(simd, (gradient, MOVE), inputs(&ids[span.chunks.clone()], 1.0), at.sums.row(row));
            add_scaled(simd, error, at.sums.row(row), 1.0);
        }
        sparse_backward(simd, (gradient, MOVE), inputs(&ids[span.glance.clone()], 1.0), error);
        gate_backward(simd, mixed, error, gradient.row(GATES, span.arrival.index()));
        gate_backward(simd, weights[GATES].row(span.arrival.index()), error, at_mixed);
        add_scaled(simd, at.pieces.row_mut(span.piece), error, 1.0);
        takes_part |= 1 << span.piece;
    }
    for (index, piece) in layout.pieces.iter().enumerate().filter(|(index, _)| takes_part >> index & 1 == 1) {
        let (error, gate) = (at.pieces.row(index), SQUARE_GATES + piece.departure.index());
        sparse_backward(simd, (gradient, MOVE), inputs(&ids[piece.chunks.clone()], 1.0), error);
        gate_backward(simd, mixed, error, gradient.row(GATES, gate));
        gate_backward(simd, weights[GATES].row(gate), error, at_mixed);
        add_scaled(simd, &mut at.context.values_mut()[..width], error, 1.0);
    }
}

#[simd]
fn through_board<S: Simd>(
    simd: S,
    at: &mut Backward,
    weights: &Parameters,
    ids: &[ChunkId],
    pass: &Activations,
    gradient: &mut Gradient,
) {
    let ([at_mixed, at_board, by_gates], [seen, active]) =
        (at.board.each_mut().map(Matrix::values_mut), &pass.active_units);
    sparse_backward(simd, (gradient, CONTEXT), active.iter().copied(), at.context.values());
    // The first input of each is its bias.
    for &(unit, _) in &active[1..] {
        at_mixed[unit] = by_gates[unit] + dot(simd, weights[CONTEXT].row(unit), at.context.values());
    }
    sparse_backward(simd, (gradient, MIX), seen.iter().copied(), at_mixed);
    for &(unit, _) in &seen[1..] {
        at_board[unit] = at_mixed[unit] + dot(simd, weights[MIX].row(unit), at_mixed);
    }
    sparse_backward(simd, (gradient, BOARD), inputs(ids, 1.0), at_board);
}
