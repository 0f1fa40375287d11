//! The static evaluation: material, and an efficiently updatable neural network (NNUE) that corrects it.
//!
//! Each side's accumulator sums an embedding for each piece on its square, seen from its own end with its king on the left.
//! There is a set of embeddings for each of three king buckets.
//! The two go through a squared clipped ReLU (SCReLU) into one of eight output buckets, chosen by how many pieces are left.

mod bare_king;
mod evaluator;
mod training;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};
use shakmaty::{Color, Square};

pub(crate) use self::{evaluator::Evaluator, training::Sample};
use crate::{
    Error, Result,
    nn::{self, Layer, Matrix},
    perception::{Placed, Planes},
    store::{self, Header, KnowledgeFile, Method},
};

/// The width of a new network, and of a file that does not state its own.
const USUAL_WIDTH: usize = 512;
const UNSTATED_WIDTH: usize = 256;
/// A king is castled, at home in the centre, or out in the open.
const KING_BUCKETS: usize = 3;
/// The section of the weights, with a byte for each. This byte says that the weight follows in two more.
const SECTION: &str = "packed weights";
const ESCAPE: i8 = i8::MIN;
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
    let layers = [
        ("Pieces", KING_BUCKETS * Placed::COUNT, 0.05),
        ("Bias", 1, 0.0),
        ("Output", 2 * BUCKETS, 0.05),
        ("Offsets", 1, 0.0),
    ];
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
        let [width] = nn::stored_widths(file, [layers(USUAL_WIDTH)?[PIECES].name])?.unwrap_or([UNSTATED_WIDTH]);
        let mut weights =
            layers(width).map_err(|error| file.newer(error))?.map(|layer| Matrix::zeros(layer.rows, layer.width));
        let converted = file.section("weights").ok().map(|plain| with_king_buckets(plain, width));
        let mut stored = converted.as_deref().map_or_else(|| file.section(SECTION), Ok)?;
        for matrix in &mut weights {
            unpack(&mut stored, matrix.values_mut()).ok_or_else(|| file.damaged("its weights are too few"))?;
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
        let bytes = pack(self.weights.iter().flat_map(Matrix::values).copied());
        let shape = nn::shape_section(&layers(self.weights[PIECES].width())?);
        store::write(path.as_ref(), &self.header, &[shape, (SECTION.into(), bytes)])
    }
}

fn pack(numbers: impl Iterator<Item = i16>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for number in numbers {
        match i8::try_from(number).ok().filter(|&small| small != ESCAPE) {
            Some(small) => bytes.push(small as u8),
            None => bytes.extend([ESCAPE as u8].into_iter().chain(number.to_le_bytes())),
        }
    }
    bytes
}

fn unpack(stored: &mut &[u8], mut numbers: &mut [i16]) -> Option<()> {
    loop {
        let ahead = stored.get(..numbers.len())?;
        let run = memchr::memchr(ESCAPE as u8, ahead).unwrap_or(ahead.len());
        numbers
            .split_off_mut(..run)?
            .iter_mut()
            .zip(stored.split_off(..run)?)
            .for_each(|(number, &byte)| *number = (byte as i8).into());
        let Some(large) = numbers.split_off_first_mut() else { return Some(()) };
        *large = i16::from_le_bytes(stored.split_off(..3)?[1..].try_into().ok()?);
    }
}

/// The weights of the first release, which has 16 bits for each and the same embeddings wherever the king is.
fn with_king_buckets(plain: &[u8], width: usize) -> Vec<u8> {
    let numbers = plain.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
    pack(std::iter::repeat_n(numbers.clone().take(Placed::COUNT * width), KING_BUCKETS - 1).flatten().chain(numbers))
}

/// One side's way of looking at a board.
#[derive(Clone, Copy)]
struct Perspective {
    side: Color,
    /// What turns a square so that the side is at the bottom, with its king on the left.
    flip: usize,
    king_bucket: usize,
}

impl Perspective {
    const COUNT: usize = 4 * KING_BUCKETS;

    #[inline(always)]
    fn of(planes: Planes, side: Color) -> Self {
        let king = planes.king(side).0.trailing_zeros() as usize;
        let flip = side.fold_wb(0, 56) ^ if king % 8 >= 4 { 7 } else { 0 };
        Self { side, flip, king_bucket: if king ^ flip >= 16 { 2 } else { usize::from((king ^ flip) % 8 == 3) } }
    }

    #[inline(always)]
    fn index(self) -> usize {
        4 * self.king_bucket + 2 * self.side as usize + self.flip % 2
    }

    #[inline(always)]
    fn row(self, planes: Planes, square: Square) -> usize {
        Placed::COUNT * self.king_bucket + 64 * planes.kind(square, self.side) + (square as usize ^ self.flip)
    }
}

#[inline(always)]
fn bucket_of(planes: Planes) -> usize {
    ((planes.occupied().count() - 1) / 4).min(BUCKETS - 1)
}
