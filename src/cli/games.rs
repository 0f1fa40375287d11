use std::io::Write;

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
    let summary = if arguments.moves && console.json {
        let (mut lines, gather) = (Vec::new(), |run: &mut Vec<String>, game: Game| run.push(game.uci()));
        let mut json = serde_json::to_value(reader.read(gather, |run| Ok(lines.append(&mut { run })))?)?;
        json["moves"] = lines.into();
        return console.result(&json, String::new);
    } else {
        let write = |text: &mut Vec<u8>, game: Game| match (arguments.moves, arguments.pgn) {
            (true, _) => drop(writeln!(text, "{}", game.uci())),
            (_, true) => drop(writeln!(text, "{game}")),
            _ => {}
        };
        reader.read(write, |text| {
            Ok(if !text.is_empty() {
                console.stream(&text)?
            })
        })?
    };
    if !console.json {
        summary.skipped.iter().for_each(|skipped| console.warn(format!("skipped {skipped}")));
    }
    if arguments.moves || arguments.pgn {
        return Ok(());
    }
    let [games, plies, skipped] = [summary.games, summary.plies, summary.skipped_games].map(thousands);
    console.result(&summary, || format!("{games} games, {plies} plies, {skipped} skipped\n"))
}
