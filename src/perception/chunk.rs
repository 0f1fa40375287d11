use std::{fmt, str::FromStr};

use shakmaty::{Bitboard, Board, Color, Move, Piece, Role, Square};

use crate::{Error, games::excerpt};

/// What players call each kind of piece, from pawn to king.
pub(crate) const ROLE_NAMES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

/// A piece on a square, written as the thesis writes it: `Nf3`, or `qd8` for Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placed(u16);

impl Placed {
    /// How many there are. [`Placed::index`] is below this.
    pub const COUNT: usize = 12 * 64;

    /// This piece on this square.
    #[inline]
    pub fn new(piece: Piece, square: Square) -> Self {
        Self((piece.color.fold_wb(0, 6) + piece.role as u16 - 1) * 64 + square as u16)
    }

    /// The piece that a move lifts, as White's.
    #[inline]
    pub(crate) fn departure(mv: Move) -> Self {
        Self::new(mv.role().of(Color::White), mv.from().unwrap_or(mv.to()))
    }

    /// The piece that a move by White puts down. Castling is the king's arrival, and promotion the new piece's.
    #[inline]
    pub(crate) fn arrival(mv: Move) -> Self {
        let square = mv.castling_side().map_or(mv.to(), |side| side.king_to(Color::White));
        Self::new(mv.promotion().unwrap_or(mv.role()).of(Color::White), square)
    }

    /// The piece that `mover` moves, on the square that the move names. For castling that is the rook's.
    #[inline(always)]
    pub(crate) fn moved(mover: Color, mv: Move) -> Self {
        Self::new(mv.role().of(mover), mv.to())
    }

    /// A dense number: White's pawn, knight, bishop, rook, queen and king, then Black's, each from a1 to h8.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    #[inline]
    pub(crate) fn from_index(index: usize) -> Self {
        debug_assert!(index < Self::COUNT);
        Self(index as u16)
    }

    /// The piece.
    #[inline]
    pub fn piece(self) -> Piece {
        Role::ALL[self.index() / 64 % 6].of(Color::from_white(self.index() < Self::COUNT / 2))
    }

    /// The square.
    #[inline]
    pub fn square(self) -> Square {
        Square::new(u32::from(self.0 % 64))
    }

    /// Every piece of a board, in the order of [`Placed::index`].
    pub fn all_on(board: &Board) -> impl Iterator<Item = Self> {
        let pieces = Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color)));
        pieces.flat_map(|piece| board.by_piece(piece).into_iter().map(move |square| Self::new(piece, square)))
    }
}

impl fmt::Display for Placed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.piece().char(), self.square())
    }
}

impl FromStr for Placed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut letters = text.chars();
        let piece = letters.next().and_then(Piece::from_char);
        let placed = piece.zip(letters.as_str().to_ascii_lowercase().parse().ok());
        let malformed = || Error::Invalid(format!("{} is not a piece on a square, such as Nf3 or qd8", excerpt(text)));
        placed.map(|(piece, square)| Self::new(piece, square)).ok_or_else(malformed)
    }
}

/// A set of pieces on squares.
///
/// ```
/// let chunk: degroot::perception::Chunk = "qd8 Pd4 Nf3".parse()?;
/// assert_eq!(chunk.to_string(), "<Nf3, Pd4, qd8>");
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chunk(Vec<Placed>);

impl Chunk {
    /// Its pieces, in the order they are written.
    pub fn pieces(&self) -> &[Placed] {
        &self.0
    }

    /// The squares it covers.
    pub fn squares(&self) -> Bitboard {
        self.0.iter().map(|placed| placed.square()).collect()
    }

    /// A board with only these pieces.
    pub fn board(&self) -> Board {
        self.0.iter().map(|placed| (placed.square(), placed.piece())).collect()
    }

    /// Its pieces as a phrase: "Bd3, Nf3 and pe6".
    pub fn phrase(&self) -> String {
        let names: Vec<String> = self.0.iter().map(Placed::to_string).collect();
        match names.split_last() {
            Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
            _ => names.concat(),
        }
    }
}

impl FromIterator<Placed> for Chunk {
    fn from_iter<I: IntoIterator<Item = Placed>>(pieces: I) -> Self {
        let mut pieces: Vec<Placed> = pieces.into_iter().collect();
        pieces.sort_by_key(|placed| (placed.piece().char(), placed.square().file(), placed.square()));
        pieces.dedup();
        Self(pieces)
    }
}

impl fmt::Display for Chunk {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "<{}>", self.0.iter().map(Placed::to_string).collect::<Vec<_>>().join(", "))
    }
}

impl FromStr for Chunk {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.split(['<', '>', ',', ' ']).filter(|word| !word.is_empty()).map(str::parse).collect()
    }
}
