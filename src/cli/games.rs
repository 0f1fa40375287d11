use std::fmt::Write;

use anyhow::Result;

use super::{Console, source};
use crate::{
    games::{Game, Reader, Source},
    render::thousands,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// PGN, EPD, FEN or TSV, plain or compressed; - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = source())]
    files: Vec<Source>,
    /// Print each main line in UCI notation, a game a line
    #[arg(long)]
    moves: bool,
    /// Print each game as standard PGN, with its annotations
    #[arg(long, conflicts_with_all = ["moves", "json"])]
    pgn: bool,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let reader = Reader::new(&arguments.files, console);
    let write = |text: &mut String, game: Game| {
        if arguments.moves {
            text.extend([&game.uci(), "\n"]);
        } else if arguments.pgn {
            writeln!(text, "{game}").expect("a string takes any text");
        }
    };
    let mut lines = Vec::new();
    let summary = reader.read(write, |text| {
        if console.json {
            lines.extend(text.lines().map(str::to_owned));
        } else if !text.is_empty() {
            console.stream(text.as_bytes())?;
        }
        Ok(())
    })?;
    if console.json {
        let mut json = serde_json::to_value(&summary)?;
        if arguments.moves {
            json["moves"] = lines.into();
        }
        return console.result(&json, String::new);
    }
    summary.skipped.iter().for_each(|skipped| console.warn(format!("skipped {skipped}")));
    summary.warnings.iter().for_each(|warning| console.warn(format!("warning: {warning}")));
    if !arguments.moves && !arguments.pgn {
        let [games, plies, skipped] = [summary.games, summary.plies, summary.skipped_games].map(thousands);
        console.print(format!("{games} games, {plies} plies, {skipped} skipped\n"))?;
    }
    Ok(())
}
