//! Chunks of where a move goes, what it takes, and the room it makes.

use shakmaty::{Bitboard, Color, Move, Role, Square, attacks};

use super::{
    Family::*,
    MoveContext, Sink, amount, kind,
    threats::{guarded, pressed},
};
use crate::perception::{Scene, reach, value};

const ENEMY_HALF: Bitboard = Bitboard(0xFFFF_FFFF_0000_0000);

/// The squares within two king steps of each square.
const SURROUNDINGS: [Bitboard; 64] = {
    let (mut table, mut index) = ([Bitboard::EMPTY; 64], 0_usize);
    while index < 64 * 64 {
        let (a, b) = (index / 64, index % 64);
        if a != b && (a / 8).abs_diff(b / 8) <= 2 && (a % 8).abs_diff(b % 8) <= 2 {
            table[a].0 |= 1 << b;
        }
        index += 1;
    }
    table
};

#[inline(always)]
fn offset(origin: Square, square: Square) -> (usize, i32) {
    (square.file().distance(origin.file()) as usize, square.rank() - origin.rank())
}

#[inline(always)]
pub(super) fn near_own_king(scene: &Scene, square: Square) -> [usize; 2] {
    let (files, ranks) = offset(scene.kings.white, square);
    [files.min(5), (ranks.clamp(-3, 3) + 3) as usize]
}

#[inline(always)]
pub(super) fn near_enemy_king(scene: &Scene, square: Square) -> [usize; 2] {
    let (files, ranks) = offset(scene.kings.black, square);
    [files.min(5), (ranks.min(2) + 7) as usize]
}

#[inline(always)]
pub(super) fn placement(scene: &Scene, mv: Move, from: Square, to: Square, sink: &mut impl Sink) {
    let (mover, path) = (kind(mv.role()), Bitboard::from(from).with(to));
    sink.see(Route, [mover, from.to_usize(), to.to_usize()], path);
    sink.see(Arrival, [mover, to.to_usize()], to);
    if let Some(side) = mv.castling_side() {
        sink.see(Castle, [usize::from(side.is_queen_side())], path.with(mv.to()));
    } else if let Some(promoted) = mv.promotion() {
        sink.see(Promotion, [kind(promoted)], path);
    }
    let [files, ranks] = near_own_king(scene, to);
    sink.see(NearOwnKing, [mover, files, ranks], Bitboard::from(to).with(scene.kings.white));
    let [files, ranks] = near_enemy_king(scene, to);
    sink.see(NearEnemyKing, [mover, files, ranks], Bitboard::from(to).with(scene.kings.black));
}

#[inline(always)]
pub(super) fn neighbours(&MoveContext { role, to, after, .. }: &MoveContext<'_>, sink: &mut impl Sink) {
    let mover = kind(role);
    let near = SURROUNDINGS[to.to_usize()] & after.board.pawns() | attacks::king_attacks(to) & after.board.occupied();
    for neighbour in near {
        let piece = kind(after.role(neighbour)) + 6 * usize::from(after.board.black().contains(neighbour));
        let (files, ranks) = offset(to, neighbour);
        sink.see(Neighbour, [mover, piece, (ranks + 2) as usize, files], Bitboard::from(to).with(neighbour));
    }
}

#[inline(always)]
pub(super) fn exchange(
    scene: &Scene,
    &MoveContext { mv, role, from, to, after, .. }: &MoveContext<'_>,
    sink: &mut impl Sink,
) {
    let (mover, path) = (kind(role), Bitboard::from(from).with(to));
    let (ours, theirs) = (&after.maps.white, &after.maps.black);
    let taken = mv.capture().map_or(0, value);
    let net = taken - after.loss(to);
    if let Some(victim) = mv.capture() {
        let prey = kind(victim);
        sink.see(Takes, [mover, prey, guarded(after, to)], path);
        sink.see(TakesOn, [prey, to.to_usize()], to);
        sink.see_if(net > 0, Wins, [amount(net), prey], path);
        sink.see_if(net == 0, Trades, [mover, prey], path);
        sink.see_if(mv.is_en_passant(), EnPassant, [], path);
        for square in scene.board.attacks_from(to) & after.board.occupied() {
            let (family, state) = if scene.board.white().contains(square) {
                (TakesAttacker, pressed(scene, square, Color::White))
            } else {
                (TakesDefender, pressed(scene, square, Color::Black))
            };
            sink.see(family, [prey, kind(scene.role(square)), state], Bitboard::from(to).with(square));
        }
    }
    let contest = after.board.attacks_to(to, Color::Black, after.board.occupied()).with(to);
    sink.see_if(net < 0, Loses, [mover, amount(-net), usize::from(taken > 0)], contest);
    let notable = theirs.once.contains(to) || !ours.once.contains(to);
    sink.see_if(notable, Lands, [mover, theirs.cheapest(to), ours.cheapest(to)], contest);
    sink.see_if(theirs.once.contains(to), Contested, [mover, theirs.number(to), ours.number(to)], contest);
    if theirs.once.contains(to) {
        overloads(after, to, sink);
    }
    let stakes = [taken, after.at_stake.white, after.at_stake.black].map(amount);
    let check = usize::from(ours.once.contains(after.kings.black));
    sink.see_if(stakes != [0; 3], Reckoning, [stakes[0], stakes[1], stakes[2], check], after.threatened.with(to));
    let in_check = scene.maps.black.once.contains(scene.kings.white);
    sink.see_if(in_check, AnswersCheck, [mover, usize::from(taken > 0)], path.with(scene.kings.white));
}

