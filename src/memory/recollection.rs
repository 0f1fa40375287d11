use shakmaty::{Bitboard, Board, Square};

use crate::perception::Chunk;

/// What a memory gives back of a board that it was shown.
///
/// ```
/// # use degroot::{games::{self, Reader, Source}, memory::*, shakmaty::Position};
/// # let (folder, sources) = (tempfile::tempdir()?, [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0" }]);
/// # let (reader, path) = (Reader::new(&sources, &()), folder.path().join("knowledge"));
/// # let (memory, _) = Recipe::Chrest(100, 0).learn(&reader, None, &path)?;
/// let board = games::parse_position("e4 e5")?.end().board().clone();
/// let recalled = memory.recall(&board, Showing::default())?;
/// assert_eq!(recalled.correct().count() + recalled.missed().count(), 32);
/// # Ok::<(), degroot::Error>(())
/// ```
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
