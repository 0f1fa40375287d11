//! How recognised chunks become scores.
//!
//! Each chunk has an embedding. The board's are summed once into a *context*. Each move sums those of a glance and the
//! context, part of which is gated by the move's two squares, and that sum is screened. A move that passes adds its
//! other chunks, and two small layers make that a score.

mod backward;
mod forecast;
mod forward;

use std::ops::Range;

pub(super) use self::{backward::Backward, forecast::Forecast, forward::Activations};
use super::chunks::{Family, Scope, Theme};
use crate::{
    Error, Result,
    games::excerpt,
    nn::{self, Layer, Parameters, Quantised, Weights},
    store::KnowledgeFile,
};

// The places of the layers. One that follows a ReLU has a row for each input, and then a row of biases.
const BOARD: usize = 0;
const MIX: usize = 1;
const CONTEXT: usize = 2;
const GATES: usize = 3;
const MOVE: usize = 4;
const HIDDEN: usize = 5;
const LAST: usize = 6;
const OUT: usize = 7;
/// A straight path from a move's sum to its score.
const SKIP: usize = 8;
/// From a sum at a glance to its score: a row for after its ReLU, and a straight one. Without weights it stops no move.
const SCREEN: usize = 9;
/// The forecast's own embeddings of the conditions, and then its three layers.
pub(super) const CONDITIONS: usize = 10;
const FORECAST: usize = 11;
const FORECAST_MIX: usize = 12;
const FORECAST_OUT: usize = 13;
/// The layers that are used as floats.
const FLOATS: [usize; 5] = [HIDDEN, LAST, OUT, SKIP, SCREEN];

/// White's pieces on squares: the gates hold a row for each as an arrival, then as a departure.
const SQUARE_GATES: usize = 6 * 64;
/// The layers that every position passes through learn at this share of the rate.
const DENSE_RATE: f32 = 0.2;

/// The widths of the board's embeddings, of a move's, and of the two small layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape([usize; 4]);

impl Shape {
    /// That of a new model, and of every file that does not state its own.
    pub const USUAL: Self = Self([384, 128, 64, 32]);

    pub fn new(widths: &[usize]) -> Result<Self> {
        let fits = |width: &usize| (32..=2048).contains(width) && width.is_multiple_of(32);
        match *widths {
            [] => Ok(Self::USUAL),
            [board, mv, hidden, last] if widths.iter().all(fits) && board.is_multiple_of(mv) => {
                Ok(Self([board, mv, hidden, last]))
            }
            _ => Err(Error::invalid(
                "intuition has four widths, each a multiple of 32 up to 2048, and the first a multiple of the second",
            )),
        }
    }

    pub fn of(weights: &impl Weights) -> Self {
        Self([BOARD, MOVE, HIDDEN, LAST].map(|layer| weights.rows(layer).width))
    }

    pub fn layers(self) -> [Layer; 14] {
        let Self([board, mv, hidden, last]) = self;
        let dense = |name, rows, width, initial| Layer { rate: DENSE_RATE, ..Layer::dense(name, rows, width, initial) };
        [
            Layer::embedding("Board", Scope::Board.chunks(), board),
            dense("Mix", board + 1, board, 0.03),
            dense("Context", board + 1, mv + hidden, 0.05),
            Layer::embedding("Gates", 2 * SQUARE_GATES, board),
            Layer::embedding("Move", Scope::Move.chunks(), mv),
            dense("Hidden", mv, hidden, 0.2),
            dense("Last", hidden + 1, last, 0.25),
            dense("Out", 1, last, 0.3),
            dense("Skip", 1, mv, 0.1),
            Layer::dense("Screen", 2, mv, 0.0),
            Layer::embedding("Conditions", Scope::Board.chunks() - first_condition(), forecast::UNITS),
            dense("Forecast", board + 1 + last, forecast::UNITS, 0.03),
            dense("ForecastMix", forecast::UNITS + 1, forecast::UNITS, 0.2),
            dense("ForecastOut", forecast::UNITS + 1, forecast::OUTPUTS, 0.05),
        ]
    }

    /// Where training from scratch starts.
    pub fn random(self, seed: u64) -> Parameters {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut weights = Parameters::random(&self.layers(), random);
        // Every position has chunks of these families, which is enough to wake the first ReLU.
        for row in Family::Stands.ids().chain(Family::Colour.ids()) {
            weights[BOARD].row_mut(row).fill_with(|| 0.05 * (2.0 * random.f32() - 1.0));
        }
        weights
    }

