//! The order in which the attacker's moves are tried.

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use shakmaty::Color;

use super::{
    Heuristics,
    moves::{MAX_MOVES, MoveList},
    promise::{Outlook, promise},
    prover::{EXACT, Goal, Prover, Ranking, Verdict, attack},
    state::{ATTACKER, DEFENDER, State, pack},
};
use crate::{advisor::Question, games::PackedMove, memory::intuition::Intuition, perception::View};

/// From this breadth on, a search can afford to look for each quiet move's threat, with [`THREAT`].
const THREAT_BREADTH: u8 = 48;
pub(super) const THREAT: Goal = Goal { length: 3, breadth: 10 };

/// What ranks the attacker's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Guide {
    /// Nothing: they are tried as they are generated.
    None,
    /// Walls's heuristics, with some weights.
    Walls(Heuristics),
    /// The built-in model of human moves.
    Intuition,
    /// The solver's own signs. Only these are used to search narrowly first.
    #[default]
    Fastest,
}

/// The order in which the attacker's moves are tried. It changes how soon an answer comes, and never its truth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ordering {
    /// What ranks them.
    pub guide: Guide,
    /// Walls's lambda: how strongly moves that have already succeeded in this search are favoured.
    pub favour: f32,
}

impl Default for Ordering {
    fn default() -> Self {
        Self { guide: Guide::Fastest, favour: 1.0 }
    }
}

/// How much each move has succeeded in this problem, from 0 to 2.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Favourites([f32; PackedMove::ROUTES]);

impl Favourites {
    /// A move has led to a mate with `length` moves after it.
    #[inline(always)]
    pub fn reward(&mut self, mv: PackedMove, length: u8) {
        let standing = &mut self.0[mv.route()];
        *standing = (*standing + 0.05 * f32::from(length.max(1))).min(2.0);
    }
}

pub(super) type Scores = ArrayVec<(f32, PackedMove), MAX_MOVES>;

impl Ordering {
    pub(super) fn is_fastest(self) -> bool {
        self.guide == Guide::Fastest
    }

    /// Scores the attacker's moves, best first. `threat` is asked about quiet moves, and only by the fastest guide.
    #[inline(always)]
    pub(super) fn score<S: Simd>(
        self,
        simd: S,
        (state, moves, length): (&State, &MoveList, u8),
        mut threat: impl FnMut(&State) -> Option<u8>,
        scores: &mut Scores,
    ) {
        match self.guide {
            Guide::None => scores.extend(moves.iter().map(|&mv| (0.0, mv))),
            Guide::Walls(heuristics) => {
                scores.extend(moves.iter().map(|&mv| (heuristics.score(state, ATTACKER, mv), mv)))
            }
            Guide::Intuition => by_intuition(state, moves, scores),
            Guide::Fastest => {
                let outlook = Outlook::of(state, length);
                for &mv in moves {
                    let after = state.after(ATTACKER, mv);
                    scores.push((promise(&outlook.features(simd, state, mv, &after, || threat(&after))), mv));
                }
            }
        }
    }

    /// Adds the favour, and puts the best first.
    #[inline(always)]
    pub(super) fn sort(self, favourites: &Favourites, scores: &mut Scores) {
        scores.iter_mut().for_each(|(score, mv)| *score += self.favour * favourites.0[mv.route()]);
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
}

#[inline(never)]
fn by_intuition(state: &State, moves: &MoveList, scores: &mut Scores) {
    let mut ranking = crate::advisor::Ranking::default();
    state.position().inspect(|position| Intuition::built_in().predict(Question::new(position), &mut ranking));
    let score = |mv| {
        ranking
            .candidates
            .iter()
            .find(|found| pack(found.step, View(Color::White)) == mv)
            .map(|found| found.score as f32)
    };
    scores.extend(moves.iter().map(|&mv| (score(mv).unwrap_or(0.0), mv)));
}

impl Prover<'_> {
    /// The length of a short mate that the attacker would have if the defender passed, or 0.
    #[inline(always)]
    pub fn threat<S: Simd>(&mut self, simd: S, state: &State) -> u8 {
        if let Verdict::Mate(length) = attack(simd, self, &state.passed(), THREAT) { length } else { 0 }
    }

    /// A move costs four for each halving of its share of the promise.
    #[inline(always)]
    pub fn rank<S: Simd>(&mut self, simd: S, state: &State, moves: &MoveList, goal: Goal, ranking: &mut Ranking) {
        if goal.breadth == EXACT {
            moves.iter().for_each(|&mv| self.table.touch(self.table.key(&state.after(ATTACKER, mv), DEFENDER)));
        }
        let (mut scores, ordering) = (Scores::new(), self.ordering);
        let seeks_threats = goal.length > THREAT.length && (THREAT_BREADTH..EXACT).contains(&goal.breadth);
        ordering.score(
            simd,
            (state, moves, goal.length),
            |after| seeks_threats.then(|| self.threat(simd, after)),
            &mut scores,
        );
        ordering.sort(&self.habits.favourites, &mut scores);
        self.nodes += moves.len() as u64;
        let Some(&(best, _)) = scores.first().filter(|_| goal.breadth != EXACT) else {
            return ranking.extend(scores.iter().map(|&(_, mv)| (mv, 0)));
        };
        let whole = scores.iter().map(|(score, _)| (score - best).exp2()).sum::<f32>().log2() + best;
        ranking.extend(scores.iter().map(|&(score, mv)| (mv, (4.0 * (whole - score) + 0.5) as u8)));
    }
}
