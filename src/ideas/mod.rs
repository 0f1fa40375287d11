//! What a move does: its ideas, each proved by the rules or by a search, and its point in a coach's words.
//!
//! ```
//! use degroot::{games, ideas::{Effort, Explainer, IdeaKind}};
//!
//! let game = games::parse_position("e4 e5 Bc4 Nc6 Qh5")?;
//! let point = Explainer::new(&game).explain(games::parse_move("g6", &game.end())?, Effort::Full)?;
//! assert_eq!(point.point, "Stops Qxf7 mate, and attacks the queen.");
//! assert_eq!(point.ideas[0].kind, IdeaKind::Defence);
//! # Ok::<(), degroot::Error>(())
//! ```

mod analysis;
mod faults;
mod intentions;
mod merits;
mod motifs;
mod point;
mod tactics;
mod threats;

use std::{cell::RefCell, sync::OnceLock};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Bitboard, Move, Position};

use self::{analysis::Analysis, faults::Loss, merits::Prospect, threats::Threat};
pub use crate::perception::purposes::IdeaKind;
use crate::{
    Error, Result,
    advisor::serialize_squares,
    games::Game,
    perception::Played,
    search::{Engine, Guidance, Line, Searcher, Tablebases, Value},
};

/// One thing that a move does, allows or misses.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Idea {
    /// What it is about.
    pub kind: IdeaKind,
    /// The idea as a sentence.
    pub text: String,
    /// The squares that it is about.
    #[serde(serialize_with = "serialize_squares")]
    #[schemars(with = "Vec<String>")]
    pub squares: Bitboard,
    /// Whether it speaks against the move.
    pub against: bool,
    /// The moves that show it, in UCI notation, from the position before the move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub line: Vec<String>,
    /// The move that is threatened, prepared or stopped, in UCI notation.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// How many pawns' worth the move wins by force, or if negative loses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<i32>,
    #[serde(skip)]
    is_decisive: bool,
}

impl Idea {
    /// Whether it wins material, mates, or settles the result.
    pub fn is_decisive(&self) -> bool {
        self.is_decisive
    }
}

/// The point of a move.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Point {
    /// One or two sentences.
    pub point: String,
    /// At most three, most important first.
    pub ideas: Vec<Idea>,
}

/// How closely a move is looked at. Searches count nodes, so the words are the same on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A doubtful move is searched more deeply.
    Full,
    /// For a move that is shown beside the one in question. It is faulted only for a serious loss.
    Moderate,
    /// For a move that is one of many. It is faulted only for what is plain.
    Brief,
}

/// The searches of a move and of the best move, as multiples of an ordinary one. Each is made while the move is in doubt.
const DEPTHS: [f64; 3] = [2.0, 10.0, 60.0];
/// A move that seems this many centipawns worse than the best is in doubt.
const DOUBT: i32 = 30;

/// Explains the moves of one position.
pub struct Explainer<'a> {
    game: &'a Game,
    tables: Tablebases,
    /// The best line by each of [`DEPTHS`].
    best: [Kept<Line>; DEPTHS.len()],
    /// What the opponent threatens.
    standing: Kept<Option<Threat>>,
}

type Kept<T> = OnceLock<Result<T, String>>;

impl<'a> Explainer<'a> {
    /// For the end of a game.
    pub fn new(game: &'a Game) -> Self {
        Self { game, best: Default::default(), tables: Tablebases::default(), standing: OnceLock::new() }
    }

    /// The same with Syzygy tables.
    pub fn with_tablebases(self, tables: Tablebases) -> Self {
        Self { tables, ..self }
    }

