//! From errors in the scores back to every weight that made them.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{
    BOARD_WIDTH, CONTEXT_WIDTH, HIDDEN_WIDTH, LAST_WIDTH, Layer, MOVE_WIDTH, Network, Pass, SQUARE_GATES, Table,
    forward::MAX_ROWS,
};
use crate::memory::intuition::chunks::{ChunkId, Layout};
use crate::vector::{
    ROW_BLOCK, add, add_product, add_scaled, dot, for_each_active, mask, multiply, multiply_transposed,
};

/// The two small layers with rows and columns swapped, as errors pass through them.
pub struct Transposed {
    hidden: Table,
    last: Table,
}

impl Transposed {
    pub fn of(network: &Network) -> Self {
        let transpose = |table: &Table, inputs: usize| {
            let mut swapped = Table::zeros(table.width(), inputs);
            for (place, value) in swapped.values_mut().iter_mut().enumerate() {
                *value = table.row(place % inputs)[place / inputs];
            }
            swapped
        };
        Self {
            hidden: transpose(&network[Layer::Hidden], MOVE_WIDTH),
            last: transpose(&network[Layer::Last], HIDDEN_WIDTH),
        }
    }
}

/// The gradient summed over some positions.
pub struct Gradient {
    pub sums: Network,
    /// Which rows of the sparse layers hold anything.
    pub touched: [Vec<bool>; Layer::ALL.len()],
    errors: Errors,
}

/// The loss's derivative at each layer, for the moves that take part.
struct Errors {
    last: Table,
    hidden: Table,
    sums: Table,
}

impl Default for Gradient {
    fn default() -> Self {
        let sums = Network::zeros();
        let [last, hidden, errors] = [LAST_WIDTH, HIDDEN_WIDTH, MOVE_WIDTH].map(|width| Table::zeros(MAX_ROWS, width));
        let touched = Layer::ALL.map(|layer| vec![false; sums[layer].row_count()]);
        Self { sums, touched, errors: Errors { last, hidden, sums: errors } }
    }
}

impl Gradient {
    /// Adds one position, given the derivative of its loss by the scores of some of its moves, in the moves' order.
    /// This uses up the pass.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        (network, transposed): (&Network, &Transposed),
        (ids, layout): (&[ChunkId], &Layout),
        pass: &mut Pass,
        errors: &[(usize, f32)],
    ) {
        let mut shared = [0.0; CONTEXT_WIDTH];
        through_layers(simd, self, network, transposed, pass, errors, &mut shared);
        let mut mixed = [0.0; BOARD_WIDTH];
        through_moves(simd, self, network, (ids, layout), pass, errors, (&mut shared, &mut mixed));
        through_board(simd, self, network, &ids[layout.board.clone()], pass, &shared, mixed);
    }

    #[inline(always)]
    fn row<const N: usize>(&mut self, layer: Layer, row: usize) -> &mut [f32; N] {
        self.touched[layer as usize][row] = true;
        &mut self.sums[layer].rows_mut()[row]
    }

    #[inline(always)]
    fn add_to_chunks<S: Simd, const N: usize>(&mut self, simd: S, layer: Layer, ids: &[ChunkId], error: [f32; N]) {
        let (rows, touched) = (self.sums[layer].rows_mut(), &mut self.touched[layer as usize][..]);
        for id in ids {
            touched[id.index()] = true;
            add(simd, &mut rows[id.index()], &error);
        }
    }
}

#[simd]
fn through_layers<S: Simd>(
    simd: S,
    gradient: &mut Gradient,
    network: &Network,
    transposed: &Transposed,
    pass: &mut Pass,
    errors: &[(usize, f32)],
    shared: &mut [f32; CONTEXT_WIDTH],
) {
    let (count, padded) = (errors.len(), errors.len().next_multiple_of(ROW_BLOCK));
    let Gradient { sums: totals, errors: at, .. } = gradient;
    let (active, hidden) = (pass.active.rows_mut::<MOVE_WIDTH>(), pass.hidden.rows_mut::<HIDDEN_WIDTH>());
    let at_last = &mut at.last.rows_mut::<LAST_WIDTH>()[..padded];
    at_last.fill([0.0; _]);
    for (row, &(step, error)) in errors.iter().enumerate() {
        (active[row], hidden[row]) = (active[step], hidden[step]);
        let last = &pass.last.rows::<LAST_WIDTH>()[step];
        add_scaled(simd, &mut totals[Layer::Out].rows_mut()[0], last, error);
        add_scaled(simd, &mut totals[Layer::Skip].rows_mut()[0], &pass.sums.rows::<MOVE_WIDTH>()[step], error);
        add_scaled(simd, &mut at_last[row], &network[Layer::Out].rows()[0], error);
        mask(&mut at_last[row], last);
        add(simd, &mut totals[Layer::Last].rows_mut()[HIDDEN_WIDTH], &at_last[row]);
    }
    multiply_transposed(simd, totals[Layer::Last].rows_mut(), &hidden[..count], at_last);

    let at_hidden = &mut at.hidden.rows_mut::<HIDDEN_WIDTH>()[..padded];
    at_hidden.fill([0.0; _]);
    multiply(simd, at_hidden, at_last, transposed.last.rows());
    mask(at_hidden.as_flattened_mut(), hidden.as_flattened());
    multiply_transposed(simd, totals[Layer::Hidden].rows_mut(), &active[..count], at_hidden);

    let at_sums = &mut at.sums.rows_mut::<MOVE_WIDTH>()[..padded];
    at_sums.fill([0.0; _]);
    multiply(simd, at_sums, at_hidden, transposed.hidden.rows());
    mask(at_sums.as_flattened_mut(), active.as_flattened());
    for (row, &(_, error)) in errors.iter().enumerate() {
        add_scaled(simd, &mut at_sums[row], &network[Layer::Skip].rows()[0], error);
        add(simd, &mut shared[MOVE_WIDTH..].as_chunks_mut().0[0], &at_hidden[row]);
    }
}

