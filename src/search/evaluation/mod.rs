//! What a position is worth without looking ahead: material, and a small network that corrects it.
//!
//! Each side sums a row of weights for each piece on its square, seen from its own end with its king on the left. The
//! two sums are clipped, squared and weighed, by weights that depend on how many pieces are left.

mod bare_king;
mod evaluator;
mod training;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Color, Square};

pub(crate) use self::{evaluator::Evaluator, training::Sample};
use crate::{
    Result,
    perception::{Placed, Planes},
    store::{self, Header, KnowledgeFile, Method},
};

const WIDTH: usize = 256;
const PHASES: usize = 8;
/// What stands for 1 in the rows, and in the output weights.
const UNITS: [i32; 2] = [255, 64];
/// The centipawns that an output of 1 stands for.
const SCALE: i32 = 200;
/// The centipawns that a pawn of material is worth before the network has its say.
const PAWN: i32 = 80;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Row([i16; WIDTH]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Weights {
    pieces: [Row; Placed::COUNT],
    bias: Row,
    /// For the mover's sum, and for the other side's.
    output: [[Row; 2]; PHASES],
    /// In centipawns, for each phase. The rest is padding.
    offsets: Row,
}

impl Weights {
    fn all(&self) -> &[i16] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    fn all_mut(&mut self) -> &mut [i16] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

/// How an evaluation was learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Details {
    /// The engine whose scores it learned.
    pub teacher: String,
    pub depth: u32,
    pub positions: u64,
    pub epochs: u32,
    /// The root mean square error in expected score on held-out positions, and that of material alone.
    pub error: f64,
    pub error_of_material: f64,
}

/// A learned evaluation. Clones share their weights.
#[derive(Clone)]
pub struct Evaluation {
    weights: Arc<Weights>,
    header: Header,
}

impl Evaluation {
    /// The evaluation that ships in the program.
    pub fn built_in() -> &'static Self {
        static EVALUATION: OnceLock<Evaluation> = OnceLock::new();
        let bytes = &include_bytes!("../../../assets/evaluation.degroot")[..];
        let load = || Self::load(&KnowledgeFile::from_bytes("built-in evaluation", bytes)?);
        EVALUATION.get_or_init(|| load().expect("the built-in evaluation is tested"))
    }

    /// Reads an evaluation from a knowledge file.
    ///
    /// # Errors
    ///
    /// If the file is of another method, or is damaged.
    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        file.details::<Details>(Method::Evaluation)?;
        let (bytes, mut weights) = (file.section("weights")?, bytemuck::zeroed_box::<Weights>());
        if bytes.len() != size_of::<Weights>() {
            return Err(file.newer("an evaluation of another shape"));
        }
        weights
            .all_mut()
            .iter_mut()
            .zip(bytes.as_chunks().0)
            .for_each(|(number, &bytes)| *number = i16::from_le_bytes(bytes));
        Ok(Self { weights: weights.into(), header: file.header().clone() })
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes: Vec<u8> = self.weights.all().iter().flat_map(|number| number.to_le_bytes()).collect();
        store::write(path.as_ref(), &self.header, &[("weights".into(), bytes)])
    }
}

/// One side's way of looking at a board.
#[derive(Clone, Copy)]
struct Outlook {
    side: Color,
    /// Whether its king is on the right half, so that files are mirrored.
    mirrored: bool,
}

impl Outlook {
    #[inline(always)]
    fn of(planes: Planes, side: Color) -> Self {
        Self { side, mirrored: planes.king(side).intersects(Bitboard(0xF0F0_F0F0_F0F0_F0F0)) }
    }

    #[inline(always)]
    fn row(self, planes: Planes, square: Square) -> usize {
        64 * planes.kind(square, self.side)
            + (square as usize ^ self.side.fold_wb(0, 56) ^ (7 * usize::from(self.mirrored)))
    }
}

#[inline(always)]
fn phase(planes: Planes) -> usize {
    ((planes.occupied().count() - 1) / 4).min(PHASES - 1)
}
