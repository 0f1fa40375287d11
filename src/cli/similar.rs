use std::path::PathBuf;

use anyhow::Result;

use super::{Console, library};
use crate::{
    answers::{Likeness, Show},
    games::{Source, parse_position},
    store::Output,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A FEN, or moves from the start in SAN or UCI
    #[arg(required = true)]
    position: Vec<String>,
    /// A library from `learn --method cases` [default: the bundled sample]
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
    /// How many positions to list
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    top: u32,
    /// How many of them to draw in the terminal
    #[arg(long, value_name = "N", default_value_t = 3)]
    boards: usize,
    /// Print their games as PGN, or with --json add it to each
    #[arg(long)]
    pgn: bool,
    /// Draw all that are listed into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let position = parse_position(&arguments.position.join(" "))?.end();
    let inputs = Vec::from_iter(arguments.with.iter().map(Source::from));
    let output = arguments.svg.as_ref().map(|path| Output::new(path, &inputs)).transpose()?;
    let library = library::open(arguments.with.as_deref(), library::whole, console)?;
    let mut likeness = Likeness::new(&library, position, arguments.top as usize)?;
    (likeness.with_games, likeness.boards) = (arguments.pgn, arguments.boards);
    console.draw(&likeness, output)?;
    console.result(&likeness.json(), || if arguments.pgn { likeness.pgn() } else { likeness.text() })
}
