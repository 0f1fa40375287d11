//! Going over a game: how likely each move was, what it cost, and why. `docs/review.md` has the method.
//!
//! ```
//! use degroot::{games, judgement::review::Reviewer, memory::intuition::Intuition};
//!
//! let game = games::parse_position("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#")?;
//! let review = Reviewer::new(Intuition::built_in()).review(&game, &())?;
//! assert!(review.moves[5].as_ref().is_some_and(|reviewed| reviewed.is_mistake()));
//! # Ok::<(), degroot::Error>(())
//! ```

mod analysis;
mod annotation;
mod openings;
mod profile;
mod severity;
mod signature;

use rayon::prelude::*;
use serde::Serialize;
use shakmaty::{Chess, Move, Position};

use self::analysis::Care;
pub(crate) use self::profile::{Example, Profile, Weakness};
pub use self::{openings::Opening, severity::Severity};
use super::Thinker;

use crate::{
    Progress, Result,
    advisor::{Advisor, Budget, Candidate, Question, Reason, think_label},
    games::{Game, Scale, Setting, play},
    ideas::{Effort, Explainer, Point},
    perception::Played,
    search::{EngineCommand, Limits, Line, Searchers, Tablebases, Value},
};

/// A move that loses this many points of winning chance is a mistake.
pub(crate) const MISTAKE: f64 = 10.0;
/// A move that loses less than this is as good as the best.
const NEGLIGIBLE: f64 = 2.0;
/// From this probability on a move is natural, and below it it is one that few would play.
const NATURAL: f64 = 0.1;
/// A move is a trap if the replies that lose this much are together this likely.
const TRAP: (f64, f64) = (15.0, 0.25);
/// How many points stronger the stronger player is.
const STRONGER: u16 = 400;
/// The calculation behind the probabilities, as a share of the search of a position.
const CALCULATED_SHARE: f64 = 0.1;
const USUAL_NODES: u64 = 48_000;

/// What stands out about a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A mistake that many of that rating would make: the pattern misleads.
    NaturalMistake,
    /// A mistake that few of that rating would make.
    Oversight,
    /// The best move, and the one that most would play.
    Easy,
    /// The best move, where few would find it and the likeliest move is clearly worse.
    Rare,
}

/// A move, and how likely it is for some player.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The move.
    pub mv: Move,
    /// Its probability.
    pub probability: f64,
    /// The chunks that speak for it, strongest first.
    pub reasons: Vec<Reason>,
}

/// Likely replies that lose.
#[derive(Clone, Debug)]
pub struct Trap {
    /// The likeliest of them.
    pub reply: Move,
    /// What that loses, in points of winning chance.
    pub cost: f64,
    /// How likely they are together, at the opponent's rating.
    pub probability: f64,
    /// Whether the opponent played one of them.
    pub worked: bool,
}

/// One move of a game.
///
/// ```
/// # use degroot::{games, judgement::review::Reviewer, memory::intuition::Intuition};
/// let game = games::parse_position("f3 e5 g4")?;
/// let review = Reviewer::new(Intuition::built_in()).review(&game, &())?;
/// assert!(review.moves[2].as_ref().is_some_and(|g4| g4.is_mistake() && g4.cost > 20.0));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reviewed {
    /// The position before it.
    pub position: Chess,
    /// The rating at which it is judged, on the players' own scale.
    pub rating: u16,
    /// The stronger player's, which is no higher than the model can tell apart.
    pub stronger_rating: u16,
    /// The move.
    pub played: Choice,
    /// The best move.
    pub best: Choice,
    /// The play expected from the best move on.
    pub line: Vec<Move>,
    /// What a stronger player would most likely play.
    pub stronger: Choice,
    /// How likely the move played, and the best move, are for that player.
    pub for_stronger: [f64; 2],
    /// The position's worth to the mover, before and after it.
    pub values: [Value; 2],
    /// The points of winning chance that it loses, of 100.
    pub cost: f64,
    /// Its mark, if it is a bad move.
    pub severity: Option<Severity>,
    /// What stands out about it.
    pub kind: Option<Kind>,
    /// What it does, allows or misses. A profile has this only for mistakes.
    pub point: Point,
    /// The trap that it sets.
    pub trap: Option<Trap>,
}

impl Reviewed {
    /// Whether it is a mistake or a blunder.
    pub fn is_mistake(&self) -> bool {
        self.severity >= Some(Severity::Mistake)
    }
}