    /// Lends this thread's engine, which has forgotten all earlier searches.
    fn analyse<T>(&self, effort: Effort, work: impl FnOnce(&mut Analysis<'_>) -> Result<T>) -> Result<T> {
        thread_local!(static ENGINE: RefCell<Option<Engine<'static>>> = const { RefCell::new(None) });
        ENGINE.with_borrow_mut(|engine| {
            engine.as_mut().map_or(Ok(()), Engine::new_game)?;
            let (engine, game) = (engine.get_or_insert_with(|| Engine::sized(1, None, Guidance::NONE)), self.game);
            engine.tablebases = self.tables.clone();
            work(&mut Analysis {
                engine,
                game,
                position: game.end(),
                nodes: if effort == Effort::Brief { 600 } else { 5000 },
            })
        })
    }

    /// A search that all the position's moves share.
    fn shared<'b, T>(&self, kept: &'b Kept<T>, work: impl FnOnce(&mut Analysis<'_>) -> Result<T>) -> Result<&'b T> {
        kept.get_or_init(|| self.analyse(Effort::Full, work).map_err(|error| error.to_string()))
            .as_ref()
            .map_err(Error::invalid)
    }

    /// The point of a legal move.
    ///
    /// # Errors
    ///
    /// Only if the program is broken.
    pub fn explain(&self, mv: Move, effort: Effort) -> Result<Point> {
        let played = Played::new(&self.game.end(), mv);
        let loss = |best: &Line, reply: &Line| {
            if best.moves.first() == Some(&mv) {
                Loss::None
            } else {
                Loss::between(best.value.in_lichess_pawns(), -reply.value.in_lichess_pawns())
            }
        };
        let search = |depth: usize| self.analyse(effort, |analysis| analysis.search(&[Some(mv)], DEPTHS[depth]));
        let (mut best, mut reply) = (self.best(0)?, search(0)?);
        let gap = |best: &Line, reply: &Line| {
            if best.moves.first() == Some(&mv) { 0 } else { best.value.centipawns() + reply.value.centipawns() }
        };
        for depth in 1..DEPTHS.len() {
            let (loss, is_behind, is_first) = (loss(best, &reply), gap(best, &reply) >= DOUBT, depth == 1);
            let is_doubtful = match effort {
                Effort::Full if is_first => {
                    loss > Loss::None || is_behind || played.net() < 0 || played.after.is_check()
                }
                Effort::Full => loss > Loss::None || is_behind && best.value.centipawns().abs() < 400,
                Effort::Moderate if is_first => loss > Loss::None,
                // A sacrifice may be sound after all.
                Effort::Moderate => loss == Loss::Serious && played.net() < 0,
                Effort::Brief => false,
            };
            if !is_doubtful {
                break;
            }
            let (deeper, answer) = rayon::join(|| self.best(depth), || search(depth));
            (best, reply) = (deeper?, answer?);
        }
        let loss = match (effort, loss(best, &reply)) {
            (Effort::Full, loss) | (Effort::Moderate, loss @ Loss::Serious) => loss,
            (_, loss) if gap(best, &reply) >= 200 => loss,
            _ => Loss::None,
        };
        self.point((played, reply), best, loss, effort)
    }

    /// Makes the searches that every move needs, before the moves are known. An error is kept for whoever asks.
    pub(crate) fn prepare(&self) {
        drop((self.best(0), self.shared(&self.standing, threats::standing)));
    }

    fn best(&self, depth: usize) -> Result<&Line> {
        self.shared(&self.best[depth], |analysis| analysis.search(&[], DEPTHS[depth]))
    }

    /// The points of several legal moves, on all threads. Of the first `closely`, one gets the full effort and the others
    /// a moderate one.
    ///
    /// # Errors
    ///
    /// Only if the program is broken.
    pub fn explain_all(&self, moves: &[Move], closely: usize) -> Result<Vec<Point>> {
        let effort = |place: usize| match place {
            _ if place >= closely => Effort::Brief,
            0 => Effort::Full,
            _ => Effort::Moderate,
        };
        let explain = |(place, &mv): (usize, &Move)| self.explain(mv, effort(place));
        moves.par_iter().enumerate().with_max_len(1).map(explain).collect()
    }

    /// The point of a move that has been judged already, by the best lines before and after it, in Lichess's pawns.
    pub(crate) fn judged(&self, mv: Move, [best, reply]: [&Line; 2], effort: Effort) -> Result<Point> {
        let loss = if best.moves.first() == Some(&mv) { Loss::None } else { Loss::between(best.value, -reply.value) };
        let [best, reply] = [best, reply].map(|line| Line { value: line.value.in_our_pawns(), ..line.clone() });
        self.point((Played::new(&self.game.end(), mv), reply), &best, loss, effort)
    }

    fn point(&self, (played, reply): (Played, Line), best: &Line, loss: Loss, effort: Effort) -> Result<Point> {
        let standing = self.shared(&self.standing, threats::standing)?.as_ref();
        self.analyse(effort, |analysis| self.weigh(analysis, (played, reply), (best, standing), loss, effort))
    }

    fn weigh(
        &self,
        analysis: &mut Analysis<'_>,
        (played, reply): (Played, Line),
        (best, standing): (&Line, Option<&Threat>),
        mut loss: Loss,
        effort: Effort,
    ) -> Result<Point> {
        let (position, known) =
            (analysis.position.clone(), |played: &Played| faults::known_value(&self.tables, played));
        let mut better = best.moves.first().map(|&first| Played::new(&position, first));
        // Where the result is known, the engine's opinion gives way.
        if let Some(own) = known(&played) {
            let others =
                better.iter().cloned().chain(position.legal_moves().into_iter().map(|mv| Played::new(&position, mv)));
            match Vec::from_iter(others).into_iter().find(|other| known(other) > Some(own)) {
                Some(other) => (better, loss) = (Some(other), Loss::Serious),
                None if better.as_ref().and_then(known).is_some()
                    && best.value.mate().is_none_or(|moves| moves > 3) =>
                {
                    loss = Loss::None
                }
                None => {}
            }
        }
        let own = Prospect::new(analysis, played, reply)?;
        let mut merits =
            own.merits(analysis, standing, better.as_ref().map(|better| better.mv).filter(|_| loss > Loss::None))?;

        let Some(better) = better.filter(|_| loss > Loss::None) else {
            merits.extend(faults::slower_mate(&own, best));
            return Ok(point::compose(Vec::new(), point::distinct(merits), None, &own.played));
        };
        let after_best = match best.moves.split_first() {
            Some((&first, rest)) if first == better.mv => {
                let value = best
                    .value
                    .mate()
                    .filter(|&moves| moves > 0)
                    .map_or(-best.value, |moves| Value::from_mate(1 - moves));
                Line { moves: rest.to_vec(), value, ..Line::default() }
            }
            _ => analysis.search(&[Some(better.mv)], 1.0)?,
        };
        let best = Prospect::new(analysis, better, after_best)?;
        let mut faults = Vec::from_iter(
            faults::drawn(analysis, &own).or_else(|| faults::spoilt(&self.tables, &own.played, &best.played)),
        );
        let (allowed, missed) =
            (faults::allowed(analysis, &own, &best, standing)?, faults::missed(analysis, &own, &best));
        // The greater of the two is the point.
        let is_missed_first =
            missed.first().map(|claim| claim.worth + 1000) > allowed.first().map(|claim| claim.worth + 30);
        faults.extend(if is_missed_first { [missed, allowed] } else { [allowed, missed] }.concat());
        if faults.is_empty() && effort != Effort::Brief {
            let shown = faults::shown(analysis, &own, &best)?.filter(|claim| {
                claim.line.len() <= 4
                    || loss == Loss::Serious
                    || claim.line.len() <= 6 && claim.line[0] == own.played.mv
            });
            // A long line is easier to follow after a word on how it starts, and a plain threat says more than a distant pawn.
            let plies = shown.as_ref().map_or(0, |claim| claim.line.len());
            if plies > 2 {
                faults.extend(
                    faults::conceded(analysis, &own, &best)?
                        .filter(|claim| plies > 6 || claim.worth >= faults::AGAINST + 80),
                );
            }
            faults.extend(shown);
        }
        if faults.is_empty() && (loss < Loss::Serious || effort == Effort::Brief) {
            return Ok(point::compose(faults, point::distinct(merits), None, &own.played));
        }
        let mut virtues = point::distinct(best.merits(analysis, standing, None)?);
        if virtues.first().is_none_or(|virtue| virtue.worth < 100) {
            virtues.splice(0..0, faults::blow(&best.played));
        }
        if faults.is_empty() {
            faults.extend(faults::conceded(analysis, &own, &best)?);
            faults.extend(virtues.first().map(|virtue| faults::passed_over(&best.played, virtue.clone())));
        } else {
            // What a refuted move was meant to do is worth a line, and what it would have won is not.
            merits.retain(|merit| {
                merit.line.is_empty()
                    && merit.worth >= point::NOTABLE
                    && !faults.iter().any(|fault| fault.kind == merit.kind)
            });
        }
        Ok(point::compose(
            point::distinct(faults),
            point::distinct(merits),
            Some((&best.played, &virtues)),
            &own.played,
        ))
    }
}
