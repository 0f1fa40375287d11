//! Endings that a network misjudges, since being ahead in them wins nothing.

use shakmaty::{Bitboard, Board, Color, File, Square};

use crate::perception::purposes::force;

/// Rook's pawns with no bishop that guards their corner, against a bare king that has reached it.
#[inline]
pub(crate) fn is_fortress(board: &Board) -> bool {
    Color::ALL.into_iter().any(|strong| !board.by_color(!strong).more_than_one() && holds_the_corner(board, strong))
}

fn holds_the_corner(board: &Board, strong: Color) -> bool {
    let (pawns, bishops) = (board.by_piece(strong.pawn()), board.by_piece(strong.bishop()));
    let Some(file) =
        pawns.first().map(Square::file).filter(|&file| matches!(file, File::A | File::H) && pawns.is_subset(file))
    else {
        return false;
    };
    let corner = Square::from_coords(file, (!strong).backrank());
    let shade = if corner.is_light() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES };
    (board.by_color(strong) & !board.kings()) == pawns | bishops & !shade
        && board.king_of(!strong).is_some_and(|king| king.distance(corner) <= 1)
}

/// How many sixteenths of its lead the side that is ahead can count on.
#[inline]
pub(crate) fn winning_share(board: &Board, strong: Color) -> i32 {
    let (pawns, pieces) = (board.by_piece(strong.pawn()), board.by_color(strong) & !board.pawns() & !board.kings());
    if pawns.any() {
        // The defender's own pawns can spoil a fortress, by leaving moves where there would be a stalemate.
        return if board.rooks_and_queens().any() || !holds_the_corner(board, strong) {
            16
        } else {
            3 * i32::from(!is_fortress(board))
        };
    }
    let (ours, theirs, is_bare) =
        (force(board, strong), force(board, !strong), !board.by_color(!strong).more_than_one());
    match () {
        _ if ours <= 3 => 0,
        _ if ours == 6 && pieces.is_subset(board.knights()) => i32::from(!is_bare),
        _ if pieces.is_subset(board.bishops() & Bitboard::LIGHT_SQUARES)
            || pieces.is_subset(board.bishops() & Bitboard::DARK_SQUARES) =>
        {
            0
        }
        // Two bishops beat a knight, and a queen two minor pieces, but no other lead of a minor piece is enough.
        _ if ours - theirs <= 3
            && ours <= 10
            && !pieces.intersects(board.queens())
            && !(pieces & board.bishops()).more_than_one() =>
        {
            3
        }
        _ => 16,
    }
}