/// A game that has been gone over.
///
/// ```
/// # use degroot::{games, judgement::review::Reviewer, memory::intuition::Intuition};
/// let game = games::parse_position("f3 e5 g4")?;
/// # use degroot::answers::Show;
/// let pgn = Reviewer::new(Intuition::built_in()).review(&game, &())?.text();
/// assert!(pgn.contains("Qh4 mate"));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Review {
    /// The game as it was given.
    pub game: Game,
    /// One for each ply of its main line, and none for a null move.
    pub moves: Vec<Option<Reviewed>>,
    /// The scale of its ratings.
    pub scale: Scale,
    /// As `--think` takes it: whether its probabilities have had a search.
    pub think: String,
}

/// Asks an advisor what people would play, and an engine what is best.
///
/// ```
/// # use degroot::{games, judgement::review::Reviewer, memory::intuition::Intuition};
/// let game = games::parse_position("f3 e5 g4")?;
/// let mut reviewer = Reviewer::new(Intuition::built_in());
/// reviewer.rating = Some(1200);
/// assert_eq!(reviewer.review(&game, &())?.moves.len(), 3);
/// # Ok::<(), degroot::Error>(())
/// ```
pub struct Reviewer<'a> {
    /// A rating to use in place of the players' own: on `scale`, or else on FIDE's before March 2024.
    pub rating: Option<u16>,
    /// The scale of the games' ratings, if their sites should not decide it.
    pub scale: Option<Scale>,
    /// The search of a position on average. A quiet one gets less, and one where a verdict is in doubt much more.
    pub limits: Limits,
    /// Whether the probabilities are checked by a short search too.
    pub calculates: bool,
    advisor: &'a dyn Advisor,
    searchers: Searchers,
}

impl<'a> Reviewer<'a> {
    /// With our engine, and a search that gives the same result on any machine.
    pub fn new(advisor: &'a dyn Advisor) -> Self {
        Self {
            rating: None,
            scale: None,
            limits: Limits::nodes(USUAL_NODES),
            calculates: advisor.usual_rating().is_some(),
            advisor,
            searchers: Searchers::default(),
        }
    }

    /// Searches with a UCI engine in place of ours.
    ///
    /// # Errors
    ///
    /// If the engine does not start.
    pub fn with_engine(self, engine: impl Into<EngineCommand>) -> Result<Self> {
        Ok(Self { searchers: Searchers::new(Some(&engine.into()))?, ..self })
    }

    /// The same with Syzygy tables, for our engine and for the points of moves.
    pub fn with_tablebases(mut self, tables: Tablebases) -> Self {
        self.searchers.tablebases = tables;
        self
    }

    /// Goes over a game's main line, on all threads.
    ///
    /// # Errors
    ///
    /// If the engine or the advisor fails, or the signals of its limits stop it.
    pub fn review(&self, game: &Game, progress: &dyn Progress) -> Result<Review> {
        self.review_with(game, Care::FULL, progress)
    }

    fn review_with(&self, game: &Game, care: Care, progress: &dyn Progress) -> Result<Review> {
        let mut positions = vec![game.start.clone()];
        for (ply, &mv) in game.moves.iter().enumerate() {
            positions.push(positions[ply].clone());
            play(&mut positions[ply + 1], mv);
        }
        progress.start("Reviewing", Some(positions.len() as u64));
        let lines = self.analyse(game, &positions, care, progress)?;
        let budget = match (self.limits.nodes, self.limits.time) {
            (_, Some(time)) => Budget::Time(time.mul_f64(CALCULATED_SHARE)),
            (nodes, _) => Budget::Nodes((nodes.unwrap_or(USUAL_NODES) as f64 * CALCULATED_SHARE) as u64),
        };
        let (thinker, setting) = (Thinker::new(self.advisor, budget), game.setting(self.scale));
        let people = (if self.calculates && care.weighs_alternatives { &thinker } else { self.advisor }, &setting);
        let judge = |(ply, mv): (usize, &Option<Move>)| {
            let mv = mv.filter(|_| care.sides[positions[ply].turn()]);
            mv.map(|mv| self.judge(game, care, people, (ply, &positions[ply], mv), [&lines[ply], &lines[ply + 1]]))
                .transpose()
        };
        let judged: Vec<_> = game.moves.par_iter().enumerate().with_max_len(1).map(judge).collect::<Result<_>>()?;

        let (mut moves, temptations): (Vec<_>, Vec<_>) = judged.into_iter().map(Option::unzip).unzip();
        for (setter, trap) in moves.iter_mut().zip(temptations.into_iter().skip(1)) {
            setter.iter_mut().for_each(|setter: &mut Reviewed| setter.trap = trap.clone().flatten());
        }
        let think = think_label(self.calculates.then(|| self.limits.time.map_or(Budget::AUTO, Budget::Time)));
        Ok(Review { game: game.clone(), moves, scale: setting.shared.scale, think })
    }

