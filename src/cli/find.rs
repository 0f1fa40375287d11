use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::Result;
use shakmaty::ByColor;

use super::{Console, library};
use crate::{
    answers::{Found, parse_range},
    games::{Outcome, Source, parse_board},
    memory::cases::{Cases, Filter, Pattern},
    store::Output,
};

const LISTED: usize = 20;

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
    #[arg(long, value_name = "RANGE", value_parser = |text: &str| parse_range(text, true), allow_hyphen_values = true, group = "sought")]
    rating: Option<RangeInclusive<u16>>,
    /// The year: 1985, 1960-1969, 2000- or -1945
    #[arg(long, value_name = "RANGE", value_parser = |text: &str| parse_range(text, false), allow_hyphen_values = true, group = "sought")]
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
    #[arg(short, long, alias = "out", value_name = "OUT", conflicts_with = "pgn")]
    output: Option<PathBuf>,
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
    let output = arguments.output.as_ref().map(|path| Output::for_games(path, &inputs)).transpose()?;
    let library = library::open(arguments.with.as_deref(), Cases::store_only, console)?;
    library.players(&filter)?.into_iter().flatten().for_each(|player| console.warn(player));
    let (matches, listed) = (library.find(&pattern, &filter)?, arguments.top.unwrap_or(LISTED));
    let written = &matches[..matches.len().min(arguments.top.unwrap_or(usize::MAX))];
    if arguments.pgn || output.is_some() {
        console.write_to(output, |write| Found::write_pgn(&library, written, write))?;
    }
    if arguments.pgn {
        return Ok(());
    }
    Ok(console.show(&Found::new(&library, &matches, listed)?)?)
}
