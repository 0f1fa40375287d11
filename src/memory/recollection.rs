use shakmaty::{Bitboard, Board, Square};

use crate::perception::Chunk;

/// What a memory gives back of a board that it was shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Recollection {
    /// What it was shown.
    pub shown: Board,
    /// What it gives back.
    pub recalled: Board,
    /// The chunks that this is put together from.
    pub chunks: Vec<Chunk>,
    /// Where its eye rested, in order, if it has one.
    pub fixations: Vec<Square>,
}

impl Recollection {
    /// The squares on which the right piece is recalled.
    pub fn correct(&self) -> Bitboard {
        self.shown
            .iter()
            .filter(|&(square, piece)| self.recalled.piece_at(square) == Some(piece))
            .map(|(square, _)| square)
            .collect()
    }

    /// The squares whose piece is not recalled.
    pub fn missed(&self) -> Bitboard {
        self.shown.occupied() & !self.correct()
    }

    /// The squares on which a piece is recalled that was not there.
    pub fn wrong(&self) -> Bitboard {
        self.recalled.occupied() & !self.correct()
    }
}
