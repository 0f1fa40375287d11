//! A problem, solved.

use std::time::{Duration, Instant};

use serde_json::json;
use shakmaty::{Bitboard, CastlingMode, Chess, EnPassantMode, Position, PositionError};

use super::Show;
use crate::{
    Result,
    games::{ASSUMED_CASTLING, Game, Tags, fen, numbered, san, uci},
    render::{Diagram, thousands},
    search::{
        Signals,
        mate::{Answer, Problem, Solution, Solver, Status},
    },
};

/// How a problem is taken.
#[derive(Clone, Copy, Debug)]
pub struct Solving {
    /// A length to use in place of the problem's own.
    pub within: Option<i32>,
    /// Whether any one mate will do.
    pub first: bool,
    /// The most time for it, and as much again for writing out its solution.
    pub time: Duration,
    /// If the solution is to be written out, for how many of the defender's moves it branches.
    pub depth: Option<u32>,
}

/// A problem and what was found.
pub struct Solved {
    position: Chess,
    tags: Tags,
    within: Option<i32>,
    is_first: bool,
    answer: Answer,
    solution: Option<Solution>,
    /// The castling rights that were not given, if the verdict is another without them.
    assumed_castling: Option<String>,
    seconds: f64,
}

impl Solved {
    /// Solves a record. After a set-up position its moves are the solution; in a game they lead to the problem.
    ///
    /// # Errors
    ///
    /// If it is not a direct mate.
    pub fn new(solver: &mut Solver, record: &Game, solving: Solving, signals: &Signals) -> Result<Self> {
        let record = &*record.as_problem();
        let (asked, began) = (record.stipulation()?, Instant::now());
        let position = if record.is_set_up() && !record.tags.is_empty() { record.start.clone() } else { record.end() };
        let (within, mut session) = (solving.within.or(asked), solver.start(Some(solving.time), signals));
        let answer = session.solve(&Problem { first: solving.first, ..Problem::new(&position, within) });
        let length = within
            .or(answer.mate_in)
            .filter(|&length| length > 0 && !solving.first && answer.status != Status::Unknown);
        session.allow(Some(solving.time));
        let solution = length
            .zip(solving.depth)
            .map(|(length, depth)| session.solution(&position, &answer, length.unsigned_abs(), depth));
        let assumed_castling = record.tags.get(ASSUMED_CASTLING).map(str::to_owned).filter(|_| {
            let mut setup = position.to_setup(EnPassantMode::Legal);
            setup.castling_rights = Bitboard::EMPTY;
            let without = setup.position(CastlingMode::Standard).or_else(PositionError::ignore_too_much_material);
            let Ok(without) = without.or_else(PositionError::ignore_impossible_check) else { return false };
            let other = solver
                .start(Some(solving.time), signals)
                .solve(&Problem { first: solving.first, ..Problem::new(&without, within) });
            let is_known = ![other.status, answer.status].contains(&Status::Unknown);
            is_known
                && (other.status != answer.status
                    || !solving.first && (other.mate_in, &other.keys) != (answer.mate_in, &answer.keys))
        });
        let (tags, seconds) = (record.problem_tags(within.or(answer.mate_in)), began.elapsed().as_secs_f64());
        Ok(Self { position, tags, within, is_first: solving.first, answer, solution, assumed_castling, seconds })
    }

    /// The solution with its variations, or else its main line.
    pub fn game(&self) -> Game {
        let written = self.solution.as_ref().filter(|solution| !solution.keys.is_empty());
        let mut game = Game {
            tags: self.tags.clone(),
            ..written.map_or_else(|| self.line(), |solution| solution.game(&self.position))
        };
        if self.answer.status != Status::Mate || self.assumed_castling.is_some() {
            game.comment(0, self.verdict());
        }
        game
    }

    /// Its FEN and then its text, without the board.
    pub fn brief(&self) -> String {
        format!("{}\n{}", fen(&self.position), self.words())
    }