    /// A move, and the trap that its player stood before.
    fn judge(
        &self,
        game: &Game,
        care: Care,
        (people, setting): (&dyn Advisor, &Setting),
        (ply, position, mv): (usize, &Chess, Move),
        [best, next]: [&Line; 2],
    ) -> Result<(Reviewed, Option<Trap>)> {
        let (mover, scale) = (position.turn(), setting.shared.scale);
        let given = self.rating.map(|rating| if self.scale.is_some() { scale.to_fide(rating) } else { rating });
        let own = Question::new(position).after(&game.moves[..ply]).under(setting.at(ply, mover));
        let own = own.rated(given.or(setting.ratings[mover])).or_usual(self.advisor);
        let (level, scale) = (
            own.rating.unwrap_or_default(),
            if given.is_some() { self.scale.map_or(Scale::Fide, |_| scale) } else { own.conditions.scale },
        );
        let rating = self.rating.or(game.written_rating(mover)).unwrap_or_else(|| scale.from_fide(level));
        let stronger_rating = (rating.saturating_add(STRONGER)).min(scale.range()[1]).max(scale.range()[0]).max(rating);
        let (stronger, best_move) =
            (own.rated(scale.to_fide(stronger_rating)), best.moves.first().copied().unwrap_or(mv));
        let both = people.ranked_at(own, &[level, scale.to_fide(stronger_rating)])?;
        let [ranked, ranked_stronger] = [&both[0], &both[1]];
        let probability = |ranked: &[Candidate], mv: Move| {
            ranked.iter().find(|found| found.step == mv).map_or(0.0, |found| found.probability)
        };
        let choice = |question: Question<'_>, ranked: &[Candidate], mv: Move| -> Result<Choice> {
            let reasons =
                self.advisor.explain(question, &[mv])?.into_iter().flat_map(|explanation| explanation.reasons);
            Ok(Choice {
                mv,
                probability: probability(ranked, mv),
                reasons: reasons.filter(|reason| reason.weight > 0.0).collect(),
            })
        };
        // Where the result is known, the engine's opinion gives way, unless it has seen a repetition.
        let tables = &self.searchers.tablebases;
        let after = || {
            tables
                .result(&Played::new(position, mv).after)
                .filter(|is| is.winner() != Some(position.turn()) || next.value != Value::default())
        };
        let keeps_result = tables.result(position).is_some_and(|was| after() == Some(was));
        let (played, is_sound) = (choice(own, ranked, mv)?, mv == best_move || keeps_result);
        let (cost, severity) = if is_sound {
            (0.0, None)
        } else {
            (severity::loss(best.value, -next.value), Severity::of(best.value, -next.value))
        };
        let mut likely = Vec::new();
        for candidate in ranked.iter().take(3).filter(|found| care.weighs_alternatives && found.probability >= NATURAL)
        {
            let loses = match candidate.step {
                other if other == best_move => 0.0,
                other if other == mv => cost,
                other => self.cost_of(game, ply, other, best.value)?,
            };
            likely.push((candidate, loses));
        }
        let losing = || likely.iter().filter(|(_, loses)| *loses >= TRAP.0);
        let trap = losing().next().map(|&(first, cost)| Trap {
            reply: first.step,
            cost,
            probability: losing().map(|(found, _)| found.probability).sum(),
            worked: losing().any(|(found, _)| found.step == mv),
        });
        let kind = match () {
            _ if severity >= Some(Severity::Mistake) => {
                Some(if played.probability >= NATURAL { Kind::NaturalMistake } else { Kind::Oversight })
            }
            _ if cost >= NEGLIGIBLE || severity.is_some() => None,
            _ if played.probability >= 0.5 => Some(Kind::Easy),
            _ => (played.probability < NATURAL && likely.first().is_some_and(|(_, loses)| *loses >= MISTAKE / 2.0))
                .then_some(Kind::Rare),
        };
        let is_explained = care.weighs_alternatives || severity >= Some(Severity::Mistake);
        let (so_far, effort) = (
            game.first(ply),
            if severity.is_some() || kind == Some(Kind::Rare) { Effort::Full } else { Effort::Brief },
        );
        let explainer = Explainer::new(&so_far).with_tablebases(tables.clone());
        let reviewed = Reviewed {
            position: position.clone(),
            rating,
            stronger_rating,
            best: choice(stronger, ranked, best_move)?,
            line: best.moves.clone(),
            stronger: choice(stronger, ranked_stronger, ranked_stronger[0].step)?,
            for_stronger: [mv, best_move].map(|mv| probability(ranked_stronger, mv)),
            values: [best.value, -next.value],
            point: if is_explained { explainer.judged(mv, [best, next], effort)? } else { Point::default() },
            played,
            cost,
            severity,
            kind,
            trap: None,
        };
        Ok((reviewed, trap.filter(|trap| trap.probability >= TRAP.1)))
    }
}