/// A lone attacker or defender of `square` that has other work to do.
#[inline(always)]
fn overloads(scene: &Scene, square: Square, sink: &mut impl Sink) {
    let board = &scene.board;
    for color in Color::ALL {
        let (guard, attack) = (scene.maps.get(color), scene.maps.get(!color));
        let dependants =
            board.by_color(color).without(square) & !board.kings() & attack.once & guard.once & !guard.twice;
        if dependants.is_empty() || guard.number(square) != 1 {
            continue;
        }
        let Some(busy) = board.attacks_to(square, color, board.occupied()).first() else { continue };
        let role = scene.role(busy);
        for dependant in reach(role.of(color), busy, board.occupied()) & dependants {
            let (other, squares) = (kind(scene.role(dependant)), Bitboard::from(square).with(busy).with(dependant));
            match color {
                Color::White => sink.see(Overloads, [kind(role), other], squares),
                Color::Black => {
                    sink.see(Deflects, [kind(role), other, usize::from(scene.loss(dependant) > 0)], squares)
                }
            }
        }
    }
}

/// A difference in squares as a field of a chunk.
#[inline(always)]
fn change(before: u32, after: u32) -> usize {
    const STEPS: [u8; 17] = [0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6, 7, 7, 7, 8];
    usize::from(STEPS[(after as i32 - before as i32 + 8).clamp(0, 16) as usize])
}

#[inline(always)]
pub(super) fn activity(
    scene: &Scene,
    &MoveContext { role, to, reach: [left, reached], after, .. }: &MoveContext<'_>,
    sink: &mut impl Sink,
) {
    let mover = kind(role);
    let room = reached & after.safe_squares(role, Color::White);
    sink.see_if(role != Role::Pawn, Reaches, [mover, room.count().min(14)], room.with(to));
    let forward = room & ENEMY_HALF;
    sink.see_if(role != Role::Pawn && forward.any(), Advances, [mover, forward.count().min(6)], forward.with(to));
    let freed = change(scene.maps.white.mobility, after.maps.white.mobility);
    sink.see_if(freed != 4, Frees, [mover, freed], to);
    let cramped = change(scene.maps.black.mobility, after.maps.black.mobility);
    sink.see_if(cramped != 4, Cramps, [mover, cramped], to);

    // Squares that change hands: the opponent's entry points, and those that pawns could advance to.
    let (empty, theirs) = (!after.board.occupied(), &after.maps.black);
    let (their_pushes, our_pushes) = (after.pawn_pushes(Color::Black), after.pawn_pushes(Color::White));
    let gained = reached & !left & empty;
    let given_up = left & !reached & empty;
    let unguarded = [gained & !scene.maps.white.once, given_up & !after.maps.white.once];
    for (direction, squares) in [gained, given_up].into_iter().enumerate() {
        let entries = unguarded[direction] & !ENEMY_HALF;
        let usable = [
            squares & their_pushes & (after.maps.white.by.pawn | !ENEMY_HALF),
            entries & theirs.by.knight,
            entries & theirs.by.bishop,
            entries & theirs.by.rook,
            entries & theirs.by.queen,
        ];
        for (user, usable) in usable.into_iter().enumerate() {
            sink.see_if(usable.any(), Restrains, [mover, direction, user], usable.with(to));
        }
        let backed = squares & our_pushes & theirs.once;
        let lever = usize::from(backed.intersects(theirs.by.pawn));
        sink.see_if(backed.any(), Backs, [mover, direction, lever], backed.with(to));
    }
}
