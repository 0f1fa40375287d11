//! The weights as sections of a knowledge file: one for each family of chunks, and one for each other layer.
//!
//! A section is a list of rows, each its number (u32), its scale (f32) and a signed byte a weight.

use std::ops::Range;

use super::{Compact, Layer};
use crate::{Result, memory::intuition::chunks::Family, store::KnowledgeFile};

const ROW_HEADER_BYTES: usize = 8;

/// Each section's name, and the rows that it holds.
fn sections() -> impl Iterator<Item = (String, Layer, Range<usize>)> {
    let families =
        Family::ALL.iter().map(|family| (format!("family/{}", family.name()), Layer::of(family.scope()), family.ids()));
    let layers = Layer::ALL.into_iter().filter(|layer| !matches!(layer, Layer::Board | Layer::Move));
    families.chain(layers.map(|layer| (format!("layer/{layer:?}"), layer, 0..layer.shape().0)))
}

impl Compact {
    pub fn to_sections(&self) -> Vec<(String, Vec<u8>)> {
        let encode = |(name, layer, rows): (String, Layer, Range<usize>)| {
            let (table, scales, mut bytes) = (&self.bytes[layer as usize], &self.scales[layer as usize], Vec::new());
            for (number, row) in (0_u32..).zip(rows).filter(|&(_, row)| scales[row] > 0.0) {
                bytes.extend(number.to_le_bytes().into_iter().chain(scales[row].to_le_bytes()));
                bytes.extend_from_slice(bytemuck::cast_slice(table.row(row)));
            }
            (name, bytes)
        };
        sections().map(encode).collect()
    }

    /// A family that the file lacks is newer than the file, and stays silent.
    pub fn from_sections<'a>(file: &KnowledgeFile, mut names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let known = sections().collect::<Vec<_>>();
        let read = |compact: &mut Self, name: &str| {
            let unknown = || file.newer(format!("it has the section {}", crate::games::excerpt(name)));
            let (_, layer, rows) = known.iter().find(|(known, ..)| known == name).ok_or_else(unknown)?;
            let (table, scales) = (&mut compact.bytes[*layer as usize], &mut compact.scales[*layer as usize]);
            for record in file.section(name)?.chunks(ROW_HEADER_BYTES + table.width()) {
                let malformed = || file.damaged(format!("a row of {name} is malformed"));
                let (header, weights) = record.split_first_chunk::<ROW_HEADER_BYTES>().ok_or_else(malformed)?;
                let [number, scale] = bytemuck::cast::<_, [[u8; 4]; 2]>(*header);
                let (number, scale) = (u32::from_le_bytes(number) as usize, f32::from_le_bytes(scale));
                if number >= rows.len() || weights.len() != table.width() || !(0.0..100.0).contains(&scale) {
                    return Err(malformed());
                }
                table.row_mut(rows.start + number).copy_from_slice(bytemuck::cast_slice(weights));
                scales[rows.start + number] = scale;
            }
            Ok(())
        };
        Self::new(|compact| names.try_for_each(|name| read(compact, name)))
    }
}
