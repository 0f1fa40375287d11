use shakmaty::{Bitboard, Board, Color, Move, Square};

use super::Placed;

/// The board as the mover sees it: Black's positions are mirrored, so that the mover is always White.
/// Turning twice gives back the original.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View(pub Color);

impl View {
    #[inline]
    pub fn board(self, board: &Board) -> Board {
        if self.0.is_white() { board.clone() } else { board.clone().into_mirrored() }
    }

    #[inline]
    pub fn square(self, square: Square) -> Square {
        if self.0.is_white() { square } else { square.flip_vertical() }
    }

    #[inline]
    pub fn squares(self, squares: Bitboard) -> Bitboard {
        if self.0.is_white() { squares } else { squares.flip_vertical() }
    }

    #[inline]
    pub fn mv(self, mv: Move) -> Move {
        if self.0.is_white() { mv } else { mv.to_mirrored() }
    }

    pub fn placed(self, placed: Placed) -> Placed {
        let piece = placed.piece();
        Placed::new(piece.role.of(piece.color ^ self.0.is_black()), self.square(placed.square()))
    }
}