    fn words(&self) -> String {
        let mut text = format!("{} ({} nodes, {:.2} s)\n", self.verdict(), thousands(self.answer.nodes), self.seconds);
        if !self.answer.line.is_empty() {
            text += &(numbered(&self.position, self.line().moves) + "\n");
        }
        if let Some(solution) = &self.solution {
            text += &solution.text(&self.position);
            text += if solution.is_complete {
                ""
            } else {
                "\nThe solution is not written out in full: --seconds allows more time.\n"
            };
        }
        text
    }

    fn diagram(&self) -> Diagram {
        let arrow = self.answer.line.first().and_then(|&key| Diagram::arrow_of(&self.position, key));
        let caption = vec![self.verdict(), numbered(&self.position, self.line().moves)];
        Diagram { arrow, caption, ..Diagram::new(self.position.board().clone()) }
    }

    fn line(&self) -> Game {
        Game {
            start: self.position.clone(),
            moves: self.answer.line.iter().copied().map(Some).collect(),
            ..Game::default()
        }
    }

    fn verdict(&self) -> String {
        let caveat =
            |rights| format!(" This depends on castling ({rights}), which was assumed; a whole FEN can forbid it.");
        self.finding() + &self.assumed_castling.as_ref().map(caveat).unwrap_or_default()
    }

    fn finding(&self) -> String {
        let Answer { status, mate_in, refuted, keys, .. } = &self.answer;
        let names = keys.iter().map(|&key| san(&self.position, key)).collect::<Vec<_>>().join(", ");
        let none = if *refuted > 0 { format!(" There is no mate in {refuted}.") } else { String::new() };
        let side = (self.position.turn() ^ mate_in.is_some_and(|length| length <= 0)).fold_wb("White", "Black");
        match (status, mate_in.map(i32::abs)) {
            (Status::None, _) => {
                self.within.map_or("No mate is possible.".into(), |within| format!("No mate in {}.", within.abs()))
            }
            (_, None) => format!("Unknown: the search was stopped.{none}"),
            (Status::Unknown, Some(length)) => format!(
                "Unknown: the search was stopped. {side} mates in at most {length}. Keys so far: {names}.{none}"
            ),
            (_, Some(length)) if self.is_first && length > *refuted as i32 + 1 => {
                format!("{side} mates in at most {length}.")
            }
            (_, Some(length)) => {
                let soundness = match (keys.len(), self.within.filter(|&asked| asked > length)) {
                    _ if self.is_first || *mate_in < Some(1) => String::new(),
                    (1, None) => format!(" The only key is {names}, so there is no cook."),
                    (1, Some(asked)) => {
                        format!(" The only key is {names}, and it is quicker than the {asked} moves asked for.")
                    }
                    (count, _) => format!(" There are {count} keys: {names}. As a problem, it is cooked."),
                };
                format!("{side} mates in {length}.{soundness}")
            }
        }
    }
}

impl Show for Solved {
    fn json(&self) -> serde_json::Value {
        let Answer { status, mate_in, refuted, keys, nodes, .. } = &self.answer;
        let mut json = json!({
            "fen": fen(&self.position),
            "status": status,
            "mate_in": mate_in,
            "keys": keys.iter().map(|&key| uci(&self.position, key)).collect::<Vec<_>>(),
            "line": self.line().uci().split_whitespace().collect::<Vec<_>>(),
            "nodes": nodes,
            "within": self.within,
            "no_mate_within": refuted,
            "seconds": self.seconds,
        });
        if let Some(rights) = &self.assumed_castling {
            json["assumed_castling"] = rights.as_str().into();
        }
        if let Some(solution) = &self.solution {
            json["solution"] = solution.json(&self.position);
            json["solution"]["text"] = solution.text(&self.position).trim_start().into();
        }
        json
    }

    fn text(&self) -> String {
        format!("{}\n{}", self.diagram().text(), self.words())
    }

    fn svg(&self) -> Result<String> {
        Ok(self.diagram().svg())
    }
}
