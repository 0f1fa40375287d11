//! Static exchange evaluation (SEE): what a series of captures on one square wins.

use shakmaty::{Bitboard, Board, Color, Move, Role, Square};

/// A piece's worth in pawns.
#[inline(always)]
pub(crate) fn value(role: Role) -> i32 {
    [0, 1, 3, 3, 5, 9, 100][role as usize]
}

/// What `side` wins, in pawns, by taking `victim` on `square`, if both sides take with their cheapest piece and
/// stop when that is better. The `tied` pieces stay out of it.
#[inline]
pub(super) fn gain(board: &Board, square: Square, victim: Role, side: Color, tied: Bitboard) -> i32 {
    gain_among(board, board.occupied(), square, victim, side, tied)
}

#[inline(always)]
fn gain_among(
    board: &Board,
    mut occupied: Bitboard,
    square: Square,
    victim: Role,
    mut side: Color,
    tied: Bitboard,
) -> i32 {
    let mut taken = [0; 32];
    let (mut captures, mut standing) = (0, victim);
    while captures < taken.len() {
        let attackers = board.attacks_to(square, side, occupied) & occupied & !tied;
        let Some(role) = Role::ALL.into_iter().find(|&role| attackers.intersects(board.by_role(role))) else { break };
        taken[captures] = value(standing);
        occupied ^= (attackers & board.by_role(role)).isolate_first();
        (captures, standing, side) = (captures + 1, role, !side);
    }
    taken[..captures].iter().rev().fold(0, |reply, won| (won - reply).max(0))
}

/// Whether a legal move by `mover` comes out of the exchange on its square at least this many pawns up.
#[inline]
pub(crate) fn see_at_least(board: &Board, mover: Color, mv: Move, pawns: i32) -> bool {
    let Move::Normal { role, from, capture, to, promotion } = mv else { return pawns <= 0 };
    let standing = promotion.unwrap_or(role);
    let won = capture.map_or(0, value) + value(standing) - value(role);
    let lost = || gain_among(board, board.occupied().without(from), to, standing, !mover, Bitboard::EMPTY);
    won >= pawns && (won - value(standing) >= pawns || won - lost() >= pawns)
}

/// How many pawns' worth `side` is ahead.
#[inline(always)]
pub(crate) fn material(board: &Board, side: Color) -> i32 {
    let count = |role, color| (board.by_role(role) & board.by_color(color)).count() as i32;
    Role::ALL[..5].iter().map(|&role| value(role) * (count(role, side) - count(role, !side))).sum()
}

/// Whether a move changes the material: a capture or a promotion.
#[inline(always)]
pub(crate) fn is_noisy(mv: Move) -> bool {
    mv.is_capture() || mv.is_promotion()
}
