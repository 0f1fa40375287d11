//! Streaming games through all cores, with results in file order.

use std::{fmt, path::Path};

use serde::Serialize;

use super::{
    Fault, Found, Game, Source,
    blocks::{Block, Blocks, Format},
    text::{Decoder, normalise},
};
use crate::{Error, Progress, Result, error::InFile, parallel::map_in_order};

/// The most skipped games that are listed one by one, so that memory stays bounded.
const MAX_LISTED: usize = 100_000;

/// A game that could not be read, or a fault that did not cost its game.
///
/// ```
/// # use degroot::games::{Reader, Source};
/// let sources = [Source::Memory { name: "mine", bytes: b"1. e4 e5 *\n\n1. e5 *" }];
/// let (_, summary) = Reader::new(&sources, &()).collect()?;
/// assert_eq!(summary.skipped[0].line, 3);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Skipped {
    /// The file that holds it.
    pub file: String,
    /// The line of the fault, from 1.
    pub line: u64,
    /// What the fault is.
    pub reason: String,
}

impl fmt::Display for Skipped {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}: {}", self.file, self.line, self.reason)
    }
}

/// What a [`Reader`] found.
///
/// ```
/// # use degroot::games::{Reader, Source};
/// let sources = [Source::Memory { name: "mine", bytes: b"1. e4 e5 *\n\n1. e5 *" }];
/// let (_, summary) = Reader::new(&sources, &()).collect()?;
/// assert_eq!((summary.games, summary.skipped_games), (1, 1));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// Games read. A line of EPD or TSV counts as one.
    pub games: u64,
    /// Moves in their main lines.
    pub plies: u64,
    /// How many games were skipped.
    pub skipped_games: u64,
    /// The first 100,000 of them.
    pub skipped: Vec<Skipped>,
    /// The first 100,000 faults that did not cost their games, such as a variation with an illegal move.
    pub warnings: Vec<Skipped>,
}

/// Reads games from any number of sources, in bounded memory.
///
/// ```
/// use degroot::games::{Reader, SAMPLE};
///
/// let mut longest = 0;
/// let summary = Reader::new(&[SAMPLE], &()).read(
///     |most: &mut usize, game| *most = game.moves.len().max(*most),
///     |most| Ok(longest = longest.max(most)),
/// )?;
/// assert!(summary.games > 1000 && longest > 200);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    sources: &'a [Source],
    progress: &'a dyn Progress,
}

/// One block's results, with lines counted from its start.
#[derive(Default)]
struct Parsed<T> {
    gathered: T,
    games: u64,
    plies: u64,
    lines: u64,
    /// Each one's line, how many games come before it, and what it is.
    faults: Vec<(u64, usize, String)>,
    warnings: Vec<(u64, String)>,
}

impl<'a> Reader<'a> {
    /// A reader that reports the bytes it has read to `progress`.
    pub fn new(sources: &'a [Source], progress: &'a dyn Progress) -> Self {
        Self { sources, progress }
    }

    /// Where this reader reports progress.
    pub fn progress(&self) -> &'a dyn Progress {
        self.progress
    }

    /// Gathers runs of neighbouring games into a `T` each, on all threads, and hands those to `merge` in file order.
    ///
    /// # Errors
    ///
    /// If a source is unreadable, truncated or without any game, if a game is longer than
    /// [`MAX_GAME_BYTES`](super::MAX_GAME_BYTES), or if `merge` fails. A faulty game is skipped instead.
    pub fn read<T: Default + Send>(
        &self,
        gather: impl Fn(&mut T, Game) + Sync,
        mut merge: impl FnMut(T) -> Result<()>,
    ) -> Result<Summary> {
        self.read_blocks(gather, |parsed, _, _| merge(parsed.gathered))
    }

    /// Visits every game in file order, and each that is skipped in its place.
    ///
    /// # Errors
    ///
    /// As [`Reader::read`].
    pub fn for_each(&self, mut visit: impl FnMut(Result<Game, Skipped>) -> Result<()>) -> Result<Summary> {
        self.read_blocks(Vec::push, |parsed: Parsed<Vec<Game>>, file, first_line| {
            let (mut games, mut visited) = (parsed.gathered.into_iter(), 0);
            for (line, before, reason) in parsed.faults {
                games
                    .by_ref()
                    .take(before - std::mem::replace(&mut visited, before))
                    .map(Ok)
                    .try_for_each(&mut visit)?;
                visit(Err(Skipped { file: file.to_owned(), line: first_line + line, reason }))?;
            }
            games.map(Ok).try_for_each(&mut visit)
        })
    }

    /// `merge` is told each block's file and first line too.
    fn read_blocks<T: Default + Send>(
        &self,
        gather: impl Fn(&mut T, Game) + Sync,
        mut merge: impl FnMut(Parsed<T>, &str, u64) -> Result<()>,
    ) -> Result<Summary> {
        let sizes = self.sources.iter().map(Source::size).collect::<Result<Vec<_>>>()?;
        self.progress.start("Reading games", sizes.into_iter().sum());
        let mut summary = Summary::default();
        for source in self.sources {
            let before = summary.games + summary.skipped_games;
            source.for_each_text(self.progress, |name, text| {
                let (mut blocks, mut line, known) = (Blocks::new(text), 1, summary.games + summary.skipped_games);
                map_in_order(
                    || blocks.next().in_file(name),
                    |block| parse_block(block, &gather),
                    |parsed| {
                        summary.add(&parsed, name, line);
                        let first_line = line;
                        line += parsed.lines;
                        merge(parsed, name, first_line)
                    },
                )?;
                let is_empty = summary.games + summary.skipped_games == known;
                if is_empty { Err(Error::file(name, super::NO_GAMES)) } else { Ok(()) }
            })?;
            if summary.games + summary.skipped_games == before {
                return Err(Error::file(Path::new(&source.name()), super::NO_GAMES));
            }
        }
        Ok(summary)
    }

    /// Every game, in memory.
    ///
    /// # Errors
    ///
    /// As [`Reader::read`].
    pub fn collect(&self) -> Result<(Vec<Game>, Summary)> {
        let mut games = Vec::new();
        let summary = self.read(Vec::push, |run: Vec<Game>| {
            games.extend(run);
            Ok(())
        })?;
        Ok((games, summary))
    }
}

