//! Walls's search: every line to the same depth, with no table, until a mate is found.

use fearless_simd::dispatch;

use super::{
    Guide, Heuristics,
    moves::Steps,
    ordering::Scores,
    prover::{Prover, Verdict},
    state::{ATTACKER, DEFENDER, State},
};

impl Prover<'_> {
    /// The attacker's moves, in order.
    pub fn plain_order(&self, state: &State, length: u8) -> Steps {
        let (mut steps, mut scores) = (Steps::new(), Scores::new());
        state.list(ATTACKER, &mut steps);
        dispatch!(crate::vector::level(), simd => self.ordering.score(simd, (state, &steps, length), |_| None, &mut scores));
        self.ordering.sort(&self.habits.favourites, &mut scores);
        scores.into_iter().map(|(_, step)| step).collect()
    }

    fn plain_attack(&mut self, state: &State, length: u8) -> Verdict {
        self.nodes += 1;
        if self.nodes >= self.polled + 4096 {
            self.poll();
        }
        for step in self.plain_order(state, length) {
            match self.plain_defend(&state.after(ATTACKER, step), length - 1) {
                Verdict::Mate(rest) => {
                    self.habits.favourites.reward(step, rest);
                    return Verdict::Mate(rest + 1);
                }
                Verdict::Open => return Verdict::Open,
                Verdict::Refuted => {}
            }
        }
        Verdict::Refuted
    }

    /// The defender's moves have the standard order, unless the attacker's have none.
    pub fn plain_defend(&mut self, state: &State, length: u8) -> Verdict {
        self.nodes += 1;
        let (mut steps, is_check) = (Steps::new(), state.checkers(DEFENDER).any());
        if length > 0 || is_check {
            state.list(DEFENDER, &mut steps);
        }
        match () {
            _ if self.stopped => return Verdict::Open,
            _ if steps.is_empty() && is_check => return Verdict::Mate(0),
            _ if steps.is_empty() || length == 0 => return Verdict::Refuted,
            _ => {}
        }
        let score = |step| {
            if self.ordering.guide == Guide::None { 0.0 } else { Heuristics::STANDARD.score(state, DEFENDER, step) }
        };
        let (mut scores, mut longest) = (Scores::from_iter(steps.into_iter().map(|step| (score(step), step))), 0);
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, step) in scores {
            match self.plain_attack(&state.after(DEFENDER, step), length) {
                Verdict::Mate(rest) => longest = longest.max(rest),
                other => return other,
            }
        }
        Verdict::Mate(longest)
    }
}
