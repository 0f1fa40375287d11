//! Searching as a person does: a glance at every move, a search for the best, and a close look at a few candidates.

use web_time::Instant;

use shakmaty::{Chess, Move, Position};

use crate::{
    Result,
    advisor::{Advisor, Budget, Candidate, Question, Ranking},
    games::Game,
    search::{Effort, Limits, Line, Searcher, Value},
};

pub(super) const SHALLOW_DEPTH: u32 = 3;
const MOST_CANDIDATES: usize = 7;
/// A move is no candidate if it looks this many times less promising than the best, as a natural logarithm.
const HOPELESS: f64 = 4.5;
/// Beyond this depth nothing changes that a person would see.
const DEEPEST: u32 = 30;
/// For how many plies after a candidate intuition is asked whether it would see the expected play.
const FORESEEN: usize = 4;

impl From<Budget> for Limits {
    fn from(budget: Budget) -> Self {
        match budget {
            Budget::Time(time) => Self::time(time),
            Budget::Nodes(nodes) => Self::nodes(nodes),
        }
    }
}

/// What was found out about one move.
#[derive(Clone, Default)]
pub(super) struct Finding {
    /// Its value at each depth that it was searched to, rising.
    values: Vec<(u32, Value)>,
    /// The play expected after it, from the deepest search. It starts with the move.
    pub line: Vec<Move>,
    pub is_candidate: bool,
    /// For a candidate, the logarithm of how likely each of the line's next moves is by intuition.
    pub foreseen: [f32; FORESEEN],
    /// For a candidate, how likely the likeliest reply is.
    pub forcing: f32,
}

impl Finding {
    /// The value from the deepest search that went no further than `depth`, or else from the shallowest.
    pub fn at(&self, depth: u32) -> Option<Value> {
        self.values.iter().rfind(|(reached, _)| *reached <= depth).or(self.values.first()).map(|&(_, value)| value)
    }

    pub fn depth(&self) -> u32 {
        self.values.last().map_or(0, |&(depth, _)| depth)
    }

    /// A move is chosen for a point that can be seen, and not rejected for a flaw that cannot.
    fn foresee(&mut self, advisor: &dyn Advisor, mut position: Chess) -> Result<()> {
        let (mut recent, mut ranking) = (Vec::new(), Ranking::default());
        for (ply, pair) in self.line.windows(2).take(FORESEEN).enumerate() {
            position.play_unchecked(pair[0]);
            recent.push(Some(pair[0]));
            advisor.rank(Question::new(&position).after(&recent), &mut ranking)?;
            let candidates = &ranking.candidates;
            let next = candidates.iter().find(|candidate| candidate.step == pair[1]);
            self.foreseen[ply] = next.map_or(0.0, |next| next.probability.max(1e-3).ln() as f32);
            if ply == 0 {
                self.forcing = candidates.iter().map(|candidate| candidate.probability as f32).fold(0.0, f32::max);
            }
        }
        Ok(())
    }

    fn note(&mut self, line: &Line) {
        let place = self.values.partition_point(|&(depth, _)| depth < line.depth);
        // A second search of the same depth knows what deeper ones found, and so is no longer a first impression.
        if self.values.get(place).is_none_or(|&(depth, _)| depth != line.depth) {
            self.values.insert(place, (line.depth, line.value));
        }
        if line.depth == self.depth() && line.moves.len() >= self.line.len().min(4) {
            self.line.clone_from(&line.moves);
        }
    }
}

/// A position's moves, with what intuition and search make of each.
#[derive(Clone)]
pub(crate) struct Calculation {
    pub(super) intuition: Vec<Candidate>,
    pub(super) findings: Vec<Finding>,
    /// The line that the search for the best move chose.
    pub(super) best: Line,
    /// How deep all the candidates were searched.
    pub(super) depth: u32,
    pub(super) effort: Effort,
}

