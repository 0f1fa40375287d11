//! Chunks of the whole position. Each of a piece's chunks carries that piece's square.

use shakmaty::{Bitboard, CastlingSide, Chess, Color, Position, Role};

use super::{Family::*, Sight, Sink, amount, evaluation::value_step, kind};
use crate::perception::{reach, value};

/// The rating that needs no chunk. Each hundred points away from it adds one, so near ratings share most of theirs.
const CENTRAL_RATING_STEP: usize = 13;

#[inline(always)]
pub(super) fn recognise(sight: &Sight, position: &Chess, rating: u16, sink: &mut impl Sink) {
    let (scene, nowhere) = (&sight.scene, Bitboard::EMPTY);
    let board = &scene.board;
    let mut worth = [0; 2];
    for (side, color) in Color::ALL.into_iter().enumerate() {
        let (guard, attack) = (scene.maps.get(color), scene.maps.get(!color));
        for role in Role::ALL {
            let (piece, squares) = (6 * side + kind(role), board.by_piece(role.of(color)));
            let safe = scene.safe_squares(role, color);
            for square in squares {
                let at = square.to_usize();
                sink.see(Stands, [piece, at], square);
                sink.see_if(
                    attack.once.contains(square),
                    StandsAttacked,
                    [piece, at, attack.cheapest(square).min(5)],
                    square,
                );
                sink.see_if(role != Role::King && !guard.once.contains(square), StandsLoose, [piece, at], square);
                if role != Role::Pawn {
                    let room = (reach(role.of(color), square, board.occupied()) & safe).count();
                    sink.see_if(room < 10, StandsCramped, [piece, room.min(9)], square);
                }
            }
            for square in squares & scene.threatened {
                sink.see(StandsThreatened, [piece, amount(scene.loss(square))], square);
            }
            for (royal, pinned) in sight.pins.into_iter().enumerate() {
                (squares & pinned).for_each(|square| sink.see(StandsPinned, [piece, royal], square));
            }
            if role != Role::King {
                sink.see(Material, [piece, squares.count().min(8)], nowhere);
                worth[side] += value(role) * squares.count() as i32;
            }
        }
        let pawns = sight.pawns.get(color);
        let blocked = pawns.all & sight.pawns.get(!color).all.shift(color.fold_wb(-8, 8));
        for (sort, squares) in [pawns.passed, pawns.isolated, pawns.doubled, blocked].into_iter().enumerate() {
            squares.for_each(|square| sink.see(PawnKind, [side, sort, square.to_usize()], square));
        }
        let bishops = board.by_piece(color.bishop());
        let shades =
            [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES].map(|shade| usize::from(bishops.intersects(shade)));
        sink.see(Bishops, [side, shades[0] + 2 * shades[1]], nowhere);
        for (wing, castling) in CastlingSide::ALL.into_iter().enumerate() {
            sink.see_if(
                position.castles().has(position.turn() ^ (side == 1), castling),
                CastlingRight,
                [side, wing],
                nowhere,
            );
        }
        for (tactic, squares) in sight.tactics.get(color).iter().enumerate() {
            sink.see_if(squares.any(), Looming, [side, tactic], nowhere);
        }
    }
    sink.see(Lead, [(worth[0] - worth[1] + 8).clamp(0, 16) as usize], nowhere);
    sink.see(Phase, [(((worth[0] + worth[1]) as usize - board.pawns().count()) / 3).min(21)], nowhere);
    sink.see(Colour, [position.turn().fold_wb(0, 1)], nowhere);
    sink.see_if(scene.maps.black.once.contains(scene.kings.white), InCheck, [], nowhere);
    let step = (usize::from(rating.clamp(1000, 2800)) - 950) / 100;
    for rung in step.min(CENTRAL_RATING_STEP)..step.max(CENTRAL_RATING_STEP) {
        sink.see(Rating, [rung], nowhere);
    }
    for rung in (usize::from(rating.clamp(400, 1000)) - 350) / 100..6 {
        sink.see(LowRating, [rung], nowhere);
    }
    sink.see(Standing, [value_step(sight.standing)], nowhere);

    let recent = &sight.history.plies;
    sink.see_if(recent.len() < 5, KnownPlies, [recent.len().min(4)], nowhere);
    for (ago, ply) in recent.iter().enumerate().take(4) {
        sink.see(LastArrival, [ago, kind(ply.role), ply.to.to_usize()], nowhere);
        sink.see_if(ago < 2, LastDeparture, [ago % 2, ply.from.to_usize()], nowhere);
        sink.see(LastCapture, [ago, kind(ply.role), ply.capture.map_or(6, kind)], nowhere);
    }
}
