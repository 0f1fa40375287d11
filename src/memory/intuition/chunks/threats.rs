//! Chunks of the attacks, defences and threats that a move makes, parries or allows.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use super::{Family::*, MoveContext, Sight, Sink, amount, kind, pins};
use crate::perception::{Scene, Tactic, reach};

/// How well Black defends a square: not, once, or more.
#[inline(always)]
pub(super) fn guarded(scene: &Scene, square: Square) -> usize {
    scene.maps.black.number(square).min(2)
}

/// How a piece stands: loose, safe, attacked, or about to be won.
#[inline(always)]
pub(super) fn pressed(scene: &Scene, square: Square, owner: Color) -> usize {
    let attacked = scene.maps.get(!owner).once.contains(square);
    let calm = usize::from(scene.maps.get(owner).once.contains(square));
    if attacked { 2 + usize::from(scene.threatened.contains(square)) } else { calm }
}

#[inline(always)]
pub(super) fn recognise(sight: &Sight, mv: &MoveContext<'_>, sink: &mut impl Sink) {
    attack(sight, mv, sink);
    defence(sight, mv, sink);
    kings(sight, mv, sink);
    let after = &mv.after;
    for (royal, pinned) in pins(after).into_iter().enumerate() {
        for square in (pinned ^ sight.pins[royal]) & after.board.occupied() {
            let family = if after.board.white().contains(square) { SelfPins } else { Pins };
            let released = usize::from(!pinned.contains(square));
            sink.see(family, [released, kind(after.role(square)), royal], Bitboard::from(square).with(mv.to));
        }
    }
}

#[inline(always)]
fn attack(
    sight: &Sight,
    &MoveContext { role, from, to, reach: [left, reached], after, .. }: &MoveContext<'_>,
    sink: &mut impl Sink,
) {
    let (scene, mover) = (&sight.scene, kind(role));
    let (enemies, here) = (after.board.black() & !after.board.kings(), Bitboard::from(to));
    for square in reached & enemies {
        let (victim, squares, new) = (kind(after.role(square)), here.with(square), !left.contains(square));
        let fields = [mover, victim, guarded(after, square)];
        sink.see_if(new, Attacks, fields, squares);
        sink.see_if(!new, KeepsAttacking, fields, squares);
        sink.see_if(new, AttacksOn, [mover, victim, square.to_usize()], squares);
        sink.see_if((sight.pins[0] | sight.pins[1]).contains(square), AttacksPinned, [mover, victim], squares);
    }
    for square in left & !reached & enemies {
        sink.see(
            StopsAttacking,
            [mover, kind(scene.role(square)), guarded(scene, square)],
            Bitboard::from(from).with(square),
        );
    }
    let (before, now) = (&scene.maps.white, &after.maps.white);
    for square in (now.once & !before.once | now.twice & !before.twice) & !reached & enemies {
        sink.see(Uncovers, [kind(after.role(square)), guarded(after, square)], Bitboard::from(from).with(square));
    }
    if matches!(role, Role::Bishop | Role::Rook | Role::Queen) {
        let occupied = after.board.occupied();
        let behind = reach(role.of(Color::White), to, occupied & !reached) & !reached;
        for square in behind & after.board.black() & !(after.board.pawns() & after.maps.black.by.pawn) {
            let screen = (attacks::between(to, square) & occupied).first().unwrap_or(square);
            let piece = kind(after.role(screen)) + 6 * usize::from(after.board.black().contains(screen));
            sink.see(XRays, [mover, kind(after.role(square)), piece], here.with(screen).with(square));
        }
    }

    let new = after.threatened & !scene.threatened & enemies;
    for square in new {
        let victim = after.role(square);
        let exits =
            reach(victim.of(Color::Black), square, after.board.occupied()) & after.safe_squares(victim, Color::Black);
        let exits = if victim == Role::Pawn { 2 } else { exits.count().min(2) };
        sink.see(Threatens, [kind(victim), amount(after.loss(square)), exits], here.with(square));
    }
    for square in scene.threatened & enemies {
        let fields = [kind(scene.role(square)), amount(scene.loss(square))];
        sink.see_if(after.threatened.contains(square), KeepsThreat, fields, square);
        sink.see_if(!after.threatened.contains(square), DropsThreat, fields, square);
    }
    let targets = new | now.once & after.kings.black;
    sink.see_if(targets.more_than_one(), Forks, [mover, usize::from(after.loss(to) > 0)], targets.with(to));
}

