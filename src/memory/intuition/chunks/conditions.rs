//! Chunks of the kind of play, the opponent and the clocks. What is not known has no chunk.

use shakmaty::{Bitboard, Position};

use super::{Family::*, Layout, RECENT_PLIES, Sink, evaluation::value_step, step};
use crate::{
    advisor::{DEFAULT_RATING, Question, ThinkingTime},
    games::{Conditions, Site, Speed},
};

const NOWHERE: Bitboard = Bitboard::EMPTY;
/// Few games with clocks give more seconds than this for 40 moves. A longer one is taken for such a game in slow motion.
const LONGEST_LEARNED: f32 = 1800.0;

const RATING_LEADS: [f32; 20] = [
    -600.0, -450.0, -350.0, -275.0, -210.0, -160.0, -115.0, -75.0, -45.0, -15.0, 15.0, 45.0, 75.0, 115.0, 160.0, 210.0,
    275.0, 350.0, 450.0, 600.0,
];
const DURATIONS: [f32; 11] = [45.0, 80.0, 140.0, 200.0, 280.0, 360.0, 470.0, 650.0, 850.0, 1250.0, 1700.0];
const CLOCKS: [f32; 19] = [
    2.0, 4.0, 7.0, 10.5, 15.0, 21.0, 30.0, 40.0, 55.0, 75.0, 100.0, 135.0, 175.0, 230.0, 295.0, 400.0, 520.0, 700.0,
    1000.0,
];
const CLOCK_RATIOS: [f32; 12] = [0.12, 0.25, 0.45, 0.65, 0.82, 0.94, 1.06, 1.22, 1.54, 2.2, 4.0, 8.0];
const MOVE_NUMBERS: [f32; 23] = [
    2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 11.0, 13.0, 15.0, 18.0, 21.0, 25.0, 29.0, 33.0, 37.0, 41.0, 45.0, 50.0,
    57.0, 65.0, 80.0,
];

/// How many real seconds a second of the chunks and the forecast stands for.
pub fn stretch(conditions: &Conditions) -> f32 {
    conditions.time_control.map_or(1.0, |control| (control.duration() / LONGEST_LEARNED).max(1.0))
}

/// The span of a [`ThinkingTime`] that so many seconds fall in.
#[inline(always)]
pub fn time_span(seconds: f32, conditions: &Conditions) -> usize {
    step(seconds / stretch(conditions), &ThinkingTime::EDGES[1..ThinkingTime::SPANS])
}

/// Those that bear on the choice of a move.
#[inline(always)]
pub(super) fn recognise(question: Question<'_>, sink: &mut impl Sink) {
    let (conditions, rating) = (&question.conditions, question.rating.unwrap_or(DEFAULT_RATING));
    let (site, stretch) = (conditions.scale.site(), stretch(conditions));
    // Most games over the board are classical and do not say so, so that is what no speed means there.
    let speed = conditions.speed.filter(|&speed| site != Site::Board || speed != Speed::Classical);
    sink.see(Play, [site as usize, speed.map_or(4, |speed| speed as usize)], NOWHERE);
    speed.into_iter().for_each(|speed| sink.see(Pace, [speed as usize], NOWHERE));
    if site != Site::Board {
        (0..=usize::from(rating / 300).min(8)).for_each(|rung| sink.see(Online, [rung], NOWHERE));
    }
    if let Some(opponent) = conditions.opponent {
        sink.see(Opponent, [step(f32::from(rating) - f32::from(opponent), &RATING_LEADS)], NOWHERE);
    }
    if let Some(control) = conditions.time_control {
        sink.see(Duration, [step(control.duration(), &DURATIONS)], NOWHERE);
    }
    for side in 0..2 {
        if let Some(clock) = conditions.clocks[side] {
            sink.see(Clock, [side, step(clock / stretch, &CLOCKS)], NOWHERE);
        }
        if let Some(spent) = conditions.spent[side] {
            sink.see(Spent, [side, time_span(spent, conditions)], NOWHERE);
        }
    }
    // A FEN often has no true move number, so it counts only after known moves.
    let is_known = question.recent.len() >= RECENT_PLIES.min(2 * question.position.fullmoves().get() as usize - 2)
        && question.position.board().occupied().count() + question.position.fullmoves().get() as usize * 2 > 32;
    sink.see_if(is_known, MoveNumber, [step(question.position.fullmoves().get() as f32, &MOVE_NUMBERS)], NOWHERE);
}

/// Those that only the forecast sees, once the moves have these probabilities.
#[inline(always)]
pub fn summarise(question: Question<'_>, layout: &Layout, probabilities: &[f32], sink: &mut impl Sink) {
    let (conditions, rating) = (&question.conditions, question.rating.unwrap_or(DEFAULT_RATING));
    let is_online = usize::from(conditions.scale.site() != Site::Board);
    sink.see(Level, [is_online, usize::from(rating / 100).clamp(4, 28)], NOWHERE);
    if let Some(control) = conditions.time_control {
        sink.see(Increment, [step(control.increment / stretch(conditions), &[0.5, 1.5, 2.5, 4.0, 9.0])], NOWHERE);
        let share = conditions.clocks[0].map(|clock| ((12.0 * clock / control.base) as usize).min(12));
        share.into_iter().for_each(|share| sink.see(ClockShare, [share], NOWHERE));
    }
    if let [Some(own), Some(other)] = conditions.clocks {
        sink.see(ClockLead, [step((own + 1.0) / (other + 1.0), &CLOCK_RATIOS)], NOWHERE);
    }
    let (mut best, mut sum, mut share, mut entropy) = (f32::MIN, 0.0, 0.0, 0.0);
    for (&index, appraisal) in layout.close.iter().zip(&layout.appraisals) {
        let probability = probabilities[index];
        (best, sum) = (best.max(appraisal.centipawns), sum + probability * appraisal.centipawns.clamp(-1000.0, 1000.0));
        (share, entropy) = (share + probability, entropy - probability * probability.ln());
    }
    sink.see(Prospect, [0, value_step(best)], NOWHERE);
    sink.see(Prospect, [1, value_step(sum / share)], NOWHERE);
    sink.see(Certainty, [((16.0 * probabilities.iter().copied().fold(0.0, f32::max)) as usize).min(15)], NOWHERE);
    sink.see(Doubt, [((5.0 * entropy) as usize).min(15)], NOWHERE);
    sink.see(Choices, [step(probabilities.len() as f32, &[2.0, 3.0, 5.0, 10.0, 20.0, 30.0, 40.0])], NOWHERE);
    sink.see(Lull, [step(question.position.halfmoves() as f32, &[1.0, 3.0, 6.0, 10.0, 16.0, 30.0, 60.0])], NOWHERE);
}
