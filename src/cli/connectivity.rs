use std::{ffi::OsString, path::PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{Console, subject::Subject};
use crate::{answers::Measures, games::Game, store::Output};

/// So many games are shared out among the threads at a time.
const TOGETHER: usize = 256;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A FEN, or moves from the start in SAN or UCI; or a file of games, or - for standard input
    #[arg(required = true)]
    position: Vec<OsString>,
    /// Measure every position on the way, as is done for a file
    #[arg(long)]
    along: bool,
    /// Take only this game of the file, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,
    /// Draw each piece's share on the board, or a plot along the game, into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let subject = Subject::new(&arguments.position)?;
    let output = arguments.svg.as_ref().map(|path| Output::new(path, subject.sources())).transpose()?;
    let measure = |game: Game| Measures {
        along: arguments.along || !subject.sources().is_empty() && !game.moves.is_empty(),
        game,
    };
    let (mut seen, mut drawn, mut waiting) = (0, None, Vec::new());
    let show = |games: &mut Vec<Game>| {
        let shown = Vec::from_par_iter(games.par_drain(..).map(|game| console.form(&measure(game))));
        console.print(shown.concat())
    };
    subject.for_each(console, |record| {
        seen += 1;
        match record {
            _ if arguments.game.is_some_and(|wanted| wanted != seen) => {}
            Err(skipped) => console.warn(format!("skipped {skipped}")),
            Ok(game) if output.is_none() => waiting.push(game),
            Ok(game) if drawn.is_none() => drawn = Some(measure(game)),
            Ok(_) => {
                return Err(crate::Error::invalid(
                    "--svg draws one game, and the file has several: choose one with --game",
                ));
            }
        }
        if waiting.len() == TOGETHER { Ok(show(&mut waiting)?) } else { Ok(()) }
    })?;
    show(&mut waiting)?;
    ensure!(seen >= arguments.game.unwrap_or(1), "--game is past the last game, which is number {seen}");
    if let Some(measures) = drawn {
        console.draw(&measures, output)?;
        console.show(&measures)?;
    }
    Ok(())
}
