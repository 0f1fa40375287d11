//! A problem, solved.

use std::{ffi::OsString, time::Duration};

use clap::{ValueEnum, value_parser};
use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Bitboard, CastlingMode, Chess, EnPassantMode, Position, PositionError};
use web_time::Instant;

use super::{Context, Request, Show, batch::Failure, context::Forms, options::positive};
use crate::{
    Error, Progress, Result,
    error::ensure,
    games::{ASSUMED_CASTLING, Game, Tags, fen, numbered, parse_stipulation, san, uci},
    render::{Diagram, SolutionTree, thousands},
    search::{
        Signals,
        mate::{Answer, Guide, Heuristics, Ordering, Problem, Solution, Solver, Status},
    },
};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Order {
    /// As the moves are generated
    None,
    /// Checks, captures, the centre and king safety
    Standard,
    /// The same, with Walls's four principles of beauty
    Beauty,
    /// The built-in model of human moves
    Intuition,
    /// The solver's own
    Fastest,
}

/// Prove a mate or that there is none, and write out the solution
#[derive(clap::Args)]
pub struct MateRequest {
    /// A FEN or its board, pieces ("White: Kc8 Ra1 b6 Black: Ka8 ..."), or moves; or a file of EPD, FEN or PGN, or - for standard input
    #[arg(required = true, value_name = "POSITION|FILE")]
    subject: Vec<OsString>,
    /// The most moves that the mate may take [default: the file's, or else the fewest that will do]
    #[arg(long = "in", value_name = "N", value_parser = parse_stipulation, allow_negative_numbers = true)]
    within: Option<i32>,
    /// Stop at any one mate, in place of finding the shortest and every key
    #[arg(long)]
    first: bool,
    /// The most time for a problem, and as much again for writing out its solution
    #[arg(long, value_name = "S", default_value_t = 60.0, value_parser = positive(1e7))]
    seconds: f64,
    /// The size of the table, in megabytes
    #[arg(long, value_name = "MB", default_value_t = 128, value_parser = value_parser!(u32).range(1..=1 << 20))]
    hash: u32,
    /// Write out threats, variations, tries and set play [default: only for one position, as text]
    #[arg(long, conflicts_with = "first")]
    solution: bool,
    /// Print the solution as PGN with variations
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
    /// For how many of the defender's moves a solution branches
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=10))]
    depth: u32,
    /// The order in which the attacker's moves are tried
    #[arg(long, ignore_case = true, default_value = "fastest", help_heading = "Walls")]
    ordering: Order,
    /// Add the principle "use all of the pieces" to --ordering beauty
    #[arg(long, help_heading = "Walls")]
    all_pieces: bool,
    /// Favour moves that have already succeeded, with this strength [default: 0, or 1 for fastest]
    #[arg(long, value_name = "LAMBDA", value_parser = strength, help_heading = "Walls")]
    favoured: Option<f32>,
    /// Search plainly, with no table
    #[arg(long, help_heading = "Walls")]
    plain: bool,
}

fn strength(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|lambda| (0.0..=100.0).contains(lambda)).ok_or("expected a number from 0 to 100")
}

impl MateRequest {
    fn solver(&self, context: &Context<'_>) -> Result<Solver> {
        ensure!(!self.all_pieces || self.ordering == Order::Beauty, "--all-pieces needs --ordering beauty");
        let guide = match self.ordering {
            Order::None => Guide::None,
            Order::Standard => Guide::Walls(Heuristics::STANDARD),
            Order::Beauty => Guide::Walls(if self.all_pieces { Heuristics::ALL_PIECES } else { Heuristics::BEAUTY }),
            Order::Intuition => Guide::Intuition,
            Order::Fastest => Guide::Fastest,
        };
        let mut solver = Solver::new(self.hash as usize)?;
        solver.ordering = Ordering { guide, favour: self.favoured.unwrap_or(f32::from(guide == Guide::Fastest)) };
        solver.is_plain = self.plain;
        solver.set_threads(if context.server.is_some() { 1 } else { rayon::current_num_threads() });
        Ok(solver)
    }
}

