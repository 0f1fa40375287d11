//! The games that a pattern was found in.

use std::{ops::RangeInclusive, path::PathBuf, sync::Arc};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use shakmaty::{ByColor, Chess, Color, Position};

use super::{
    Context, Model, Request, Show,
    context::{Forms, Write},
    options::inputs,
};
use crate::{
    Error, Result,
    games::{Game, Outcome, excerpt, fen, numbered, parse_board},
    memory::cases::{Filter, Match, Pattern},
    render::{Diagram, thousands},
    store::Output,
};

/// PGN is made for so many games at a time.
const TOGETHER: usize = 4096;
const LISTED: usize = 20;
const DRAWN: usize = 12;

/// Reads a range with either end left open. A lone number is itself, or with `is_least` the range's lower end.
fn parse_range(text: &str, is_least: bool) -> Result<RangeInclusive<u16>> {
    let (low, high) = text.split_once('-').unwrap_or((text, if is_least { "" } else { text }));
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
    let range = end(low, 0).zip(end(high, u16::MAX)).map(|(low, high)| low..=high).filter(|range| !range.is_empty());
    range.ok_or_else(|| {
        Error::Invalid(format!("{} is not a number, or a range such as 1960-1969, 2000- or -1945", excerpt(text)))
    })
}

/// Find games by pieces on squares, pawn structure or material
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sought").required(true).multiple(true))]
pub struct FindRequest {
    /// Pieces on squares (Nd5 pe6 ke8), what must be absent (!Pc* .d4), and material (KRP*vKR)
    #[arg(group = "sought")]
    pattern: Vec<String>,
    /// Exactly the pawns of this position: a FEN, or moves from the start
    #[arg(long, value_name = "POSITION", group = "sought")]
    pawns: Option<String>,
    /// Match with the colours swapped too
    #[arg(long)]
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

impl Request for FindRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let mut pattern: Pattern = self.pattern.join(" ").parse()?;
        if let Some(position) = &self.pawns {
            pattern = pattern.with_pawns(&parse_board(position)?);
        }
        let filter = Filter {
            player: self.player.clone(),
            sides: ByColor { white: self.white.clone(), black: self.black.clone() },
            ratings: self.rating.clone(),
            years: self.year.clone(),
            outcome: self.result,
            either_colour: self.either_colour,
        };
        let output = self.output.as_ref().map(|path| Output::for_games(path, &inputs(&self.with))).transpose()?;
        let model = context.library(self.with.as_deref(), false)?;
        model.library()?.players(&filter)?.into_iter().flatten().for_each(|player| context.advise(&player.to_string()));
        let matches = model.library()?.find(&pattern, &filter)?;
        let is_streamed = self.pgn && context.terminal.is_some();
        if is_streamed || output.is_some() {
            let written = &matches[..matches.len().min(self.top.unwrap_or(usize::MAX))];
            context.write_to(output, |write| write_pgn(&model, written, write))?;
        }
        if is_streamed {
            Ok(())
        } else {
            context.show(Found::new(model, matches, self.top.unwrap_or(LISTED))?, Forms::default())
        }
    }
}

/// Writes the games of some matches as PGN, each with a comment where it first matched.
fn write_pgn(model: &Model, matches: &[Match], write: &mut Write<'_>) -> Result<()> {
    let pgn = |found: &Match| Ok(marked_pgn(model.library()?.game(found.game)?, found.ply, "first match".into()));
    matches
        .chunks(TOGETHER)
        .try_for_each(|some| Ok(write(some.par_iter().map(pgn).collect::<Result<String>>()?.as_bytes())?))
}

/// How many games match, and the first few.
#[derive(Serialize, JsonSchema)]
pub(super) struct Found {
    matches: usize,
    games: Vec<Cited>,
    #[serde(skip)]
    diagrams: Vec<Diagram>,
    #[serde(skip)]
    source: (Arc<Model>, Vec<Match>),
}

impl Found {
    fn new(model: Arc<Model>, mut all: Vec<Match>, top: usize) -> Result<Self> {
        let (library, matches) = (model.library()?, all.len());
        all.truncate(top);
        let list = |&Match { game: number, ply }: &Match| {
            let game = library.game(number)?;
            let moment = match ply.checked_sub(1) {
                Some(last) => format!("after {}", numbered(&game.first(last).end(), [game.moves[last]])),
                None => "from the start".into(),
            };
            let (position, caption) =
                (game.first(ply).end(), vec![format!("{}, {}: {moment}", game.title(), game.outcome())]);
            Ok((
                Cited::new(&game, number, ply, &position),
                Diagram { caption, ..Diagram::new(position.board().clone()) },
            ))
        };
        let (games, diagrams) = all.par_iter().map(list).collect::<Result<_>>()?;
        Ok(Self { matches, games, diagrams, source: (model, all) })
    }
}

impl Show for Found {
    fn json(&self) -> Value {
        json!(self)
    }

    fn text(&self) -> String {
        let lines: String = self.diagrams.iter().map(|diagram| format!("{}\n", diagram.caption[0])).collect();
        let more = if self.games.len() < self.matches { "; --top lists more, and --pgn prints them all" } else { "" };
        let [matches, searched] = [self.matches as u64, self.source.0.file.header().games].map(thousands);
        format!("{lines}{matches} of {searched} games match{more}.\n")
    }

    fn svg(&self) -> Result<String> {
        Ok(Diagram::svg_sheet(&self.diagrams[..self.diagrams.len().min(DRAWN)]))
    }

    fn pgn(&self) -> Result<Option<String>> {
        let mut pgn = Vec::new();
        write_pgn(&self.source.0, &self.source.1, &mut |bytes| std::io::Write::write_all(&mut pgn, bytes))?;
        Ok(String::from_utf8(pgn).ok())
    }
}

/// A game's tags, and one of its positions.
#[derive(Serialize, JsonSchema)]
pub(super) struct Cited {
    fen: String,
    white: String,
    black: String,
    white_elo: Option<u16>,
    black_elo: Option<u16>,
    event: Option<String>,
    date: Option<String>,
    result: String,
    game: usize,
    ply: usize,
    move_number: u32,
}

impl Cited {
    pub fn new(game: &Game, number: usize, ply: usize, position: &Chess) -> Self {
        let [white, black] = Color::ALL.map(|color| game.player(color).unwrap_or("?").into());
        let [white_elo, black_elo] = Color::ALL.map(|color| game.written_rating(color));
        let [event, date] = ["Event", "Date"].map(|name| game.tags.get(name).map(str::to_owned));
        let (fen, result, move_number) = (fen(position), game.outcome().to_string(), position.fullmoves().get());
        Self { fen, white, black, white_elo, black_elo, event, date, result, game: number, ply, move_number }
    }
}

/// A game as PGN, with a comment after so many plies.
pub(super) fn marked_pgn(mut game: Game, ply: usize, comment: String) -> String {
    game.comment(ply, comment);
    format!("{game}\n")
}
