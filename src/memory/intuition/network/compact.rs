//! A finished model's weights, at a byte each, so that the rows in use stay in the processor's cache.

use super::{Layer, Network, Table, Weights};
use crate::memory::intuition::chunks::Family;

/// A row with no weight above this changes no score, and is left out.
const NEGLIGIBLE: f32 = 1e-3;

/// Each weight is its byte times its row's scale.
#[derive(Clone)]
pub struct Compact {
    pub(super) bytes: [Table<i8>; Layer::ALL.len()],
    /// 0 for a row that has no weights.
    pub(super) scales: [Vec<f32>; Layer::ALL.len()],
    /// The narrow layers again, multiplied out.
    narrow: [Table; Layer::NARROW.len()],
}

impl Compact {
    /// `fill` is given every layer's bytes and scales, all zero.
    pub(super) fn new<E>(fill: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<Self, E> {
        let mut this = Self {
            bytes: Layer::ALL.map(Layer::zeros),
            scales: Layer::ALL.map(|layer| vec![0.0; layer.shape().0]),
            narrow: Layer::NARROW.map(Layer::zeros),
        };
        fill(&mut this)?;
        this.narrow = Layer::NARROW.map(|layer| this.expand_layer(layer));
        Ok(this)
    }

    pub fn of(network: &Network) -> Self {
        let Ok(compact) = Self::new(|compact| {
            for layer in Layer::ALL {
                for (row, scale) in compact.scales[layer as usize].iter_mut().enumerate() {
                    let weights = network[layer].row(row);
                    let largest = weights.iter().fold(0.0, |largest: f32, weight| largest.max(weight.abs()));
                    if largest > NEGLIGIBLE {
                        *scale = largest / 127.0;
                        let bytes = compact.bytes[layer as usize].row_mut(row).iter_mut();
                        bytes.zip(weights).for_each(|(byte, weight)| *byte = (weight / *scale).round() as i8);
                    }
                }
            }
            Ok::<(), std::convert::Infallible>(())
        });
        compact
    }

    /// The weights at full size, to go on learning from.
    pub fn expand(&self) -> Network {
        Network(Layer::ALL.map(|layer| self.expand_layer(layer)))
    }

    fn expand_layer(&self, layer: Layer) -> Table {
        let mut table = layer.zeros();
        for (row, &scale) in self.scales[layer as usize].iter().enumerate().filter(|&(_, &scale)| scale > 0.0) {
            let weights = table.row_mut(row).iter_mut().zip(self.bytes[layer as usize].row(row));
            weights.for_each(|(weight, &byte)| *weight = f32::from(byte) * scale);
        }
        table
    }

    /// How many chunks have weights.
    pub fn chunks(&self) -> u64 {
        let scales = [Layer::Board, Layer::Move].into_iter().flat_map(|layer| &self.scales[layer as usize]);
        scales.filter(|&&scale| scale > 0.0).count() as u64
    }

    /// Makes a family say nothing.
    pub fn silence(&mut self, family: Family) {
        self.scales[Layer::of(family.scope()) as usize][family.ids()].fill(0.0);
    }
}

impl Weights for Compact {
    type Number = i8;

    #[inline(always)]
    fn wide<'a, const N: usize>(&'a self, layer: Layer) -> impl Fn(usize) -> (&'a [i8; N], f32) + Copy {
        let rows = self.bytes[layer as usize].rows();
        let scales = &self.scales[layer as usize][..rows.len()];
        #[inline(always)]
        move |row| (&rows[row], scales[row])
    }

    #[inline(always)]
    fn narrow(&self, layer: Layer) -> &Table {
        &self.narrow[layer as usize - Layer::NARROW[0] as usize]
    }
}
