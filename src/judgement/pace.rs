//! How the bot reads the clocks, and how long it pauses.

use std::time::Duration;

use shakmaty::{Chess, Position};

use crate::{
    advisor::{Question, Ranking},
    games::{Conditions, Scale, TimeControl, real_clock},
    memory::intuition::Intuition,
    search::{Clock, Limits},
};

/// Without a clock, it takes the time that people do in such a game.
const UNHURRIED: TimeControl = TimeControl { base: 300.0, increment: 3.0 };
/// The most of its clock that one move may take, besides half the increment. So it never loses on time.
const LARGEST_SHARE: f64 = 0.2;

/// What the clocks of a game have shown so far. UCI tells neither the time control nor how long a move took.
#[derive(Default)]
pub(super) struct Pace {
    /// The most seconds that a clock had at its first turn.
    base: f32,
    /// The number of its last turn, and its own and the opponent's clock then.
    last: Option<(u32, [Option<f32>; 2])>,
}

impl Pace {
    pub fn conditions(&mut self, scale: Scale, clock: Clock, position: &Chess) -> Conditions {
        let (mover, number) = (position.turn(), position.fullmoves().get());
        let (clocks, increment) = (
            [mover, !mover].map(|side| real_clock(clock.left[side].as_secs_f32())),
            clock.increment[mover].as_secs_f32(),
        );
        let last = self.last.replace((number, clocks)).filter(|&(earlier, _)| earlier < number);
        if last.is_none() {
            self.base = clocks.into_iter().flatten().fold(0.0, f32::max);
        }
        let mut conditions = Conditions::new(scale, TimeControl::new(self.base, increment));
        conditions.clocks = clocks;
        if let Some((_, before)) = last.filter(|&(earlier, _)| earlier + 1 == number) {
            conditions.spent = [0, 1].map(|side| real_clock(before[side]? - clocks[side]? + increment));
        }
        conditions
    }
}

/// The time within which a share `lot` of people would move, as far as the limits allow.
pub(super) fn pause(question: Question<'_>, ranking: &Ranking, limits: &Limits, lot: f64) -> Duration {
    let forecast = ranking.thinking_time.or_else(|| {
        let (mut conditions, mut ranking) = (question.conditions, Ranking::default());
        conditions.time_control = conditions.time_control.or(Some(UNHURRIED));
        Intuition::built_in().predict(question.under(conditions), &mut ranking);
        ranking.thinking_time
    });
    let mover = question.position.turn();
    let by_clock = limits.clock.map(|clock| {
        let left = clock.left[mover].saturating_sub(clock.overhead);
        (left.mul_f64(LARGEST_SHARE) + clock.increment[mover] / 2)
            .min(left / 2)
            .saturating_sub(Duration::from_millis(200))
    });
    let wanted = Duration::from_secs_f64(forecast.map_or(0.0, |forecast| forecast.quantile(lot)));
    by_clock.into_iter().chain(limits.time.map(|time| time.mul_f64(0.9))).fold(wanted, Duration::min)
}