#[simd]
fn through_moves<S: Simd>(
    simd: S,
    gradient: &mut Gradient,
    network: &Network,
    chunks: (&[ChunkId], &Layout),
    pass: &Pass,
    errors: &[(usize, f32)],
    at_context: (&mut [f32; CONTEXT_WIDTH], &mut [f32; BOARD_WIDTH]),
) {
    let ((ids, layout), (shared, mixed)) = (chunks, at_context);
    let gates = network[Layer::Gates].rows::<BOARD_WIDTH>();
    let mut at_pieces = [None::<[f32; MOVE_WIDTH]>; 16];
    for (row, &(step, _)) in errors.iter().enumerate() {
        let (step, error) = (&layout.moves[step], gradient.errors.sums.rows::<MOVE_WIDTH>()[row]);
        gradient.add_to_chunks(simd, Layer::Move, &ids[step.chunks.clone()], error);
        add_product(simd, gradient.row::<BOARD_WIDTH>(Layer::Gates, step.arrival.index()), &pass.context.mixed, &error);
        add_product(simd, mixed, &gates[step.arrival.index()], &error);
        add(simd, at_pieces[step.piece].get_or_insert([0.0; _]), &error);
    }
    for (piece, error) in layout.pieces.iter().zip(&at_pieces) {
        let (Some(error), gate) = (error, SQUARE_GATES + piece.departure.index()) else { continue };
        gradient.add_to_chunks(simd, Layer::Move, &ids[piece.chunks.clone()], *error);
        add_product(simd, gradient.row::<BOARD_WIDTH>(Layer::Gates, gate), &pass.context.mixed, error);
        add_product(simd, mixed, &gates[gate], error);
        add(simd, &mut shared.as_chunks_mut().0[0], error);
    }
}

#[simd]
fn through_board<S: Simd>(
    simd: S,
    gradient: &mut Gradient,
    network: &Network,
    ids: &[ChunkId],
    pass: &Pass,
    shared: &[f32; CONTEXT_WIDTH],
    mixed: [f32; BOARD_WIDTH],
) {
    let mixed = back_sparse(simd, gradient, network, Layer::Context, &pass.context.mixed, *shared, mixed);
    let seen = back_sparse(simd, gradient, network, Layer::Mix, &pass.context.seen, mixed, mixed);
    gradient.add_to_chunks(simd, Layer::Board, ids, seen);
}

/// Passes `error` back through a layer and the activation before it, adding to what has come `by_other_paths`.
#[inline(always)]
fn back_sparse<S: Simd, const N: usize>(
    simd: S,
    gradient: &mut Gradient,
    network: &Network,
    layer: Layer,
    input: &[f32; BOARD_WIDTH],
    error: [f32; N],
    by_other_paths: [f32; BOARD_WIDTH],
) -> [f32; BOARD_WIDTH] {
    let (weights, totals) = (network[layer].rows::<N>(), gradient.sums[layer].rows_mut::<N>());
    let mut at_input = [0.0; BOARD_WIDTH];
    add(simd, &mut totals[BOARD_WIDTH], &error);
    for_each_active(
        simd,
        input,
        #[inline(always)]
        |unit| {
            add_scaled(simd, &mut totals[unit], &error, input[unit]);
            at_input[unit] = by_other_paths[unit] + dot(simd, &weights[unit], &error);
        },
    );
    at_input
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::{advisor::Question, games::parse_position, memory::intuition::Glance};

    #[test]
    fn the_gradient_equals_finite_differences() {
        let game = parse_position("e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O b5").unwrap();
        let (position, level, mut random) = (game.end(), Level::new(), fastrand::Rng::with_seed(3));
        let question = Question { position: &position, recent: &game.moves, rating: Some(1900) };
        let mut network = Network::random(1);
        for layer in [Layer::Board, Layer::Gates, Layer::Move] {
            network[layer].values_mut().fill_with(|| 0.2 * random.f32() - 0.1);
        }
        let errors = [(0, 0.5), (3, -1.0), (4, 0.25), (11, 1.0), (20, -0.75)];
        let (mut glance, mut gradient) = (Glance::default(), Gradient::default());
        glance.look(level, &network, question);
        let (weights, chunks) = ((&network, &Transposed::of(&network)), (glance.ids.as_slice(), &glance.layout));
        dispatch!(level, simd => gradient.add(simd, weights, chunks, &mut glance.pass, &errors));

        for layer in Layer::ALL {
            // Along the gradient itself, the loss must rise at the gradient's length.
            let direction = gradient.sums[layer].values();
            let length = direction.iter().map(|value| value * value).sum::<f32>().sqrt();
            let mut loss_at = |distance: f32| {
                let mut moved = network.clone();
                moved[layer]
                    .values_mut()
                    .iter_mut()
                    .zip(direction)
                    .for_each(|(weight, part)| *weight += distance * part / length);
                glance.look(level, &moved, question);
                errors.iter().map(|&(step, error)| error * glance.pass.scores[step]).sum::<f32>()
            };
            let slope = (loss_at(0.001) - loss_at(-0.001)) / 0.002;
            assert!(length > 0.0 && (slope / length - 1.0).abs() < 0.03, "{layer:?}: {slope} against {length}");
        }
    }
}
