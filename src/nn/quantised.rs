//! int8 weights, so that the rows in use stay in the processor's cache.

use std::ops::Range;

use super::{Layer, Matrix, Parameters, Rows, Weights};

/// A row with no weight above this changes no output, and is left out.
const NEGLIGIBLE: f32 = 1e-3;
const ROW_HEADER_BYTES: usize = 8;

/// Each weight is its byte times its row's scale.
#[derive(Clone)]
pub(crate) struct Quantised {
    bytes: Vec<Matrix<i8>>,
    /// 0 for a row that has no weights.
    pub scales: Vec<Vec<f32>>,
    /// The layers that matrix products use, as floats again.
    dense: Vec<Option<Matrix>>,
}

impl Quantised {
    pub fn zeros(layers: &[Layer]) -> Self {
        Self {
            bytes: layers.iter().map(|layer| Matrix::zeros(layer.rows, layer.width)).collect(),
            scales: layers.iter().map(|layer| vec![0.0; layer.rows]).collect(),
            dense: vec![None; layers.len()],
        }
    }

    pub fn of(layers: &[Layer], weights: &Parameters) -> Self {
        let mut this = Self::zeros(layers);
        for ((bytes, scales), weights) in this.bytes.iter_mut().zip(&mut this.scales).zip(&weights.0) {
            for (row, scale) in scales.iter_mut().enumerate() {
                let largest = weights.row(row).iter().fold(0.0, |largest: f32, weight| largest.max(weight.abs()));
                if largest > NEGLIGIBLE {
                    *scale = largest / 127.0;
                    let pairs = bytes.row_mut(row).iter_mut().zip(weights.row(row));
                    pairs.for_each(|(byte, weight)| *byte = (weight / *scale).round() as i8);
                }
            }
        }
        this
    }

    /// Makes these layers ready for [`Weights::dense`].
    pub fn with_dense(mut self, layers: &[usize]) -> Self {
        layers.iter().for_each(|&layer| self.dense[layer] = Some(self.expand_layer(layer)));
        self
    }

    /// The weights as floats, to go on training from.
    pub fn expand(&self) -> Parameters {
        Parameters((0..self.bytes.len()).map(|layer| self.expand_layer(layer)).collect())
    }

    fn expand_layer(&self, layer: usize) -> Matrix {
        let bytes = &self.bytes[layer];
        let mut floats = Matrix::zeros(bytes.row_count(), bytes.width());
        for (row, &scale) in self.scales[layer].iter().enumerate().filter(|&(_, &scale)| scale > 0.0) {
            floats
                .row_mut(row)
                .iter_mut()
                .zip(bytes.row(row))
                .for_each(|(float, &byte)| *float = f32::from(byte) * scale);
        }
        floats
    }

    /// Some rows as a section of a file: for each that has weights, its number (u32), its scale (f32) and its bytes.
    pub fn write_rows(&self, layer: usize, rows: Range<usize>) -> Vec<u8> {
        let (scales, mut section) = (&self.scales[layer], Vec::new());
        for (number, row) in (0_u32..).zip(rows).filter(|&(_, row)| scales[row] > 0.0) {
            section.extend(number.to_le_bytes().into_iter().chain(scales[row].to_le_bytes()));
            section.extend_from_slice(bytemuck::cast_slice(self.bytes[layer].row(row)));
        }
        section
    }

    /// The reverse, unless the section is malformed.
    pub fn read_rows(&mut self, layer: usize, rows: Range<usize>, section: &[u8]) -> Option<()> {
        let bytes = &mut self.bytes[layer];
        for record in section.chunks(ROW_HEADER_BYTES + bytes.width()) {
            let (header, weights) = record.split_first_chunk::<ROW_HEADER_BYTES>()?;
            let [number, scale] = bytemuck::cast::<_, [[u8; 4]; 2]>(*header);
            let (row, scale) = (rows.clone().nth(u32::from_le_bytes(number) as usize)?, f32::from_le_bytes(scale));
            if weights.len() != bytes.width() || !(0.0..100.0).contains(&scale) {
                return None;
            }
            bytes.row_mut(row).copy_from_slice(bytemuck::cast_slice(weights));
            self.scales[layer][row] = scale;
        }
        Some(())
    }
}

impl Weights for Quantised {
    type Number = i8;

    #[inline(always)]
    fn rows(&self, layer: usize) -> Rows<'_, i8> {
        Rows { values: self.bytes[layer].values(), scales: &self.scales[layer], width: self.bytes[layer].width() }
    }

    #[inline(always)]
    fn dense(&self, layer: usize) -> &Matrix {
        self.dense[layer].as_ref().expect("the layer was named to `with_dense`")
    }
}
