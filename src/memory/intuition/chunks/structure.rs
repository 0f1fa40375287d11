//! Chunks of pawn structure: files, outposts, passed pawns.

use shakmaty::{Bitboard, ByColor, Color, Role, Square, attacks};

use super::{Family::*, MoveContext, Sight, Sink, kind};
use crate::perception::{Pawns, Scene};

const OUTPOST_RANKS: Bitboard = Bitboard(0x0000_FFFF_FF00_0000);

/// Which pawns share a square's file, and how the square lies to a passed pawn there.
#[inline(always)]
pub(super) fn file(pawns: &ByColor<Pawns>, square: Square) -> [usize; 2] {
    let file = Bitboard::from(square.file()).without(square);
    let above = file & Bitboard(u64::MAX << square.to_u32());
    let (ours, theirs) = (pawns.white.passed & file, pawns.black.passed & file);
    let passer = match (ours.any(), theirs.any()) {
        (true, _) => 2 - usize::from(ours.intersects(above)),
        (_, true) => 4 - usize::from(theirs.intersects(above)),
        _ => 0,
    };
    [usize::from(pawns.white.files.contains(square)) + 2 * usize::from(pawns.black.files.contains(square)), passer]
}

/// How soon an enemy pawn can attack a square, and whether an own pawn supports it.
#[inline(always)]
pub(super) fn post(scene: &Scene, pawns: &ByColor<Pawns>, square: Square) -> [usize; 2] {
    let at_once = attacks::pawn_attacks(Color::White, square).intersects(scene.pawn_pushes(Color::Black));
    let later = usize::from(pawns.black.span.contains(square)) + usize::from(at_once);
    [
        if scene.maps.black.by.pawn.contains(square) { 3 } else { later },
        usize::from(scene.maps.white.by.pawn.contains(square)),
    ]
}

#[inline(always)]
pub(super) fn recognise(sight: &Sight, mv: &MoveContext<'_>, sink: &mut impl Sink) {
    let &MoveContext { role, from, to, reach: [_, reached], after, .. } = mv;
    let mover = kind(role);
    let mut pawns = &sight.pawns;
    let reshaped;
    if after.board.pawns() != sight.scene.board.pawns() {
        reshaped = Pawns::of(&after.board);
        pawns = &reshaped;
        pawn_change(sight, mv, pawns, sink);
    }
    let [kind_of_file, passer] = file(pawns, to);
    sink.see(ToFile, [mover, kind_of_file, passer], to);
    let [chase, support] = post(after, pawns, to);
    sink.see(ToPost, [mover, chase, support], to);
    let outposts = reached & OUTPOST_RANKS & !pawns.black.span & after.maps.white.by.pawn & !after.board.white();
    sink.see_if(role != Role::Pawn && outposts.any(), EyesOutpost, [mover], outposts.with(to));

    // In an ending, the slow pieces are judged by what they head for.
    if matches!(role, Role::King | Role::Knight) && (after.board.occupied() & !after.board.pawns()).count() <= 8 {
        let weak = pawns.black.all & !after.maps.black.by.pawn;
        let goals = [pawns.white.passed, pawns.black.passed, weak, after.kings.black.into()];
        for (goal, squares) in goals.into_iter().enumerate() {
            let nearest = |origin: Square| squares.into_iter().map(|square| square.distance(origin) as usize).min();
            if let (Some(was), Some(is)) = (nearest(from), nearest(to)) {
                sink.see(Approaches, [usize::from(role == Role::Knight), goal, was, is], squares.with(to));
            }
        }
    }
}

#[inline(always)]
fn pawn_change(
    sight: &Sight,
    &MoveContext { role, to, after, .. }: &MoveContext<'_>,
    pawns: &ByColor<Pawns>,
    sink: &mut impl Sink,
) {
    for (side, color) in Color::ALL.into_iter().enumerate() {
        let sorts = |pawns: &Pawns| [pawns.passed, pawns.isolated, pawns.doubled];
        for (sort, (was, is)) in sorts(sight.pawns.get(color)).into_iter().zip(sorts(pawns.get(color))).enumerate() {
            sink.see_if(
                was.count() != is.count(),
                Reshapes,
                [side, usize::from(is.count() > was.count()), sort],
                was ^ is,
            );
        }
    }
    if role != Role::Pawn {
        return;
    }
    let passed = pawns.white.passed.contains(to);
    let freedom = if passed { 2 } else { usize::from(!pawns.black.files.contains(to)) };
    let beside = attacks::king_attacks(to) & to.rank() & pawns.white.all;
    let company = usize::from(beside.any()) + 2 * usize::from(after.maps.white.by.pawn.contains(to));
    let blocked = usize::from(Bitboard::from(to).shift(8).intersects(after.board.black()));
    sink.see(PushesPawn, [to.rank().to_usize(), freedom, company, blocked], beside.with(to));
    let crowning = Square::from_coords(to.file(), shakmaty::Rank::Eighth);
    let outruns = usize::from(after.kings.black.distance(crowning) > to.distance(crowning) + 1);
    let only_pawns = usize::from((after.board.black() & !after.board.pawns()).count() == 1);
    sink.see_if(passed, Races, [outruns, only_pawns], Bitboard::from(to).with(after.kings.black));
}