#[inline(always)]
fn defence(
    sight: &Sight,
    &MoveContext { role, from, to, reach: [left, reached], after, .. }: &MoveContext<'_>,
    sink: &mut impl Sink,
) {
    let (scene, mover, here) = (&sight.scene, kind(role), Bitboard::from(to));
    let friends = after.board.white() & scene.board.white() & !after.board.kings() & !here;
    for square in reached & !left & friends {
        let (friend, state) = (kind(after.role(square)), pressed(scene, square, Color::White));
        sink.see(Defends, [mover, friend, state], here.with(square));
        sink.see_if(state >= 2, DefendsOn, [friend, square.to_usize()], here.with(square));
    }
    for square in left & !reached & friends {
        let fields = [mover, kind(after.role(square)), pressed(after, square, Color::White)];
        sink.see(StopsDefending, fields, Bitboard::from(from).with(square));
    }
    for square in (scene.threatened | after.threatened) & friends {
        let (friend, was, is) = (kind(after.role(square)), scene.loss(square), after.loss(square));
        let squares = after.board.attacks_to(square, Color::Black, after.board.occupied()).with(square);
        sink.see_if(is < was, Saves, [friend, amount(was - is), mover], here.with(square));
        sink.see_if(was > 0 && is > 0, Ignores, [friend, amount(is)], squares);
        sink.see_if(
            is > was,
            Exposes,
            [friend, amount(is), usize::from(sight.history.reach[0].contains(square))],
            squares,
        );
    }
    let (guard, attack) = (after.maps.white.once, after.maps.black.once);
    for square in (guard ^ scene.maps.white.once) & friends & !(left | reached) {
        sink.see(Loosens, [kind(after.role(square)), usize::from(guard.contains(square))], square);
    }
    for square in (attack ^ scene.maps.black.once) & friends {
        sink.see(Loosens, [kind(after.role(square)), 3 - usize::from(attack.contains(square))], square);
    }
}

/// How many attacks bear on the squares around `owner`'s king, up to eight.
#[inline(always)]
fn siege(scene: &Scene, owner: Color) -> usize {
    let (ring, attack) = (scene.maps.get(owner).by.king, scene.maps.get(!owner));
    ((ring & attack.once).count() + (ring & attack.twice).count()).min(8)
}

#[inline(always)]
fn kings(
    sight: &Sight,
    &MoveContext { role, from, to, reach: [_, reached], after, .. }: &MoveContext<'_>,
    sink: &mut impl Sink,
) {
    let (scene, mover, king) = (&sight.scene, kind(role), after.kings.black);
    let (costly, check) = (usize::from(after.loss(to) > 0), after.maps.white.once.contains(king));
    let at_king = Bitboard::from(to).with(king);
    if check {
        let checkers = after.board.attacks_to(king, Color::White, after.board.occupied());
        let parried = checkers.single_square().is_some_and(|checker| after.can_parry(Color::Black, checker));
        let flights = after.flights(Color::Black).count();
        let en_passant = role == Role::Pawn
            && from.distance(to) == 2
            && Bitboard::from(from).shift(8).intersects(after.maps.black.by.pawn);
        sink.see_if(flights == 0 && !parried && !en_passant, Mates, [], at_king);
        sink.see(Checks, [mover, costly, flights.min(3), usize::from(parried)], at_king);
        sink.see_if(
            checkers != to.into(),
            DiscoversCheck,
            [usize::from(checkers.more_than_one())],
            checkers.with(king),
        );
    }
    let eyed = reached & after.maps.black.by.king;
    sink.see_if(eyed.any(), EyesKing, [mover, eyed.count().min(3)], eyed.with(to));
    for (owner, pressure, room) in [(Color::Black, Besieges, Confines), (Color::White, Shelters, Breathes)] {
        let squares = Bitboard::from(to).with(*after.kings.get(owner));
        let attacks = [siege(scene, owner), siege(after, owner)];
        sink.see_if(attacks[0] != attacks[1], pressure, attacks, squares);
        let flights = [scene.flights(owner).count().min(5), after.flights(owner).count().min(5)];
        sink.see_if(flights[0] != flights[1], room, flights, squares);
    }

    // Of a tactic that stays as it was, only the serious ones are worth a chunk.
    let serious = |tactic: usize| tactic <= Tactic::Promotion as usize;
    let (ours, theirs) = (after.tactics(Color::White), after.tactics(Color::Black));
    for (family, before, now, qualifier) in
        [(Prepares, &sight.tactics.white, &ours, costly), (Allows, &sight.tactics.black, &theirs, usize::from(check))]
    {
        for tactic in 0..Tactic::COUNT {
            let (was, is) = (before[tactic], now[tactic]);
            let (grows, shrinks) = (is.count() > was.count(), is.count() < was.count());
            let state = if grows { 0 } else { 2 - usize::from(shrinks) };
            let present = grows | shrinks | (serious(tactic) & is.any());
            sink.see_if(present, family, [state, tactic, qualifier], if shrinks { was & !is } else { is });
        }
    }
}
