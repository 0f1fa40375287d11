use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};

use super::{Console, positive};
use crate::{
    games::{Source, parse_board},
    memory::{Knowledge, Showing, chrest::Chrest},
    store::Output,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Any placement of pieces: a FEN or only its board; or moves from the start
    #[arg(required = true)]
    position: Vec<String>,
    /// A file from `learn --method chrest` or `--method ggha`
    #[arg(long, value_name = "FILE")]
    with: PathBuf,
    /// CHREST: how long the board is shown
    #[arg(long, value_name = "S", default_value_t = 5.0, value_parser = positive(Chrest::MAX_TIME.as_secs_f64()))]
    seconds: f64,
    /// GGHA: how strongly the chunks must speak for a piece
    #[arg(long, value_name = "T", default_value_t = 0.5, value_parser = positive(10.0))]
    threshold: f64,
    /// CHREST: the seed of the eye
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Draw what was shown and what is recalled into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let board = parse_board(&arguments.position.join(" "))?;
    ensure!(!board.is_empty(), "the board is empty, so there is nothing to recall");
    let output = arguments.svg.as_ref().map(|path| Output::new(path, &[Source::from(&arguments.with)])).transpose()?;
    let showing = Showing {
        time: Duration::from_secs_f64(arguments.seconds),
        threshold: arguments.threshold as f32,
        seed: arguments.seed,
    };
    let memory = Knowledge::open(&arguments.with)?.recall(&board, showing)?;
    console.draw(&memory, output)?;
    Ok(console.show(&memory)?)
}
