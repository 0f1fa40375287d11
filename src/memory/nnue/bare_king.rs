//! Mating a lone king. Such positions are all equally won, so no teacher's scores show the way.

use shakmaty::{Bitboard, Board, Color, Square};

use crate::perception::material;

/// Above any learned value, so that the stronger side likes to reach these endings.
const WON: i32 = 3000;

/// The worth to `mover`, if one side has only its king and the other can force mate with the pieces that it has.
#[inline]
pub(super) fn value(board: &Board, mover: Color) -> Option<i32> {
    let weak = Color::ALL.into_iter().find(|&color| !board.by_color(color).more_than_one())?;
    let bishops = [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES].map(|shade| board.bishops().intersects(shade));
    let (hunted, hunter) = (board.king_of(weak)?, board.king_of(!weak)?);
    let steps = |a: Square, b: Square| (a.file().distance(b.file()) + a.rank().distance(b.rank())) as i32;
    let to_nearest = |corners: Bitboard| corners.into_iter().map(|corner| steps(hunted, corner)).min().unwrap_or(0);
    let cornered = if board.rooks_and_queens().any() || bishops == [true; 2] {
        -30 * to_nearest(Bitboard::CORNERS)
    } else if board.bishops().any() && board.knights().any() {
        // Bishop and knight mate only in a corner of the bishop's colour.
        -60 * to_nearest(Bitboard::CORNERS & if bishops[0] { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES })
    } else {
        return None;
    };
    let value = WON + 100 * material(board, !weak) + cornered - 12 * steps(hunted, hunter);
    Some(if mover == weak { -value } else { value })
}
