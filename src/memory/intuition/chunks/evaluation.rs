//! Chunks of what the static evaluation makes of a move, beside the other moves.

use shakmaty::{Bitboard, Color};

use super::{Family::*, MoveContext, Sink, kind, step};
use crate::memory::nnue::Evaluator;

/// The steps of a position's value, in centipawns.
const VALUES: [f32; 26] = [
    -900.0, -650.0, -500.0, -400.0, -310.0, -240.0, -180.0, -135.0, -100.0, -70.0, -45.0, -25.0, -8.0, 8.0, 25.0, 45.0,
    70.0, 100.0, 135.0, 180.0, 240.0, 310.0, 400.0, 500.0, 650.0, 900.0,
];
/// The steps of a difference between two values that are [`felt`].
const MARGINS: [f32; 25] = [
    -400.0, -280.0, -200.0, -150.0, -115.0, -90.0, -72.0, -58.0, -46.0, -36.0, -28.0, -21.0, -15.0, -10.0, -5.0, 0.0,
    5.0, 11.0, 18.0, 28.0, 42.0, 65.0, 100.0, 160.0, 260.0,
];
/// What a pawn that is left to be taken counts for.
const PAWN: i32 = 80;
/// How many chunks a move gets.
pub(super) const CHUNKS: usize = 3;

/// A move's value, with what says how far it can be trusted.
#[derive(Clone, Copy)]
pub struct Appraisal {
    pub centipawns: f32,
    fields: [usize; 3],
    /// Where its chunks go.
    place: usize,
}

#[inline(always)]
pub(super) fn value_step(centipawns: f32) -> usize {
    step(centipawns, &VALUES)
}

/// One more pawn matters less, the more the game is decided.
#[inline(always)]
fn felt(centipawns: f32) -> f32 {
    centipawns / (1.0 + centipawns.abs() / 700.0)
}

/// Evaluates a move. Its chunks depend on the other moves, so they are only given room.
#[inline(always)]
pub(super) fn appraise(evaluator: &mut Evaluator, context: &MoveContext<'_>, sink: &mut impl Sink) -> Appraisal {
    let &MoveContext { mv, role, from, to, after, .. } = context;
    let (is_check, danger) = (after.maps.white.once.contains(after.kings.black), after.at_stake.white - after.loss(to));
    let centipawns =
        -evaluator.after_exchange(&after.board, Color::Black, to) - if is_check { 0 } else { PAWN * danger };
    let (tension, place) =
        (usize::from(is_check || after.at_stake.black > 0) + 2 * usize::from(danger > 0), sink.len());
    (0..CHUNKS).for_each(|_| sink.see(Margin, [0, 0], Bitboard::from(from).with(to)));
    Appraisal { centipawns: centipawns as f32, fields: [tension, kind(role), usize::from(mv.is_capture())], place }
}

/// Fills in the chunks of all the moves, in a position whose own value is `standing`.
#[inline(always)]
pub(super) fn compare(appraisals: &[Appraisal], standing: f32, sink: &mut impl Sink) {
    let (mut best, mut second) = (f32::MIN, -1e4);
    for appraisal in appraisals {
        (best, second) = (best.max(appraisal.centipawns), best.min(appraisal.centipawns).max(second));
    }
    for &Appraisal { centipawns, fields: [tension, mover, captures], place } in appraisals {
        let margin = |over: f32| step(felt(centipawns) - felt(over), &MARGINS);
        let better = appraisals.iter().filter(|other| other.centipawns > centipawns).count();
        sink.replace(place, Margin.id([margin(if better == 0 { second } else { best }), tension]));
        sink.replace(place + 1, Improves.id([mover, margin(standing), captures]));
        sink.replace(place + 2, Betters.id([better.min(9), tension]));
    }
}
