//! Intuition, then calculation, as an [`Advisor`].

use std::{cell::RefCell, sync::Arc};

use shakmaty::{Chess, EnPassantMode, FromSetup, Move, Position, Role, Square};
use thread_local::ThreadLocal;

use super::{Blend, Budget, Calculation};
use crate::{
    Result,
    advisor::{Advisor, Candidate, Explanation, MAX_REASONS, Question, Ranking, Reason},
    games::{Conditions, Game, Ply, Scale},
    memory::intuition::HABIT,
    search::{EngineCommand, Limits, Searchers, Signals},
};

/// Checks another advisor's moves by searching, and blends the two views. Each thread searches by itself.
///
/// ```
/// # use degroot::{advisor::{Advisor, Question}, games, memory::intuition::Intuition};
/// let position = games::parse_position("e4 Nf6 e5")?.end();
/// # use degroot::judgement::{Budget, Thinker};
/// let thinker = Thinker::new(Intuition::built_in(), Budget::Nodes(20_000));
/// assert_eq!(games::san(&position, thinker.ranked(Question::new(&position))?[0].step), "Nd5");
/// # Ok::<(), degroot::Error>(())
/// ```
pub struct Thinker<'a> {
    advisor: Arc<dyn Advisor + 'a>,
    searchers: Searchers,
    blend: Blend,
    budget: Budget,
    limits: Limits,
    /// Each thread's last question. A search limited by time cannot be repeated, and reasons must fit its scores.
    latest: ThreadLocal<RefCell<Option<Thought>>>,
}

#[derive(Clone)]
struct Thought {
    question: (Chess, u32, Vec<Ply>, Option<u16>, Conditions),
    calculation: Calculation,
    ranking: Ranking,
}

impl<'a> Thinker<'a> {
    /// Searches with our engine.
    pub fn new(advisor: impl Advisor + 'a, budget: Budget) -> Self {
        let (blend, searchers) = (Blend::built_in(false).clone(), Searchers::sized_for(budget));
        Self { advisor: Arc::new(advisor), searchers, blend, budget, limits: budget.into(), latest: ThreadLocal::new() }
    }

    /// Searches with a UCI engine in place of ours.
    ///
    /// # Errors
    ///
    /// If the engine does not start.
    pub fn with_engine(self, engine: impl Into<EngineCommand>) -> Result<Self> {
        Ok(Self { searchers: Searchers::new(Some(&engine.into()))?, blend: Blend::built_in(true).clone(), ..self })
    }

    /// Weighs with this blend in place of the built-in one.
    pub fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Cuts its searches short when told to.
    pub fn with_signals(mut self, signals: Arc<Signals>) -> Self {
        self.limits.signals = signals;
        self
    }

    fn think(&self, question: Question<'_>) -> Result<Thought> {
        let question @ Question { position, recent, rating, conditions } = question.or_usual(self);
        let asked = (position.clone(), position.halfmoves(), recent.to_vec(), rating, conditions);
        let latest = self.latest.get_or_default();
        let known = latest.borrow().as_ref().filter(|thought| thought.question == asked).cloned();
        if let Some(known) = known {
            return Ok(known);
        }
        let (intuition, game) = (self.advisor.ranking(question)?, rewound(question));
        let calculation = self.searchers.with(|searcher| {
            Calculation::run(searcher, &*self.advisor, &game, intuition.candidates.clone(), &self.limits)
        })?;
        let ranking = self.blend.rank(&calculation, question, &intuition);
        Ok(latest.borrow_mut().insert(Thought { question: asked, calculation, ranking }).clone())
    }
}

