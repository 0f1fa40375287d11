//! A network's shape, and a number for each of its weights.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{Matrix, Rows, vector::Number};
use crate::{Result, store::KnowledgeFile};

/// The section of a knowledge file that lists its network's layers. Files of the first release have none.
pub(crate) const SHAPE_SECTION: &str = "shape";
const MAX_WIDTH: usize = 4096;

/// A matrix of weights, and how it is trained.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    /// Its name in files.
    pub name: &'static str,
    pub rows: usize,
    pub width: usize,
    /// Whether an example uses few of its rows, as of an embedding. Only those are then updated.
    pub is_sparse: bool,
    /// Its weights start between this and its negative.
    pub initial: f32,
    /// The share of the learning rate that it gets.
    pub rate: f32,
    /// L2 regularisation, as a number of examples that say that a weight is 0.
    pub l2: f32,
}

impl Layer {
    pub const fn dense(name: &'static str, rows: usize, width: usize, initial: f32) -> Self {
        Self { name, rows, width, is_sparse: false, initial, rate: 1.0, l2: 0.0 }
    }

    /// One whose rows start at zero, so that a feature that is never seen says nothing.
    pub const fn embedding(name: &'static str, rows: usize, width: usize) -> Self {
        Self { is_sparse: true, ..Self::dense(name, rows, width, 0.0) }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredLayer {
    name: String,
    rows: usize,
    width: usize,
}

pub(crate) fn shape_section(layers: &[Layer]) -> (String, Vec<u8>) {
    let stored = layers.iter().map(|&Layer { name, rows, width, .. }| StoredLayer { name: name.into(), rows, width });
    (SHAPE_SECTION.into(), serde_json::to_vec(&Vec::from_iter(stored)).expect("a shape is plain data"))
}

/// The widths that a file gives these layers, unless it is of the first release.
pub(crate) fn stored_widths<const N: usize>(file: &KnowledgeFile, names: [&str; N]) -> Result<Option<[usize; N]>> {
    if !file.section_names().any(|name| name == SHAPE_SECTION) {
        return Ok(None);
    }
    let stored: Vec<StoredLayer> =
        serde_json::from_slice(file.section(SHAPE_SECTION)?).map_err(|error| file.newer(error))?;
    let widths = names.map(|name| stored.iter().find(|layer| layer.name == name).map_or(0, |layer| layer.width));
    let is_known = widths.iter().all(|width| (1..=MAX_WIDTH).contains(width));
    if is_known { Ok(Some(widths)) } else { Err(file.newer("a network of another shape")) }
}

/// What a forward pass reads: the weights that are being trained, or a finished model's.
pub(crate) trait Weights {
    type Number: Number;

    fn rows(&self, layer: usize) -> Rows<'_, Self::Number>;

    /// A layer as floats, for a matrix product.
    fn dense(&self, layer: usize) -> &Matrix;
}

/// A matrix for each layer: the weights themselves, their gradients, or an optimiser's moments.
#[derive(Clone)]
pub(crate) struct Parameters(pub Vec<Matrix>);

impl Parameters {
    pub fn zeros(layers: &[Layer]) -> Self {
        Self(layers.iter().map(|layer| Matrix::zeros(layer.rows, layer.width)).collect())
    }

    /// Where training from scratch starts.
    pub fn random(layers: &[Layer], random: &mut fastrand::Rng) -> Self {
        let mut weights = Self::zeros(layers);
        for (matrix, layer) in weights.0.iter_mut().zip(layers).filter(|(_, layer)| layer.initial > 0.0) {
            matrix.values_mut().fill_with(|| layer.initial * (2.0 * random.f32() - 1.0));
        }
        weights
    }
}

impl Weights for Parameters {
    type Number = f32;

    #[inline(always)]
    fn rows(&self, layer: usize) -> Rows<'_, f32> {
        Rows { values: self[layer].values(), scales: &[], width: self[layer].width() }
    }

    #[inline(always)]
    fn dense(&self, layer: usize) -> &Matrix {
        &self[layer]
    }
}

impl Index<usize> for Parameters {
    type Output = Matrix;

    #[inline(always)]
    fn index(&self, layer: usize) -> &Matrix {
        &self.0[layer]
    }
}

impl IndexMut<usize> for Parameters {
    #[inline(always)]
    fn index_mut(&mut self, layer: usize) -> &mut Matrix {
        &mut self.0[layer]
    }
}

/// The gradient of the loss, summed over some examples.
pub(crate) struct Gradient {
    pub(super) sums: Parameters,
    /// Which rows hold anything.
    pub(super) touched: Vec<Vec<bool>>,
}

impl Gradient {
    pub fn new(layers: &[Layer]) -> Self {
        Self { sums: Parameters::zeros(layers), touched: layers.iter().map(|layer| vec![false; layer.rows]).collect() }
    }

    #[inline(always)]
    pub fn row(&mut self, layer: usize, row: usize) -> &mut [f32] {
        self.touched[layer][row] = true;
        self.sums[layer].row_mut(row)
    }
}