    /// Each section of a file: its name, its layer, and the rows that it holds.
    fn sections(self) -> impl Iterator<Item = (String, (usize, Range<usize>))> {
        let families = Family::ALL.iter().map(|&family| (format!("family/{}", family.name()), embeddings(family)));
        let conditions = Theme::Conditions.families().map(|family| {
            let rows = family.ids().start - first_condition()..family.ids().end - first_condition();
            (format!("forecast/{}", family.name()), (CONDITIONS, rows))
        });
        let layers =
            self.layers().into_iter().enumerate().filter(|(index, _)| ![BOARD, MOVE, CONDITIONS].contains(index));
        families
            .chain(conditions)
            .chain(layers.map(|(index, layer)| (format!("layer/{}", layer.name), (index, 0..layer.rows))))
    }
}

/// The conditions are the last of the board's chunks, from this one on.
const fn first_condition() -> usize {
    Family::Play.ids().start
}

/// A model's weights, to go on training from, with its two small layers widened if `widths` are given.
pub(super) fn expand(network: &Quantised, widths: &[usize], seed: u64) -> Result<Parameters> {
    let (mut weights, old) = (network.expand(), Shape::of(network));
    let shape = if widths.is_empty() { old } else { Shape::new(widths)? };
    if shape.0[..2] != old.0[..2] || shape.0[2] < old.0[2] || shape.0[3] < old.0[3] {
        return Err(Error::invalid(
            "a model that is learned on from keeps its first two widths, and the others can only grow",
        ));
    }
    let is_missing = |layer: usize| network.scales[layer].iter().all(|&scale| scale == 0.0);
    if shape == old && !is_missing(FORECAST) {
        return Ok(weights);
    }
    // New units get random inputs, and no say until they have learned something.
    let mut fresh = shape.random(seed);
    fresh[OUT].values_mut().fill(0.0);
    (old.0[2]..=shape.0[2]).for_each(|row| fresh[LAST].row_mut(row)[..old.0[3]].fill(0.0));
    for layer in [CONTEXT, HIDDEN, LAST, OUT, FORECAST, FORECAST_MIX, FORECAST_OUT] {
        let known = std::mem::replace(&mut weights[layer], std::mem::take(&mut fresh[layer]));
        for row in (0..known.row_count()).filter(|_| !is_missing(layer)) {
            let place = if layer == LAST && row == old.0[2] { shape.0[2] } else { row };
            weights[layer].row_mut(place)[..known.width()].copy_from_slice(known.row(row));
        }
    }
    Ok(weights)
}

/// The layer and the rows that a family has.
pub(super) fn embeddings(family: Family) -> (usize, Range<usize>) {
    (if family.scope() == Scope::Board { BOARD } else { MOVE }, family.ids())
}

pub(super) fn quantise(weights: &Parameters) -> Quantised {
    Quantised::of(&Shape::of(weights).layers(), weights).with_dense(&FLOATS)
}

/// How many chunks have weights.
pub(super) fn count_chunks(network: &Quantised) -> u64 {
    [BOARD, MOVE].into_iter().flat_map(|layer| &network.scales[layer]).filter(|&&scale| scale > 0.0).count() as u64
}

pub(super) fn to_sections(network: &Quantised) -> impl Iterator<Item = (String, Vec<u8>)> {
    let weights = Shape::of(network).sections().map(|(name, (layer, rows))| (name, network.write_rows(layer, rows)));
    [nn::shape_section(&Shape::of(network).layers())].into_iter().chain(weights)
}

/// Reads the sections with these names. A family that the file lacks is newer than the file, and stays silent.
pub(super) fn from_sections<'a>(file: &KnowledgeFile, names: impl Iterator<Item = &'a str>) -> Result<Quantised> {
    let usual = Shape::USUAL.layers();
    let widths = nn::stored_widths(file, [BOARD, MOVE, HIDDEN, LAST].map(|layer| usual[layer].name))?;
    let shape = widths.map_or(Ok(Shape::USUAL), |widths| Shape::new(&widths)).map_err(|error| file.newer(error))?;
    let (known, mut network) = (Vec::from_iter(shape.sections()), Quantised::zeros(&shape.layers()));
    for name in names.filter(|&name| name != nn::SHAPE_SECTION) {
        let unknown = || file.newer(format!("it has the section {}", excerpt(name)));
        let (layer, rows) = known.iter().find(|(known, _)| known == name).ok_or_else(unknown)?.1.clone();
        network
            .read_rows(layer, rows, file.section(name)?)
            .ok_or_else(|| file.damaged(format!("a row of {name} is malformed")))?;
    }
    Ok(network.with_dense(&FLOATS))
}
