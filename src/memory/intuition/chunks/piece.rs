//! Chunks of the piece that moves, which all of its moves share.

use shakmaty::{Bitboard, Color, Role, Square};

use super::{Family::*, Sight, Sink, amount, kind, moves, structure};

#[inline(always)]
pub(super) fn recognise(sight: &Sight, role: Role, from: Square, reach: Bitboard, sink: &mut impl Sink) {
    let (scene, mover) = (&sight.scene, kind(role));
    let (ours, theirs) = (&scene.maps.white, &scene.maps.black);
    sink.see(Departure, [mover, from.to_usize()], from);
    let ([files, ranks], king) = (moves::near_own_king(scene, from), scene.kings.white);
    sink.see_if(role != Role::King, LeavesOwnKing, [mover, files, ranks], Bitboard::from(from).with(king));
    let ([files, ranks], king) = (moves::near_enemy_king(scene, from), scene.kings.black);
    sink.see(LeavesEnemyKing, [mover, files, ranks], Bitboard::from(from).with(king));

    if theirs.once.contains(from) {
        let squares = scene.board.attacks_to(from, Color::Black, scene.board.occupied()).with(from);
        sink.see(Flees, [mover, theirs.cheapest(from).min(5), ours.cheapest(from)], squares);
        sink.see_if(scene.loss(from) > 0, Rescues, [mover, amount(scene.loss(from))], squares);
    }
    let notable = theirs.once.contains(from) || !ours.once.contains(from);
    sink.see_if(notable, Stood, [mover, theirs.number(from), ours.number(from)], from);
    for (royal, pinned) in sight.pins.into_iter().enumerate() {
        sink.see_if(pinned.contains(from), WasPinned, [mover, royal], from);
    }
    let room = reach & scene.safe_squares(role, Color::White);
    sink.see_if(role != Role::Pawn, Reached, [mover, room.count().min(14)], from);

    let [file, passer] = structure::file(&sight.pawns, from);
    sink.see(FromFile, [mover, file, passer], from);
    let [chase, support] = structure::post(scene, &sight.pawns, from);
    sink.see(FromPost, [mover, chase, support], from);
    sight.history.recognise_piece(role, from, sink);
}
