use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use shakmaty::ByColor;

use super::{Console, library};
use crate::{
    games::{Outcome, Source, numbered, parse_board},
    memory::cases::{Cases, Filter, Match, Pattern},
    render::thousands,
    store::{Output, write_atomically},
};

const LISTED: usize = 20;
/// PGN is made for so many games at a time.
const TOGETHER: usize = 4096;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sought").required(true).multiple(true))]
pub(super) struct Arguments {
    /// Pieces on squares (Nd5 pe6 ke8), what must be absent (!Pc* .d4), and material (KRP*vKR)
    #[arg(group = "sought")]
    pattern: Vec<String>,
    /// Exactly the pawns of this position: a FEN, or moves from the start
    #[arg(long, value_name = "POSITION", group = "sought")]
    pawns: Option<String>,
    /// Match with the colours swapped too
    #[arg(long, alias = "either-color")]
    either_colour: bool,
    /// A library from `learn --method cases` [default: the bundled sample]
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
    /// Only this player's games
    #[arg(long, value_name = "NAME", group = "sought")]
    player: Option<String>,
    /// Only games in which this player has White
    #[arg(long, value_name = "NAME", group = "sought")]
    white: Option<String>,
    /// Only games in which this player has Black
    #[arg(long, value_name = "NAME", group = "sought")]
    black: Option<String>,
    /// Both players' ratings: 2600- (or more), -1800 (or less), or 2000-2200
    #[arg(long, value_name = "RANGE", value_parser = |text: &str| range(text, true), allow_hyphen_values = true, group = "sought")]
    rating: Option<RangeInclusive<u16>>,
    /// The year: 1985, 1960-1969, 2000- or -1945
    #[arg(long, value_name = "RANGE", value_parser = |text: &str| range(text, false), allow_hyphen_values = true, group = "sought")]
    year: Option<RangeInclusive<u16>>,
    /// The result: 1-0, 0-1, 1/2-1/2 or *
    #[arg(long, group = "sought")]
    result: Option<Outcome>,
    /// How many games to give [default: 20 in a list, and all as PGN]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Print the games as PGN in place of the list
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
    /// Write the games as PGN to this file
    #[arg(short, long, value_name = "OUT", conflicts_with = "pgn")]
    output: Option<PathBuf>,
}

/// Reads a range with either end left open. A lone number is itself, or with `is_least` its lower end.
fn range(text: &str, is_least: bool) -> Result<RangeInclusive<u16>, &'static str> {
    let (low, high) = text.split_once('-').unwrap_or((text, if is_least { "" } else { text }));
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
    let range = end(low, 0).zip(end(high, u16::MAX)).map(|(low, high)| low..=high);
    range.filter(|range| !range.is_empty()).ok_or("expected a number, or a range such as 1960-1969, 2000- or -1945")
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let mut pattern: Pattern = arguments.pattern.join(" ").parse()?;
    if let Some(position) = &arguments.pawns {
        pattern = pattern.with_pawns(&parse_board(position)?);
    }
    let filter = Filter {
        player: arguments.player.clone(),
        sides: ByColor { white: arguments.white.clone(), black: arguments.black.clone() },
        ratings: arguments.rating.clone(),
        years: arguments.year.clone(),
        outcome: arguments.result,
        either_colour: arguments.either_colour,
    };
    let inputs = Vec::from_iter(arguments.with.iter().map(Source::from));
    let output = arguments.output.as_ref().map(|path| Output::new(path, &inputs)).transpose()?;
    let library = library::open(arguments.with.as_deref(), console)?;
    let matches = library.find(&pattern, &filter)?;
    let first = |usual: usize| &matches[..matches.len().min(arguments.top.unwrap_or(usual))];
    if arguments.pgn {
        return Ok(write_pgn(&library, first(usize::MAX), |text| console.stream(text))?);
    }
    if let Some(output) = output {
        write_atomically(output, |out| {
            write_pgn(&library, first(usize::MAX), |text| out.write_all(text)).map_err(std::io::Error::other)
        })?;
    }

    let list = |&Match { game: number, ply }: &Match| {
        let game = library.game(number)?;
        let moment = match ply.checked_sub(1) {
            Some(last) => format!("after {}", numbered(&game.first(last).end(), [game.moves[last]])),
            None => "from the start".into(),
        };
        let line = format!("{}, {}: {moment}\n", game.title(), game.outcome());
        Ok((library::describe(&game, number, ply, &game.first(ply).end()), line))
    };
    let (games, lines): (Vec<_>, String) =
        first(LISTED).par_iter().map(list).collect::<crate::Result<Vec<_>>>()?.into_iter().unzip();
    let more = if games.len() < matches.len() { "; --top lists more, and --pgn prints them all" } else { "" };
    let [found, all] = [matches.len() as u64, library.header().games].map(thousands);
    console.result(&json!({ "matches": matches.len(), "games": games }), || {
        format!("{lines}{found} of {all} games match{more}.\n")
    })
}

fn write_pgn(
    library: &Cases,
    matches: &[Match],
    mut write: impl FnMut(&[u8]) -> std::io::Result<()>,
) -> crate::Result<()> {
    let pgn = |found: &Match| Ok(library::marked_pgn(library.game(found.game)?, found.ply, "first match".into()));
    matches
        .chunks(TOGETHER)
        .try_for_each(|some| Ok(write(some.par_iter().map(pgn).collect::<crate::Result<String>>()?.as_bytes())?))
}
