//! The trait that every method implements, with its question and its answers.

mod budget;
mod thinking_time;

use std::ops::Deref;

use serde::{Serialize, Serializer};
use shakmaty::{Bitboard, Chess, Move, Position};

pub(crate) use self::budget::think_label;
pub use self::{budget::Budget, thinking_time::ThinkingTime};
use crate::{
    Result,
    games::{Conditions, Ply, Scale, Site, Turn},
};

/// The most reasons that an [`Explanation`] shows.
pub const MAX_REASONS: usize = 5;

/// The rating assumed for a mover who has none, in learning and in predicting.
pub(crate) const DEFAULT_RATING: u16 = 2200;

/// The end of `moves`: more of it than any method looks back on.
pub(crate) fn latest(moves: &[Ply]) -> &[Ply] {
    &moves[moves.len().saturating_sub(16)..]
}

/// A position in which somebody must move.
///
/// ```
/// # use degroot::{advisor::{Advisor, Question}, games, memory::intuition::Intuition};
/// let game = games::parse_position("e4 e5")?;
/// let position = game.end();
/// let question = Question::new(&position).after(&game.moves).rated(1500);
/// assert_eq!(Intuition::built_in().ranked(question)?.len(), 29);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Question<'a> {
    /// The position.
    pub position: &'a Chess,
    /// The moves that led to it, oldest first, as far as they are known.
    pub recent: &'a [Ply],
    /// The mover's rating on FIDE's scale before March 2024, if known. [`Scale`] converts others.
    pub rating: Option<u16>,
    /// The kind of play, the opponent and the clocks.
    pub conditions: Conditions,
}

impl<'a> Question<'a> {
    /// A bare position.
    pub fn new(position: &'a Chess) -> Self {
        Self { position, recent: &[], rating: None, conditions: Conditions::default() }
    }

    /// The same after these moves, oldest first.
    pub fn after(self, recent: &'a [Ply]) -> Self {
        Self { recent, ..self }
    }

    /// The same for a mover of this rating, on FIDE's scale.
    pub fn rated(self, rating: impl Into<Option<u16>>) -> Self {
        Self { rating: rating.into(), ..self }
    }

    /// The same under these conditions.
    pub fn under(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    /// The same with the advisor's usual rating, and its kind of play, if the mover has no rating.
    pub(crate) fn or_usual(self, advisor: &(impl Advisor + ?Sized)) -> Self {
        if self.rating.is_some() {
            return self;
        }
        let (usual, mut conditions) =
            (Conditions::new(advisor.usual_scale(), self.conditions.time_control), self.conditions);
        if conditions.scale.site() == Site::Board && usual.scale != Scale::Fide {
            (conditions.scale, conditions.speed) = (usual.scale, conditions.speed.or(usual.speed));
        }
        self.rated(advisor.usual_rating().unwrap_or(DEFAULT_RATING)).under(conditions)
    }
}

impl<'a> From<Turn<'a>> for Question<'a> {
    fn from(turn: Turn<'a>) -> Self {
        Self { position: turn.position, recent: turn.recent, rating: turn.rating, conditions: turn.conditions }
    }
}

/// A legal move, and what a method makes of it.
///
/// ```
/// # use degroot::{advisor::{Advisor, Question}, games, memory::intuition::Intuition};
/// let position = games::parse_position("e4 Nf6 e5")?.end();
/// let ranked = Intuition::built_in().ranked(Question::new(&position))?;
/// assert!((ranked.iter().map(|candidate| candidate.probability).sum::<f64>() - 1.0).abs() < 1e-5);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// The move.
    pub step: Move,
    /// The method's own figure. Higher is likelier.
    pub score: f64,
    /// The chance that it is played. A position's probabilities add up to 1.
    pub probability: f64,
    /// How many chunks support it. With none, it is not proposed.
    pub chunks: u32,
}

/// What a method makes of a position. It is a buffer that can be used again, and may gain fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// Every legal move, in no particular order.
    pub candidates: Vec<Candidate>,
    /// The chances that the mover wins, draws and loses against this opponent, from methods that can say.
    pub result: Option<[f64; 3]>,
    /// How long the mover will think, from methods that can say, if the speed of play is known.
    pub thinking_time: Option<ThinkingTime>,
    /// The share of the probabilities that comes from one player's own games with this position.
    pub remembered: f64,
}

/// A chunk that moved a move's score.
///
/// ```
/// # use degroot::{advisor::{Advisor, Question}, games, memory::intuition::Intuition};
/// let position = games::parse_position("e4 Nf6 e5")?.end();
/// let retreat = games::parse_move("Nd5", &position)?;
/// let why = Intuition::built_in().explain(Question::new(&position), &[retreat])?.remove(0);
/// assert!(why.reasons.iter().any(|reason| reason.weight > 0.0 && reason.text.contains("knight")));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Reason {
    /// The squares it covers, on the real board.
    #[serde(serialize_with = "serialize_squares")]
    #[schemars(with = "Vec<String>")]
    pub squares: Bitboard,
    /// What it says, in a player's words.
    pub text: String,
    /// What it adds to the score. Negative counts against the move.
    pub weight: f64,
}

pub(crate) fn serialize_squares<S: Serializer>(squares: &Bitboard, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(squares.into_iter().map(|square| square.to_string()))
}

