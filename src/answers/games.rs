//! Games, read and checked.

use std::fmt::Write;

use serde::Serialize;

use super::{Context, Request, options::source};
use crate::{
    Progress, Result,
    games::{Game, Reader, Source, Summary},
    render::thousands,
};

#[derive(Serialize)]
struct GamesAnswer<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<String>>,
}

/// Read and check games
#[derive(clap::Args)]
pub struct GamesRequest {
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

impl Request for GamesRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let reader = Reader::new(&self.files, context);
        let write = |text: &mut String, game: Game| {
            if self.moves {
                text.extend([&game.uci(), "\n"]);
            } else if self.pgn {
                writeln!(text, "{game}").expect("a string takes any text");
            }
        };
        let mut lines = Vec::new();
        let summary = reader.read(write, |text| {
            if context.is_json {
                lines.extend(text.lines().map(str::to_owned));
            } else if !text.is_empty() {
                context.stream(text.as_bytes())?;
            }
            Ok(())
        })?;
        if !context.is_json {
            summary.skipped.iter().for_each(|skipped| context.note(&format!("skipped {skipped}")));
            summary.warnings.iter().for_each(|warning| context.note(&format!("warning: {warning}")));
        }
        context.result(&GamesAnswer { summary: &summary, moves: self.moves.then_some(lines) }, || {
            let [games, plies, skipped] = [summary.games, summary.plies, summary.skipped_games].map(thousands);
            if self.moves || self.pgn {
                String::new()
            } else {
                format!("{games} games, {plies} plies, {skipped} skipped\n")
            }
        })
    }
}
