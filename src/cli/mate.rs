use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use clap::{ValueEnum, value_parser};
use serde_json::json;
use shakmaty::{Chess, Position};

use super::{Console, positive, subject::Subject};
use crate::{
    games::{Game, fen, numbered, parse_stipulation, san, uci},
    render::{Diagram, thousands},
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

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A FEN or moves from the start; or a file of EPD, FEN or PGN, or - for standard input
    #[arg(required = true, value_name = "POSITION|FILE")]
    subject: Vec<String>,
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
    #[arg(long, alias = "order", ignore_case = true, default_value = "fastest", help_heading = "Walls")]
    ordering: Order,
    /// Add the principle "use all of the pieces" to --ordering beauty
    #[arg(long, help_heading = "Walls")]
    all_pieces: bool,
    /// Favour moves that have already succeeded, with this strength [default: 0, or 1 for fastest]
    #[arg(long, alias = "lambda", value_name = "LAMBDA", value_parser = strength, help_heading = "Walls")]
    favoured: Option<f32>,
    /// Search plainly, with no table
    #[arg(long, help_heading = "Walls")]
    plain: bool,
}

fn strength(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|lambda| (0.0..=100.0).contains(lambda)).ok_or("expected a number from 0 to 100")
}

impl Arguments {
    fn solver(&self) -> Result<Solver> {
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
        solver.set_threads(rayon::current_num_threads());
        Ok(solver)
    }
}

/// A problem and what was found.
struct Solved {
    position: Chess,
    within: Option<i32>,
    answer: Answer,
    solution: Option<Solution>,
    seconds: f64,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (subject, mut solver, signals) =
        (Subject::new(&arguments.subject)?, arguments.solver()?, Arc::new(Signals::default()));
    let (is_alone, stopper) = (subject.sources().is_empty(), Arc::clone(&signals));
    // A program that embeds this one keeps its own handler. A second interrupt does not wait.
    let _ = ctrlc::set_handler(move || if stopper.is_stopped() { std::process::exit(1) } else { stopper.stop() });
    let writes_out = !arguments.first && (arguments.solution || arguments.pgn || is_alone && !console.json);
    let mut solve = |game: &Game| -> crate::Result<Solved> {
        let (asked, began, time) =
            (game.stipulation()?, Instant::now(), Some(Duration::from_secs_f64(arguments.seconds)));
        // After a set-up position, moves are the solution; in a game, they lead to the problem.
        let position = if game.is_set_up() { game.start.clone() } else { game.end() };
        let (within, mut session) = (arguments.within.or(asked), solver.start(time, &signals));
        let answer = session.solve(&Problem { first: arguments.first, ..Problem::new(&position, within) });
        let length =
            within.or(answer.mate_in).filter(|&length| length > 0 && writes_out && answer.status != Status::Unknown);
        session.allow(time);
        let solution =
            length.map(|length| session.solution(&position, &answer, length.unsigned_abs(), arguments.depth));
        Ok(Solved { position, within, answer, solution, seconds: began.elapsed().as_secs_f64() })
    };
    let (mut number, mut faults) = (0, 0);
    subject.for_each(console, |record| {
        number += 1;
        let line = record.as_ref().err().map(|skipped| skipped.line);
        match record.map_err(crate::Error::invalid).and_then(|game| Ok((solve(&game)?, game))) {
            Ok((solved, _)) if console.json => console.stream(format!("{}\n", solved.json()).as_bytes())?,
            Ok((solved, game)) if arguments.pgn => console.stream(format!("{}\n", solved.game(game)).as_bytes())?,
            Ok((solved, _)) if is_alone => console.print(solved.text(arguments.first, true))?,
            Ok((solved, _)) => console.print(format!(
                "{number}. {}\n{}\n",
                fen(&solved.position),
                solved.text(arguments.first, false)
            ))?,
            Err(error) if is_alone => return Err(error),
            Err(error) => {
                faults += 1;
                match () {
                    _ if console.json => console.stream(
                        format!("{}\n", json!({ "error": error.to_string(), "problem": number, "line_number": line }))
                            .as_bytes(),
                    )?,
                    _ if arguments.pgn => console.warn(format!("problem {number}: {error}")),
                    _ => console.print(format!("{number}. error: {error}\n\n"))?,
                }
            }
        }
        if signals.is_stopped() { Err(crate::Error::invalid("interrupted; what is printed is proven")) } else { Ok(()) }
    })?;
    ensure!(faults == 0, "{faults} of {number} problems could not be taken; each has an error in its place");
    Ok(())
}

impl Solved {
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
        if let Some(solution) = &self.solution {
            json["solution"] = solution.json(&self.position);
        }
        json
    }

    fn line(&self) -> Game {
        Game {
            start: self.position.clone(),
            moves: self.answer.line.iter().copied().map(Some).collect(),
            ..Game::default()
        }
    }

    fn game(&self, record: Game) -> Game {
        let written = self
            .solution
            .as_ref()
            .filter(|solution| !solution.keys.is_empty())
            .map(|solution| solution.game(&self.position));
        let mut game = Game {
            tags: record.problem_tags(self.within.or(self.answer.mate_in)),
            ..written.unwrap_or_else(|| self.line())
        };
        if self.answer.status != Status::Mate {
            game.comment(0, self.verdict(false));
        }
        game
    }

    fn verdict(&self, is_first: bool) -> String {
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
            (_, Some(length)) if is_first && length > *refuted as i32 + 1 => {
                format!("{side} mates in at most {length}.")
            }
            (_, Some(length)) if keys.len() > 1 => {
                format!("{side} mates in {length}. There are {} keys: {names}.", keys.len())
            }
            (_, Some(length)) => format!("{side} mates in {length}."),
        }
    }

    fn text(&self, is_first: bool, with_board: bool) -> String {
        let arrow = self.answer.line.first().and_then(|&key| Diagram::arrow_of(&self.position, key));
        let board = with_board.then(|| Diagram { arrow, ..Diagram::new(self.position.board().clone()) }.text() + "\n");
        let mut text = format!(
            "{}{} ({} nodes, {:.2} s)\n",
            board.unwrap_or_default(),
            self.verdict(is_first),
            thousands(self.answer.nodes),
            self.seconds
        );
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
}
