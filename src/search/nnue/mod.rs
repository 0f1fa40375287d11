//! The static evaluation: material, and an efficiently updatable neural network (NNUE) that corrects it.
//!
//! Each side's accumulator sums an embedding for each piece on its square, seen from its own end with its king on the left.
//! The two go through a squared clipped ReLU (SCReLU) into one of eight output buckets, chosen by how many pieces are left.

mod bare_king;
mod evaluator;
mod training;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Color, Square};

pub(crate) use self::{evaluator::Evaluator, training::Sample};
use crate::{
    Error, Result,
    nn::{self, Layer, Matrix},
    perception::{Placed, Planes},
    store::{self, Header, KnowledgeFile, Method},
};

/// The width of a new network, and of every file that does not state its own.
const USUAL_WIDTH: usize = 256;
const BUCKETS: usize = 8;
/// What stands for 1 in the embeddings, and in the output weights.
const UNITS: [i32; 2] = [255, 64];
/// The centipawns that an output of 1 stands for.
const SCALE: i32 = 200;
/// The centipawns that a pawn of material is worth before the network has its say.
const PAWN: i32 = 80;

// The places of the layers.
const PIECES: usize = 0;
const BIAS: usize = 1;
/// For each bucket, a row for the mover's accumulator and one for the other side's.
const OUTPUT: usize = 2;
/// One row, which starts with each bucket's offset.
const OFFSETS: usize = 3;

fn layers(width: usize) -> Result<[Layer; 4]> {
    if !(64..=4096).contains(&width) || !width.is_multiple_of(64) {
        return Err(Error::invalid("an evaluation has one width, a multiple of 64 up to 4096"));
    }
    let layers =
        [("Pieces", Placed::COUNT, 0.05), ("Bias", 1, 0.0), ("Output", 2 * BUCKETS, 0.05), ("Offsets", 1, 0.0)];
    Ok(layers.map(|(name, rows, initial)| Layer::dense(name, rows, width, initial)))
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
    weights: Arc<[Matrix<i16>; 4]>,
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
        let [width] = nn::stored_widths(file, [layers(USUAL_WIDTH)?[PIECES].name])?.unwrap_or([USUAL_WIDTH]);
        let mut weights =
            layers(width).map_err(|error| file.newer(error))?.map(|layer| Matrix::zeros(layer.rows, layer.width));
        let mut stored = file.section("weights")?;
        for matrix in &mut weights {
            let bytes = stored
                .split_off(..size_of_val(matrix.values()))
                .ok_or_else(|| file.damaged("its weights are too few"))?;
            matrix
                .values_mut()
                .iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(number, &bytes)| *number = i16::from_le_bytes(bytes));
        }
        if !stored.is_empty() {
            return Err(file.newer("an evaluation of another shape"));
        }
        Ok(Self { weights: weights.into(), header: file.header().clone() })
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = self.weights.iter().flat_map(Matrix::values).flat_map(|number| number.to_le_bytes()).collect();
        let shape = nn::shape_section(&layers(self.weights[PIECES].width())?);
        store::write(path.as_ref(), &self.header, &[shape, ("weights".into(), bytes)])
    }
}

/// One side's way of looking at a board.
#[derive(Clone, Copy)]
struct Perspective {
    side: Color,
    /// Whether its king is on the right half, so that files are mirrored.
    mirrored: bool,
}

impl Perspective {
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
fn bucket_of(planes: Planes) -> usize {
    ((planes.occupied().count() - 1) / 4).min(BUCKETS - 1)
}