impl Summary {
    /// For work that needs at least one game.
    ///
    /// # Errors
    ///
    /// If every game was skipped. The message names the first fault.
    pub fn require_games(&self) -> Result<()> {
        let fault = self.skipped.first().filter(|_| self.games == 0);
        fault.map_or(Ok(()), |skipped| {
            Err(Error::Invalid(format!("no game could be read; the first fault is at {skipped}")))
        })
    }

    fn add<T>(&mut self, parsed: &Parsed<T>, file: &str, first_line: u64) {
        self.games += parsed.games;
        self.plies += parsed.plies;
        self.skipped_games += parsed.faults.len() as u64;
        let place =
            |line: u64, reason: &String| Skipped { file: file.into(), line: first_line + line, reason: reason.clone() };
        let (faults, warnings) = (MAX_LISTED - self.skipped.len(), MAX_LISTED - self.warnings.len());
        self.skipped.extend(parsed.faults.iter().take(faults).map(|(line, _, reason)| place(*line, reason)));
        self.warnings.extend(parsed.warnings.iter().take(warnings).map(|(line, reason)| place(*line, reason)));
    }
}

fn parse_block<T: Default>(Block { text, format, first }: Block, gather: impl Fn(&mut T, Game)) -> Parsed<T> {
    let (text, mut parsed) = (normalise(text).into_bytes(), Parsed::<T>::default());
    let (mut counted, mut lines) = (0, 0);
    let mut line_of = |offset: usize| {
        let between = memchr::memchr_iter(b'\n', &text[counted.min(offset)..counted.max(offset)]).count() as u64;
        lines = if offset < std::mem::replace(&mut counted, offset) { lines - between } else { lines + between };
        lines
    };
    format.parse(&text, first, |found| match found {
        Found::Game(game) => {
            parsed.games += 1;
            parsed.plies += game.moves.len() as u64;
            gather(&mut parsed.gathered, game);
        }
        Found::Skipped(Fault { offset, reason }) => {
            parsed.faults.push((line_of(offset), parsed.games as usize, reason))
        }
        Found::Warning(Fault { offset, reason }) => parsed.warnings.push((line_of(offset), reason)),
    });
    parsed.lines = line_of(text.len());
    parsed
}

impl Source {
    /// Whether it starts as a file of games or positions does. A report that only quotes moves does not.
    pub(crate) fn holds_games(&self) -> bool {
        let mut holds = false;
        let _ = self.for_each_text(&(), |name, text| {
            let Some(block) = Blocks::new(&mut std::io::Read::take(text, 64 << 10)).next().in_file(name)? else {
                return Ok(());
            };
            let start = block.text.trim_start();
            let (is_report, has_tags) = (
                start.starts_with('<') || start.starts_with("{\""),
                start.lines().take(20).any(|line| super::pgn::is_tag_line(line.as_bytes())),
            );
            let parsed = parse_block(block, |(), _| ());
            holds |= !is_report && (has_tags || parsed.games > 0 && parsed.games >= parsed.faults.len() as u64);
            if holds { Err(Error::invalid("no more need be read")) } else { Ok(()) }
        });
        holds
    }
}

/// Reads the games in a piece of PGN, EPD or TSV.
///
/// ```
/// assert_eq!(degroot::games::parse("1. e4 *\n\n1. d4 *")?.len(), 2);
/// # Ok::<(), degroot::Error>(())
/// ```
///
/// # Errors
///
/// At the first game that cannot be read.
pub fn parse(text: impl AsRef<[u8]>) -> Result<Vec<Game>> {
    let text = Decoder::default().decode(text.as_ref().to_vec());
    let parsed = parse_block(Block { format: Format::of(text.as_bytes()), text, first: true }, Vec::push);
    match parsed.faults.first() {
        Some((line, _, reason)) => Err(Error::Invalid(format!("line {}: {reason}", line + 1))),
        None => Ok(parsed.gathered),
    }
}
