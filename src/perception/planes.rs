use shakmaty::{Bitboard, Board, Color, Role, Square};

use super::Placed;

/// A board as four sets of squares, from which a square's piece is read without a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Planes(pub [u64; 4]);

impl Planes {
    /// The first three hold the bits of each piece's role, from 1 to 6, and the last Black's pieces.
    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        Self([
            (board.pawns() | board.bishops() | board.queens()).0,
            (board.knights() | board.bishops() | board.kings()).0,
            (board.rooks() | board.queens() | board.kings()).0,
            board.black().0,
        ])
    }

    #[inline(always)]
    pub fn occupied(self) -> Bitboard {
        Bitboard(self.0[0] | self.0[1] | self.0[2])
    }

    #[inline(always)]
    pub fn pieces(self) -> impl Iterator<Item = Placed> {
        let placed = move |square: Square| Placed::from_index(64 * self.kind(square, Color::White) + square.to_usize());
        self.occupied().into_iter().map(placed)
    }

    pub fn board(self) -> Board {
        self.pieces().map(|placed| (placed.square(), placed.piece())).collect()
    }

    /// The squares on which two boards differ.
    #[inline(always)]
    pub fn changes(self, other: Self) -> Bitboard {
        Bitboard((0..4).fold(0, |changed, plane| changed | self.0[plane] ^ other.0[plane]))
    }

    #[inline(always)]
    pub fn king(self, color: Color) -> Bitboard {
        Bitboard(self.0[1] & self.0[2] & color.fold_wb(!self.0[3], self.0[3]))
    }

    #[inline(always)]
    pub fn role_at(self, square: Square) -> Option<Role> {
        let bit = |plane: usize| (self.0[plane] >> square as u32 & 1) as usize;
        Role::ALL.get((bit(0) + 2 * bit(1) + 4 * bit(2)).wrapping_sub(1)).copied()
    }

    /// The piece on an occupied square: 0 to 5 for `side`'s pawn to king, and 6 to 11 for the other side's.
    #[inline(always)]
    pub fn kind(self, square: Square, side: Color) -> usize {
        let bit = |plane: usize| (self.0[plane] >> square as u32 & 1) as usize;
        bit(0) + 2 * bit(1) + 4 * bit(2) - 1 + 6 * (bit(3) ^ usize::from(side.is_black()))
    }
}
