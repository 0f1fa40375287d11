//! How recognised chunks become scores.
//!
//! Each chunk has a row of learned weights. The board's rows are summed once into a *context*. Each move sums its own
//! rows and the context, part of which is weighted by the move's two squares, and two small layers make that a score.

mod backward;
mod compact;
mod file;
mod forward;
mod table;

use std::ops::{Index, IndexMut};

pub(super) use backward::{Gradient, Transposed};
pub(super) use compact::Compact;
pub(super) use forward::Pass;
use table::Table;

use super::chunks::{Family, Scope};
use crate::vector::Number;

const BOARD_WIDTH: usize = 384;
const MOVE_WIDTH: usize = 128;
const HIDDEN_WIDTH: usize = 64;
const LAST_WIDTH: usize = 32;
const CONTEXT_WIDTH: usize = MOVE_WIDTH + HIDDEN_WIDTH;
/// White's pieces on squares: the gates hold a row for each as an arrival, then as a departure.
const SQUARE_GATES: usize = 6 * 64;

/// A table of weights. One that follows an activation has a row for each input, then a row of biases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Board,
    Mix,
    Context,
    Gates,
    Move,
    Hidden,
    Last,
    Out,
    /// A straight path from a move's sum to its score.
    Skip,
}

impl Layer {
    pub const ALL: [Self; 9] = [
        Self::Board,
        Self::Mix,
        Self::Context,
        Self::Gates,
        Self::Move,
        Self::Hidden,
        Self::Last,
        Self::Out,
        Self::Skip,
    ];

    /// The small layers, which each move passes through whole.
    const NARROW: [Self; 4] = [Self::Hidden, Self::Last, Self::Out, Self::Skip];

    fn zeros<T: bytemuck::Pod>(self) -> Table<T> {
        Table::zeros(self.shape().0, self.shape().1)
    }

    /// Its rows and their width.
    const fn shape(self) -> (usize, usize) {
        match self {
            Self::Board => (Scope::Board.chunks(), BOARD_WIDTH),
            Self::Mix => (BOARD_WIDTH + 1, BOARD_WIDTH),
            Self::Context => (BOARD_WIDTH + 1, CONTEXT_WIDTH),
            Self::Gates => (2 * SQUARE_GATES, BOARD_WIDTH),
            Self::Move => (Scope::Move.chunks(), MOVE_WIDTH),
            Self::Hidden => (MOVE_WIDTH, HIDDEN_WIDTH),
            Self::Last => (HIDDEN_WIDTH + 1, LAST_WIDTH),
            Self::Out => (1, LAST_WIDTH),
            Self::Skip => (1, MOVE_WIDTH),
        }
    }

    pub const fn of(scope: Scope) -> Self {
        match scope {
            Scope::Board => Self::Board,
            Scope::Move => Self::Move,
        }
    }

    /// Whether its rows belong to chunks or squares, so that a position uses few of them.
    pub const fn is_sparse(self) -> bool {
        matches!(self, Self::Board | Self::Gates | Self::Move)
    }
}

/// The weights that scores are worked out from: those being learned, or a finished model's.
pub trait Weights {
    type Number: Number;

    /// Gives any row of a layer, and the scale to multiply it by.
    fn wide<'a, const N: usize>(&'a self, layer: Layer) -> impl Fn(usize) -> (&'a [Self::Number; N], f32) + Copy;

    /// One of the narrow layers.
    fn narrow(&self, layer: Layer) -> &Table;
}

/// A number for every weight of the model: the weights themselves, their gradients, or an optimiser's memory.
#[derive(Clone)]
pub struct Network(pub [Table; Layer::ALL.len()]);

impl Network {
    pub fn zeros() -> Self {
        Self(Layer::ALL.map(Layer::zeros))
    }

    /// Where learning from scratch starts. Chunks start at zero, so one that is never seen says nothing.
    pub fn random(seed: u64) -> Self {
        let (mut network, mut random) = (Self::zeros(), fastrand::Rng::with_seed(seed));
        let spreads = [
            (Layer::Mix, 0.03),
            (Layer::Context, 0.05),
            (Layer::Hidden, 0.2),
            (Layer::Last, 0.25),
            (Layer::Out, 0.3),
            (Layer::Skip, 0.1),
        ];
        for (layer, spread) in spreads {
            network[layer].values_mut().fill_with(|| spread * (2.0 * random.f32() - 1.0));
        }
        // Every position has chunks of these families, which is enough to wake the first activation.
        for row in Family::Stands.ids().chain(Family::Colour.ids()) {
            network[Layer::Board].row_mut(row).fill_with(|| 0.05 * (2.0 * random.f32() - 1.0));
        }
        network
    }

    /// Makes a family say nothing.
    pub fn silence(&mut self, family: Family) {
        family.ids().for_each(|row| self[Layer::of(family.scope())].row_mut(row).fill(0.0));
    }
}

impl Weights for Network {
    type Number = f32;

    #[inline(always)]
    fn wide<'a, const N: usize>(&'a self, layer: Layer) -> impl Fn(usize) -> (&'a [f32; N], f32) + Copy {
        let rows = self[layer].rows();
        #[inline(always)]
        move |row| (&rows[row], 1.0)
    }

    #[inline(always)]
    fn narrow(&self, layer: Layer) -> &Table {
        &self[layer]
    }
}

impl Index<Layer> for Network {
    type Output = Table;

    #[inline(always)]
    fn index(&self, layer: Layer) -> &Table {
        &self.0[layer as usize]
    }
}

impl IndexMut<Layer> for Network {
    #[inline(always)]
    fn index_mut(&mut self, layer: Layer) -> &mut Table {
        &mut self.0[layer as usize]
    }
}