impl Advisor for Thinker<'_> {
    fn rank(&self, question: Question<'_>, ranking: &mut Ranking) -> Result<()> {
        *ranking = self.think(question)?.ranking;
        Ok(())
    }

    /// Intuition's reasons count as far as the blend trusts it. One more says what calculation found.
    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Result<Vec<Explanation>> {
        let (Thought { calculation, ranking: Ranking { candidates: ranked, remembered, .. }, .. }, explanations) =
            (self.think(question)?, self.advisor.explain(question, moves)?);
        let trust = calculation.trust(&self.blend.weights(&calculation, question.or_usual(self)));
        let trust = trust + remembered * (1.0 - trust);
        // A method's scores are in its own units, and its probabilities say what one unit is worth.
        let likely = |candidate: &&Candidate| candidate.probability > 1e-20;
        let ends = calculation.intuition.first().zip(calculation.intuition.iter().rfind(likely));
        let unit = ends.map(|(first, last)| (first.probability / last.probability).ln() / (first.score - last.score));
        let scale = trust * unit.filter(|unit| unit.is_finite()).unwrap_or(1.0);
        let explain = |(mv, mut explanation): (&Move, Explanation)| {
            let Some(index) = ranked.iter().position(|candidate| candidate.step == *mv) else { return explanation };
            explanation.reasons.truncate(MAX_REASONS - 1);
            explanation.reasons.iter_mut().for_each(|reason| reason.weight *= scale);
            // What calculation does to the move's odds against the others, as for any other reason.
            let weight = log_odds(&ranked, index, 1.0) - log_odds(&calculation.intuition, index, trust);
            let weight = if weight.abs() < 0.05 { 0.0 } else { weight };
            let (text, squares) = calculation.remark(question.position, index, weight > 0.0);
            explanation.reasons.push(Reason { squares, text, weight });
            let habit = explanation.reasons[0].text.starts_with(HABIT).then(|| explanation.reasons.remove(0));
            let mut explanation = Explanation::of(
                ranked[index].score - habit.as_ref().map_or(0.0, |habit| habit.weight),
                explanation.reasons,
            );
            explanation.reasons.splice(0..0, habit);
            explanation
        };
        Ok(moves.iter().zip(explanations).map(explain).collect())
    }

    fn usual_rating(&self) -> Option<u16> {
        self.advisor.usual_rating()
    }

    fn usual_scale(&self) -> Scale {
        self.advisor.usual_scale()
    }

    fn budget(&self) -> Option<Budget> {
        Some(self.budget)
    }

    fn ranked_at(&self, question: Question<'_>, ratings: &[u16]) -> Result<Vec<Vec<Candidate>>> {
        let calculation = self.think(question)?.calculation;
        let rank = |&rating: &u16| {
            let (question, intuition) = (question.rated(rating), self.advisor.ranking(question.rated(rating))?);
            let mut ranked =
                self.blend.rank(&calculation.beside(intuition.candidates.clone()), question, &intuition).candidates;
            ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
            Ok(ranked)
        };
        ratings.iter().map(rank).collect()
    }
}

/// The log-odds of one move, once every probability is raised to a power.
fn log_odds(candidates: &[Candidate], index: usize, power: f64) -> f64 {
    let share = |at: usize| candidates[at].probability.max(1e-30).powf(power);
    let others: f64 = (0..candidates.len()).filter(|&at| at != index).map(share).sum();
    if others > 0.0 { (share(index) / others).ln() } else { 0.0 }
}

/// A game that ends in the position, and starts as far back as that could have stood on the board before.
pub(crate) fn rewound(question: Question<'_>) -> Game {
    let mut game = Game { start: question.position.clone(), ..Game::default() };
    for &ply in question.recent.iter().rev().take(question.position.halfmoves().min(100) as usize) {
        let Some(Move::Normal { role, from, to, capture: None, .. }) = ply else { break };
        let mut setup = game.start.to_setup(EnPassantMode::Legal);
        setup.swap_turn();
        // These moves may have given up castling, which would make the earlier position a different one.
        let home = setup.turn.backrank() == from.rank();
        let at_home = [Square::E1, Square::A1, Square::H1].map(|square| home && square.file() == from.file());
        if role == Role::King && at_home[0] || role == Role::Rook && (at_home[1] || at_home[2]) {
            break;
        }
        setup.board.discard_piece_at(to);
        setup.board.set_piece_at(from, role.of(setup.turn));
        setup.halfmoves -= 1;
        let Ok(earlier) = Chess::from_setup(setup, game.start.castles().mode()) else { break };
        game.start = earlier;
        game.moves.insert(0, ply);
    }
    if game.end() == *question.position { game } else { Game { start: question.position.clone(), ..Game::default() } }
}
