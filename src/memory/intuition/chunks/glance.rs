//! The few chunks that every move gets, which need no board after it. They decide which moves are looked at closely.

use shakmaty::{Bitboard, Move, Role, Square, attacks};

use super::{Family::*, Sight, Sink, kind, moves::placement};
use crate::perception::{Placed, reach};

#[inline(always)]
pub(super) fn recognise(sight: &Sight, mv: Move, from: Square, arrival: Placed, sink: &mut impl Sink) {
    let (scene, to, role) = (&sight.scene, arrival.square(), mv.role());
    let (board, ours, theirs) = (&scene.board, &scene.maps.white, &scene.maps.black);
    let (mover, path) = (kind(role), Bitboard::from(from).with(to));
    placement(scene, mv, from, to, sink);

    let reached = reach(arrival.piece(), to, board.occupied().without(from));
    // A piece attacks the square that it goes to, unless it is a pawn that steps forward.
    let defended = if role == Role::Pawn && !mv.is_capture() { ours.once } else { ours.twice };
    let peril = match theirs.by_less_than(role).contains(to) {
        true => 3,
        false => usize::from(theirs.once.contains(to)) * (2 - usize::from(defended.contains(to))),
    };
    let uncovers = theirs.king_blockers.contains(from) && !attacks::aligned(from, to, scene.kings.black);
    let retakes = usize::from(sight.history.plies.first().is_some_and(|last| last.to == to));
    let occasion = if reached.contains(scene.kings.black) || uncovers { 2 } else { retakes };
    sink.see(Ventures, [mover, mv.capture().map_or(6, kind), peril, occasion], path);

    let greater = match role {
        Role::Pawn => !board.pawns(),
        Role::Knight | Role::Bishop => board.rooks_and_queens(),
        Role::Rook => board.queens(),
        Role::Queen | Role::King => Bitboard::EMPTY,
    };
    let (targets, endangered) = (reached & board.black(), scene.threatened & board.white());
    let aim = [targets, targets & !theirs.once, targets & greater].map(|squares| usize::from(squares.any()));
    let danger = match endangered.contains(from) {
        true => 1,
        false => 2 * usize::from(endangered.any()) + usize::from(endangered.intersects(!board.pawns())),
    };
    let helps = usize::from(reached.intersects(endangered.without(from)));
    sink.see(Aims, [mover, (aim[0] + aim[1]).max(3 * aim[2]), helps, peril / 2, danger], targets.with(to));
}
