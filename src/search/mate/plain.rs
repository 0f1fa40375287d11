//! Walls's search: every line to the same depth, with no table, until a mate is found.

use fearless_simd::dispatch;

use super::{
    Guide, Heuristics,
    moves::MoveList,
    ordering::Scores,
    prover::{Prover, Verdict},
    state::{ATTACKER, DEFENDER, State},
};

impl Prover<'_> {
    /// The attacker's moves, in order.
    pub fn plain_order(&self, state: &State, length: u8) -> MoveList {
        let (mut moves, mut scores) = (MoveList::new(), Scores::new());
        state.list(ATTACKER, &mut moves);
        dispatch!(crate::nn::level(), simd => self.ordering.score(simd, (state, &moves, length), |_| None, &mut scores));
        self.ordering.sort(&self.habits.favourites, &mut scores);
        scores.into_iter().map(|(_, mv)| mv).collect()
    }

    fn plain_attack(&mut self, state: &State, length: u8) -> Verdict {
        self.nodes += 1;
        if self.nodes >= self.polled + 4096 {
            self.poll();
        }
        for mv in self.plain_order(state, length) {
            match self.plain_defend(&state.after(ATTACKER, mv), length - 1) {
                Verdict::Mate(rest) => {
                    self.habits.favourites.reward(mv, rest);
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
        let (mut moves, is_check) = (MoveList::new(), state.checkers(DEFENDER).any());
        if length > 0 || is_check {
            state.list(DEFENDER, &mut moves);
        }
        match () {
            _ if self.stopped => return Verdict::Open,
            _ if moves.is_empty() && is_check => return Verdict::Mate(0),
            _ if moves.is_empty() || length == 0 => return Verdict::Refuted,
            _ => {}
        }
        let score = |mv| {
            if self.ordering.guide == Guide::None { 0.0 } else { Heuristics::STANDARD.score(state, DEFENDER, mv) }
        };
        let (mut scores, mut longest) = (Scores::from_iter(moves.into_iter().map(|mv| (score(mv), mv))), 0);
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, mv) in scores {
            match self.plain_attack(&state.after(DEFENDER, mv), length) {
                Verdict::Mate(rest) => longest = longest.max(rest),
                other => return other,
            }
        }
        Verdict::Mate(longest)
    }
}
