use std::{ffi::OsString, path::PathBuf, time::Duration};

use anyhow::Result;

use super::{Console, positive, subject::Subject};
use crate::{answers::Gems, games::parse_stipulation, store::Output};

const LISTED: usize = 10;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A file of games or problems, or - for standard input; or a FEN, or a game's moves
    #[arg(required = true, value_name = "FILE|POSITION")]
    subject: Vec<OsString>,
    /// The longest mates to look for [default: a problem's own length, and 3 in games]
    #[arg(long = "in", value_name = "N", value_parser = parse_stipulation)]
    within: Option<i32>,
    /// The most time for one position
    #[arg(long, value_name = "S", default_value_t = 2.0, value_parser = positive(1e7))]
    seconds: f64,
    /// How many to give [default: 10 as diagrams, and all as JSON or PGN]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    /// Print them as puzzles in PGN
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
    /// Draw them into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let subject = Subject::new(&arguments.subject)?;
    let output = arguments.svg.as_ref().map(|path| Output::new(path, subject.sources())).transpose()?;
    let top = arguments.top.map_or(if console.json || arguments.pgn { usize::MAX } else { LISTED }, |top| top as usize);
    let limits = (arguments.within, Duration::from_secs_f64(arguments.seconds), top);
    let gems = Gems::new(|visit| subject.for_each(console, visit), limits, &Default::default(), console)?;
    console.draw(&gems, output)?;
    Ok(match () {
        _ if console.json => gems.json_lines().try_for_each(|line| console.stream(line.as_bytes())),
        _ if arguments.pgn => gems.puzzles().try_for_each(|puzzle| console.stream(puzzle.as_bytes())),
        _ => console.show(&gems),
    }?)
}