impl Request for MateRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let (files, mut solver) = (context.files_among(&self.subject), self.solver(context)?);
        let is_text = context.terminal.is_some() && !context.is_json && !self.pgn;
        let writes_out = self.solution || self.pgn || is_text && files.is_empty();
        let (mut number, mut faults) = (0, 0);
        context.for_each((&self.subject, &files), context, |record| {
            number += 1;
            let line_number = record.as_ref().err().map(|skipped| skipped.line);
            let solve = |game| Solved::new(&mut solver, &game, self, writes_out, &context.signals);
            match record.map_err(Error::invalid).and_then(solve) {
                Ok(solved) if is_text && !files.is_empty() => {
                    context.stream(format!("{number}. {}\n{}\n", fen(&solved.position), solved.words()).as_bytes())?
                }
                Ok(solved) => context.show(solved, Forms { pgn: self.pgn, html: false })?,
                Err(error) if files.is_empty() => return Err(error),
                Err(error) => {
                    faults += 1;
                    let failure = Failure { error: error.to_string(), problem: Some(number), line_number };
                    match self.pgn {
                        true => context.note(&format!("problem {number}: {error}")),
                        false => context.result(&failure, || format!("{number}. error: {error}\n\n"))?,
                    }
                }
            }
            ensure!(!context.signals.is_stopped(), "interrupted; what is printed is proven");
            Ok(())
        })?;
        ensure!(faults == 0, "{faults} of {number} problems could not be taken; each has an error in its place");
        Ok(())
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct MateAnswer {
    fen: String,
    status: Status,
    mate_in: Option<i32>,
    keys: Vec<String>,
    line: Vec<String>,
    nodes: u64,
    within: Option<i32>,
    no_mate_within: u32,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    assumed_castling: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<SolutionTree>,
}

/// A problem and what was found.
struct Solved {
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
    fn new(
        solver: &mut Solver,
        record: &Game,
        request: &MateRequest,
        writes_out: bool,
        signals: &Signals,
    ) -> Result<Self> {
        let time = Some(Duration::from_secs_f64(request.seconds));
        let record = &*record.as_problem();
        let (asked, began) = (record.stipulation()?, Instant::now());
        let position = if record.is_set_up() && !record.tags.is_empty() { record.start.clone() } else { record.end() };
        let (within, mut session) = (request.within.or(asked), solver.start(time, signals));
        let answer = session.solve(&Problem { first: request.first, ..Problem::new(&position, within) });
        let length = within
            .or(answer.mate_in)
            .filter(|&length| length > 0 && !request.first && answer.status != Status::Unknown);
        session.allow(time);
        let solution = length
            .zip(writes_out.then_some(request.depth))
            .map(|(length, depth)| session.solution(&position, &answer, length.unsigned_abs(), depth));
        let assumed_castling = record.tags.get(ASSUMED_CASTLING).map(str::to_owned).filter(|_| {
            let mut setup = position.to_setup(EnPassantMode::Legal);
            setup.castling_rights = Bitboard::EMPTY;
            let without = setup.position(CastlingMode::Standard).or_else(PositionError::ignore_too_much_material);
            let Ok(without) = without.or_else(PositionError::ignore_impossible_check) else { return false };
            let other =
                solver.start(time, signals).solve(&Problem { first: request.first, ..Problem::new(&without, within) });
            let is_known = ![other.status, answer.status].contains(&Status::Unknown);
            is_known
                && (other.status != answer.status
                    || !request.first && (other.mate_in, &other.keys) != (answer.mate_in, &answer.keys))
        });
        let (tags, seconds) = (record.problem_tags(within.or(answer.mate_in)), began.elapsed().as_secs_f64());
        Ok(Self { position, tags, within, is_first: request.first, answer, solution, assumed_castling, seconds })
    }

    /// The solution with its variations, or else its main line.
    fn game(&self) -> Game {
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
        Game::of_line(&self.position, &self.answer.line)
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
        serde_json::json!(MateAnswer {
            fen: fen(&self.position),
            status: self.answer.status,
            mate_in: self.answer.mate_in,
            keys: self.answer.keys.iter().map(|&key| uci(&self.position, key)).collect(),
            line: self.line().uci().split_whitespace().map(str::to_owned).collect(),
            nodes: self.answer.nodes,
            within: self.within,
            no_mate_within: self.answer.refuted,
            seconds: self.seconds,
            assumed_castling: self.assumed_castling.clone(),
            solution: self.solution.as_ref().map(|solution| solution.tree(&self.position)),
        })
    }

    fn pgn(&self) -> Result<Option<String>> {
        Ok(Some(format!("{}\n", self.game())))
    }

    fn text(&self) -> String {
        format!("{}\n{}", self.diagram().text(), self.words())
    }

    fn svg(&self) -> Result<String> {
        Ok(self.diagram().svg())
    }
}