/// Why a move has its score: the weights and the remainder add up to it.
///
/// ```
/// # use degroot::{advisor::{Advisor, Question}, games, memory::intuition::Intuition};
/// let position = games::parse_position("e4 Nf6 e5")?.end();
/// let (model, question) = (Intuition::built_in(), Question::new(&position));
/// let best = model.ranked(question)?[0];
/// let why = model.explain(question, &[best.step])?.remove(0);
/// let weights: f64 = why.reasons.iter().map(|reason| reason.weight).sum();
/// assert!((weights + why.remainder - best.score).abs() < 1e-6);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Explanation {
    /// The strongest reasons, strongest first.
    pub reasons: Vec<Reason>,
    /// The part of the score that these reasons leave.
    pub remainder: f64,
}

impl Explanation {
    /// Keeps the strongest of `reasons`, and leaves the rest of `score` as the remainder.
    pub fn of(score: f64, mut reasons: Vec<Reason>) -> Self {
        reasons.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        reasons.truncate(MAX_REASONS);
        Self { remainder: score - reasons.iter().map(|reason| reason.weight).sum::<f64>(), reasons }
    }
}

/// How far a ranking can be trusted.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Confidence {
    /// How often, in percent, the move played is among the first four of such a ranking.
    pub top4: f64,
    /// What gave the ranking, and where the figure comes from.
    pub basis: String,
}

/// Where the best of the `played` moves stands among the candidates, from 1. A tie never counts in its favour.
pub(crate) fn rank_of(candidates: &[Candidate], played: &[Move]) -> usize {
    let right = candidates.iter().filter(|candidate| played.contains(&candidate.step));
    let best = right.map(|candidate| candidate.score).fold(f64::NEG_INFINITY, f64::max);
    1 + candidates.iter().filter(|candidate| candidate.score >= best && !played.contains(&candidate.step)).count()
}

/// Something that has learned which moves people play.
///
/// ```
/// # use degroot::{advisor::{Advisor, Question}, games, memory::intuition::Intuition};
/// let position = games::parse_position("e4 Nf6 e5")?.end();
/// let ranked = Intuition::built_in().ranked(Question::new(&position))?;
/// assert_eq!(games::san(&position, ranked[0].step), "Nd5");
/// # Ok::<(), degroot::Error>(())
/// ```
pub trait Advisor: Send + Sync {
    /// Replaces the content of `ranking`.
    ///
    /// # Errors
    ///
    /// If it relies on another program that fails, or on a file that proves damaged.
    fn rank(&self, question: Question<'_>, ranking: &mut Ranking) -> Result<()>;

    /// The reasons for each of these legal moves. Kept apart from ranking, so that search never pays for words.
    ///
    /// # Errors
    ///
    /// As [`Advisor::rank`].
    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Result<Vec<Explanation>>;

    /// How far this position's ranking can be trusted, for methods that can say.
    fn confidence(&self, _question: Question<'_>) -> Option<Confidence> {
        None
    }

    /// The rating that it assumes for a mover who has none, if its advice depends on ratings.
    fn usual_rating(&self) -> Option<u16> {
        None
    }

    /// The scale of the player whom it imitates.
    fn usual_scale(&self) -> Scale {
        Scale::Fide
    }

    /// The search with which it checks its advice, if any.
    fn budget(&self) -> Option<Budget> {
        None
    }

    /// As [`Advisor::ranked`] at each of these ratings. Any search is made only once, for the question as it stands.
    ///
    /// # Errors
    ///
    /// As [`Advisor::rank`].
    fn ranked_at(&self, question: Question<'_>, ratings: &[u16]) -> Result<Vec<Vec<Candidate>>> {
        ratings.iter().map(|&rating| self.ranked(question.rated(rating))).collect()
    }

    /// Every legal move, best first. Equal scores are in the order of their UCI names.
    ///
    /// # Errors
    ///
    /// As [`Advisor::rank`].
    fn ranked(&self, question: Question<'_>) -> Result<Vec<Candidate>> {
        self.ranking(question).map(|ranking| ranking.candidates)
    }

    /// The same with the rest of the answer.
    ///
    /// # Errors
    ///
    /// As [`Advisor::rank`].
    fn ranking(&self, question: Question<'_>) -> Result<Ranking> {
        let mut ranking = Ranking { candidates: Vec::with_capacity(64), ..Ranking::default() };
        self.rank(question, &mut ranking)?;

        let name = |step: Move| {
            let uci = step.to_uci(question.position.castles().mode());
            (
                [uci.from(), uci.to()].map(|square| square.map(|square| square.coords())),
                step.promotion().map(|role| role.char()),
            )
        };
        ranking
            .candidates
            .sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then_with(|| name(a.step).cmp(&name(b.step))));
        Ok(ranking)
    }
}

/// A reference to an advisor, or a box of one, is an advisor.
impl<A: Deref<Target: Advisor> + Send + Sync> Advisor for A {
    fn rank(&self, question: Question<'_>, ranking: &mut Ranking) -> Result<()> {
        (**self).rank(question, ranking)
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Result<Vec<Explanation>> {
        (**self).explain(question, moves)
    }

    fn confidence(&self, question: Question<'_>) -> Option<Confidence> {
        (**self).confidence(question)
    }

    fn usual_rating(&self) -> Option<u16> {
        (**self).usual_rating()
    }

    fn usual_scale(&self) -> Scale {
        (**self).usual_scale()
    }

    fn budget(&self) -> Option<Budget> {
        (**self).budget()
    }

    fn ranked_at(&self, question: Question<'_>, ratings: &[u16]) -> Result<Vec<Vec<Candidate>>> {
        (**self).ranked_at(question, ratings)
    }
}
