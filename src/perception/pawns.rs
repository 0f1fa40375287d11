use shakmaty::{Bitboard, Board, ByColor, Color};

use super::attack_map::pawn_attacks;

/// One side's pawn structure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pawns {
    pub all: Bitboard,
    /// The files that hold one.
    pub files: Bitboard,
    /// The squares that they attack now or could by advancing.
    pub span: Bitboard,
    pub passed: Bitboard,
    pub isolated: Bitboard,
    /// Those with another in front of them.
    pub doubled: Bitboard,
}

/// The squares in front of these, to the far edge.
#[inline(always)]
fn ahead(color: Color, squares: Bitboard) -> Bitboard {
    let step = color.fold_wb(8, -8);
    let mut filled = squares.shift(step);
    for ranks in [1, 2, 4] {
        filled |= filled.shift(step * ranks);
    }
    filled
}

impl Pawns {
    #[inline(always)]
    pub fn of(board: &Board) -> ByColor<Self> {
        ByColor { white: Self::of_side(board, Color::White), black: Self::of_side(board, Color::Black) }
    }

    #[inline(always)]
    fn of_side(board: &Board, color: Color) -> Self {
        let (all, theirs) = (board.by_piece(color.pawn()), board.by_piece(color.other().pawn()));
        let [left, right] = pawn_attacks(color, all | ahead(color, all));
        let [their_left, their_right] = pawn_attacks(!color, theirs | ahead(!color, theirs));
        let (span, doubled) = (left | right, all & ahead(!color, all));
        Self {
            all,
            files: all | ahead(color, all) | ahead(!color, all),
            span,
            passed: all & !(ahead(!color, theirs) | their_left | their_right | doubled),
            isolated: all & !(span | ahead(!color, span)),
            doubled,
        }
    }
}
