//! The weights as sections of a knowledge file: one for each family of chunks, and one for each other layer.
//!
//! A section is a list of rows, each its number (u32), its scale (f32) and a signed byte a weight.

use std::ops::Range;

use super::{Layer, Network};
use crate::{Result, memory::intuition::chunks::Family, store::KnowledgeFile};

const ROW_HEADER_BYTES: usize = 8;
/// A row with no weight above this changes no score, and is left out.
const NEGLIGIBLE: f32 = 1e-3;

/// Each section's name, and the rows that it holds.
fn sections() -> impl Iterator<Item = (String, Layer, Range<usize>)> {
    let families =
        Family::ALL.iter().map(|family| (format!("family/{}", family.name()), Layer::of(family.scope()), family.ids()));
    let layers = Layer::ALL.into_iter().filter(|layer| !matches!(layer, Layer::Board | Layer::Move));
    families.chain(layers.map(|layer| (format!("layer/{layer:?}"), layer, 0..layer.shape().0)))
}

/// The size of a row's step of one, if the row is worth keeping.
fn scale_of(row: &[f32]) -> Option<f32> {
    Some(row.iter().fold(0.0, |largest: f32, weight| largest.max(weight.abs())))
        .filter(|&largest| largest > NEGLIGIBLE)
        .map(|largest| largest / 127.0)
}

impl Network {
    pub fn to_sections(&self) -> Vec<(String, Vec<u8>)> {
        let encode = |(name, layer, rows): (String, Layer, Range<usize>)| {
            let mut bytes = Vec::new();
            for (number, row) in (0_u32..).zip(rows.map(|row| self[layer].row(row))) {
                let Some(scale) = scale_of(row) else { continue };
                bytes.extend(number.to_le_bytes().into_iter().chain(scale.to_le_bytes()));
                bytes.extend(row.iter().map(|weight| (weight / scale).round() as i8 as u8));
            }
            (name, bytes)
        };
        sections().map(encode).collect()
    }

    /// Rounds the weights as saving does, so that a model answers the same before and after.
    pub fn round(&mut self) {
        for table in &mut self.0 {
            let width = table.width();
            for row in table.values_mut().chunks_mut(width) {
                match scale_of(row) {
                    Some(scale) => row.iter_mut().for_each(|weight| *weight = (*weight / scale).round() * scale),
                    None => row.fill(0.0),
                }
            }
        }
    }

    /// A family that the file lacks is newer than the file, and stays silent.
    pub fn from_sections(file: &KnowledgeFile) -> Result<Self> {
        let (mut network, known) = (Self::zeros(), sections().collect::<Vec<_>>());
        for name in file.section_names() {
            let unknown = || file.newer(format!("it has the section {}", crate::games::excerpt(name)));
            let (_, layer, rows) = known.iter().find(|(known, ..)| known == name).ok_or_else(unknown)?;
            let table = &mut network[*layer];
            for record in file.section(name)?.chunks(ROW_HEADER_BYTES + table.width()) {
                let malformed = || file.damaged(format!("a row of {name} is malformed"));
                let (header, weights) = record.split_first_chunk::<ROW_HEADER_BYTES>().ok_or_else(malformed)?;
                let [number, scale] = bytemuck::cast::<_, [[u8; 4]; 2]>(*header);
                let (number, scale) = (u32::from_le_bytes(number) as usize, f32::from_le_bytes(scale));
                if number >= rows.len() || weights.len() != table.width() || !(0.0..100.0).contains(&scale) {
                    return Err(malformed());
                }
                for (weight, &byte) in table.row_mut(rows.start + number).iter_mut().zip(weights) {
                    *weight = f32::from(byte as i8) * scale;
                }
            }
        }
        Ok(network)
    }

    /// How many chunks have weights.
    pub fn chunks(&self) -> u64 {
        let learned =
            |layer: Layer| self[layer].values().chunks(self[layer].width()).filter_map(scale_of).count() as u64;
        learned(Layer::Board) + learned(Layer::Move)
    }

    /// Makes a family say nothing.
    pub fn silence(&mut self, family: Family) {
        family.ids().for_each(|row| self[Layer::of(family.scope())].row_mut(row).fill(0.0));
    }
}
