use std::{ffi::OsString, time::Duration};

use anyhow::{Result, ensure};
use clap::{ValueEnum, value_parser};
use serde_json::json;

use super::{Console, positive, subject::Subject};
use crate::{
    answers::{Show, Solved, Solving},
    games::parse_stipulation,
    search::mate::{Guide, Heuristics, Ordering, Solver},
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

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (subject, mut solver, signals) =
        (Subject::new(&arguments.subject)?, arguments.solver()?, super::stop_on_interrupt()?);

    let is_alone = subject.sources().is_empty();
    let writes_out = arguments.solution || arguments.pgn || is_alone && !console.json;
    let (time, depth) = (Duration::from_secs_f64(arguments.seconds), writes_out.then_some(arguments.depth));
    let solving = Solving { within: arguments.within, first: arguments.first, time, depth };
    let (mut number, mut faults) = (0, 0);
    subject.for_each(console, |record| {
        number += 1;
        let line = record.as_ref().err().map(|skipped| skipped.line);
        match record.map_err(crate::Error::invalid).and_then(|game| Solved::new(&mut solver, &game, solving, &signals))
        {
            Ok(solved) if console.json => console.stream(format!("{}\n", solved.json()).as_bytes())?,
            Ok(solved) if arguments.pgn => console.stream(format!("{}\n", solved.game()).as_bytes())?,
            Ok(solved) if is_alone => console.print(solved.text())?,
            Ok(solved) => console.stream(format!("{number}. {}\n", solved.brief()).as_bytes())?,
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
