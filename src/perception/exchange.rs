//! Static exchange evaluation (SEE): what a series of captures on one square wins.

use shakmaty::{Bitboard, Board, Color, Move, Role, Square};

/// A piece's worth in pawns.
#[inline(always)]
pub(crate) fn value(role: Role) -> i32 {
    [0, 1, 3, 3, 5, 9, 100][role as usize]
}

/// The pawns' worth that a move gains at once, by what it takes and what it promotes to.
#[inline(always)]
pub(crate) fn material_gain(mv: Move) -> i32 {
    mv.capture().map_or(0, value) + mv.promotion().map_or(0, |role| value(role) - 1)
}

/// What `side` wins, in pawns, by taking `victim` on `square`, if both sides take with their cheapest piece and
/// stop when that is better. The `tied` pieces stay out of it.
#[inline(always)]
pub(super) fn gain(board: &Board, square: Square, victim: Role, mut side: Color, tied: Bitboard) -> i32 {
    let mut occupied = board.occupied();
    let mut taken = [0; 32];
    let (mut captures, mut standing) = (0, victim);
    while captures < taken.len() {
        let attackers = super::attacks_to(board, square, side, occupied) & !tied;
        let Some(role) = cheapest(board, attackers) else { break };
        taken[captures] = value(standing);
        occupied ^= (attackers & board.by_role(role)).isolate_first();
        (captures, standing, side) = (captures + 1, role, !side);
    }
    taken[..captures].iter().rev().fold(0, |reply, won| (won - reply).max(0))
}

/// Where the cheapest piece stands with which `side` can take on `square`, if that loses no material.
#[inline(always)]
pub(crate) fn fair_capture(board: &Board, square: Square, side: Color) -> Option<Square> {
    let attackers = super::attacks_to(board, square, side, board.occupied());
    let role = cheapest(board, attackers)?;
    let from = (attackers & board.by_role(role)).first()?;
    let capture = Move::Normal { role, from, capture: board.role_at(square), to: square, promotion: None };
    see_at_least(board, side, capture, 0).then_some(from)
}

/// Whether a legal move by `mover` comes out of the exchange on its square at least this many pawns up.
#[inline(always)]
pub(crate) fn see_at_least(board: &Board, mover: Color, mv: Move, pawns: i32) -> bool {
    let Move::Normal { role, from, to, promotion, .. } = mv else { return pawns <= 0 };
    let (standing, won) = (promotion.unwrap_or(role), material_gain(mv));
    if won < pawns {
        return false;
    }
    // Each side in turn has lost unless it captures, and is safe if it can afford to lose the piece that does.
    let (mut occupied, mut side, mut at_stake) =
        (board.occupied().without(from), !mover, value(standing) - (won - pawns));
    while at_stake > 0 {
        let attackers = super::attacks_to(board, to, side, occupied);
        let Some(role) = cheapest(board, attackers) else { break };
        occupied ^= (attackers & board.by_role(role)).isolate_first();
        (side, at_stake) = (!side, value(role) - at_stake + 1);
    }
    side != mover
}

#[inline(always)]
fn cheapest(board: &Board, pieces: Bitboard) -> Option<Role> {
    if pieces.is_empty() {
        return None;
    }
    Role::ALL.into_iter().find(|&role| pieces.intersects(board.by_role(role)))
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

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;

    #[test]
    fn a_threshold_is_reached_exactly_if_the_whole_exchange_reaches_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..30 {
            let mut position = Chess::new();
            while let Some(chosen) = random.choice(position.legal_moves()).filter(|_| position.fullmoves().get() < 60) {
                for mv in position.legal_moves().into_iter().filter(|mv| !mv.is_castle() && !mv.is_en_passant()) {
                    let (after, role) = (position.clone().play(mv).unwrap(), mv.promotion().unwrap_or(mv.role()));
                    let won = material(after.board(), position.turn())
                        - material(position.board(), position.turn())
                        - gain(after.board(), mv.to(), role, after.turn(), Bitboard::EMPTY);
                    assert!(
                        (-9..9)
                            .all(|pawns| see_at_least(position.board(), position.turn(), mv, pawns) == (won >= pawns))
                    );
                }
                position.play_unchecked(chosen);
            }
        }
    }
}
