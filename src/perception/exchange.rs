//! What a series of captures on one square wins.

use shakmaty::{Bitboard, Board, Color, Role, Square};

/// A piece's worth in pawns.
#[inline(always)]
pub(crate) fn value(role: Role) -> i32 {
    [0, 1, 3, 3, 5, 9, 100][role as usize]
}

/// What `side` wins, in pawns, by taking `victim` on `square`, if both sides take with their cheapest piece and
/// stop when that is better. The `tied` pieces stay out of it.
#[inline]
pub(super) fn gain(board: &Board, square: Square, victim: Role, mut side: Color, tied: Bitboard) -> i32 {
    let mut taken = [0; 32];
    let (mut captures, mut standing, mut occupied) = (0, victim, board.occupied());
    while captures < taken.len() {
        let attackers = board.attacks_to(square, side, occupied) & occupied & !tied;
        let Some(role) = Role::ALL.into_iter().find(|&role| attackers.intersects(board.by_role(role))) else { break };
        taken[captures] = value(standing);
        occupied ^= (attackers & board.by_role(role)).isolate_first();
        (captures, standing, side) = (captures + 1, role, !side);
    }
    taken[..captures].iter().rev().fold(0, |reply, won| (won - reply).max(0))
}