impl Calculation {
    /// Spends the time or the nodes of `limits` on the end of `game`, whose moves `advisor` has ranked as `intuition`.
    pub fn run(
        searcher: &mut dyn Searcher,
        advisor: &dyn Advisor,
        game: &Game,
        intuition: Vec<Candidate>,
        limits: &Limits,
    ) -> Result<Self> {
        let (began, findings) = (Instant::now(), vec![Finding::default(); intuition.len()]);
        let mut this = Self { intuition, findings, best: Line::default(), depth: 0, effort: Effort::default() };
        if this.intuition.is_empty() {
            return Ok(this);
        }
        // What an earlier position left in the table would make the result depend on the order of the questions.
        searcher.new_game()?;
        let mut stage = |this: &mut Self, depth: u32, share: f64, moves: Vec<Move>, lines: usize| -> Result<Line> {
            let limits = Limits {
                depth: Some(depth.min(limits.depth.unwrap_or(depth))),
                time: limits.time.map(|time| time.saturating_sub(began.elapsed()).mul_f64(share)),
                nodes: limits.nodes.map(|nodes| (nodes.saturating_sub(this.effort.nodes) as f64 * share) as u64),
                moves: if moves.is_empty() { limits.moves.clone() } else { moves },
                lines,
                signals: limits.signals.clone(),
                ..Limits::default()
            };
            let best = searcher.search(game, &limits, &mut |line| {
                let index = this.intuition.iter().position(|known| Some(&known.step) == line.moves.first());
                index.into_iter().for_each(|index| this.findings[index].note(line));
            })?;
            this.effort = Effort { nodes: this.effort.nodes + best.effort.nodes, time: began.elapsed(), ..best.effort };
            Ok(best)
        };
        let legal = this.intuition.len();
        this.best = stage(&mut this, SHALLOW_DEPTH, 0.6, Vec::new(), legal)?;
        if legal > 1 {
            this.best = stage(&mut this, DEEPEST, 0.35, Vec::new(), 1)?;
        }
        let moves = this.choose_candidates();
        if let lines @ 2.. = moves.len() {
            stage(&mut this, DEEPEST, 1.0, moves, lines)?;
        }
        this.depth = this.findings.iter().filter(|found| found.is_candidate).map(Finding::depth).min().unwrap_or(0);
        let position = game.end();
        this.findings
            .iter_mut()
            .filter(|found| found.is_candidate)
            .try_for_each(|found| found.foresee(advisor, position.clone()))?;
        Ok(this)
    }

    /// The search's best move, and those that are natural and do not lose at a glance.
    fn choose_candidates(&mut self) -> Vec<Move> {
        let shallow = |found: &Finding| found.at(SHALLOW_DEPTH).map(expected_score);
        let best_shallow = self.findings.iter().filter_map(shallow).fold(0.0, f64::max);
        let promise = |(candidate, found): (&Candidate, &Finding)| {
            0.6 * candidate.probability.ln()
                - 10.0 * shallow(found).map_or(0.1, |score| (best_shallow - score).min(0.3))
        };
        let mut order: Vec<(usize, f64)> = self.intuition.iter().zip(&self.findings).map(promise).enumerate().collect();
        order.sort_by(|a, b| b.1.total_cmp(&a.1));
        let bar = order[0].1 - 0.6 * HOPELESS;
        let promising =
            order.iter().enumerate().take(MOST_CANDIDATES).filter(|&(place, &(_, promise))| place < 2 || promise > bar);
        promising.for_each(|(_, &(index, _))| self.findings[index].is_candidate = true);
        let mut moves = Vec::new();
        for (candidate, found) in self.intuition.iter().zip(&mut self.findings) {
            found.is_candidate |= Some(&candidate.step) == self.best.moves.first();
            moves.extend(found.is_candidate.then_some(candidate.step));
        }
        moves
    }

    /// The same findings beside another ranking of the same moves.
    pub(super) fn beside(&self, intuition: Vec<Candidate>) -> Self {
        let finding = |candidate: &Candidate| {
            let place = self.intuition.iter().position(|known| known.step == candidate.step);
            place.map_or_else(Finding::default, |place| self.findings[place].clone())
        };
        Self { findings: intuition.iter().map(finding).collect(), intuition, best: self.best.clone(), ..*self }
    }

    /// The chance by intuition that its favourite is not played.
    pub fn doubt(&self) -> f64 {
        1.0 - self.intuition[0].probability
    }

    /// How much the search's move surprises intuition, as the expected score that its favourite loses, if it is unlikely.
    pub fn surprise(&self) -> f64 {
        let (Some((best, value)), Some(natural)) = (self.best_at(self.depth), self.findings[0].at(self.depth)) else {
            return 0.0;
        };
        let mates = f64::from(value.mate().is_some() && natural.mate().is_none());
        (1.0 - self.intuition[best].probability) * (expected_score(value) - expected_score(natural)).max(mates)
    }

    /// The candidate with the highest value at `depth`, and that value.
    pub(super) fn best_at(&self, depth: u32) -> Option<(usize, Value)> {
        let compared =
            self.findings.iter().enumerate().filter(|(_, found)| found.is_candidate || depth <= SHALLOW_DEPTH);
        compared.filter_map(|(index, found)| Some((index, found.at(depth)?))).max_by_key(|&(_, value)| value)
    }
}

/// From 0 to 1. People care little for one more pawn once the game is decided, but they do prefer a mate.
pub(super) fn expected_score(value: Value) -> f64 {
    let pawns = value.pawns();
    0.8 / (1.0 + (-pawns / 1.6).exp()) + 0.2 / (1.0 + (-pawns / 8.0).exp())
}
