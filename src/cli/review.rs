use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Console, advisor::AdvisorOptions, source};
use crate::{
    answers::{profile_html, reviews_html},
    games::{Player, Reader, Source},
    judgement::review::Reviewer,
    store::Output,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// PGN, plain or compressed; - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = source())]
    files: Vec<Source>,
    /// Give one HTML file with diagrams and graphs, in place of PGN
    #[arg(long, conflicts_with = "json")]
    html: bool,
    /// Write to this file
    #[arg(short, long, alias = "out", value_name = "OUT")]
    output: Option<PathBuf>,
    /// Sum up this player's games: the chunks that they miss or over-trust, and their openings
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// With --player: how many of the latest games to review; openings come from all
    #[arg(long, value_name = "N", default_value_t = 100, requires = "player")]
    games: usize,
    /// With --player: write the example positions to this file, as puzzles in PGN
    #[arg(long, value_name = "FILE", requires = "player")]
    puzzles: Option<PathBuf>,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

/// The reader's notes without its progress, since the bar shows the review's.
struct Notes<'a>(&'a Console);

impl crate::Progress for Notes<'_> {
    fn note(&self, text: &str) {
        self.0.warn(text);
    }
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let inputs = [&arguments.files[..], &arguments.advisor.inputs()].concat();
    let is_pgn = !arguments.html && !console.json && arguments.player.is_none();
    let check = |path: &PathBuf, is_pgn: bool| {
        if is_pgn { Output::for_games(path, &inputs) } else { Output::new(path, &inputs) }
    };
    let output = arguments.output.as_ref().map(|path| check(path, is_pgn)).transpose()?;
    let puzzles = arguments.puzzles.as_ref().map(|path| check(path, true)).transpose()?;
    ensure!(
        !output.as_ref().zip(puzzles.as_ref()).is_some_and(|(output, puzzles)| output.is_same(puzzles)),
        "--output and --puzzles name the same file"
    );
    let (knowledge, notes) = (arguments.advisor.load()?, Notes(console));
    let advisors = arguments.advisor.intuitions([&knowledge])?;
    let (reviewer, reader) = (arguments.advisor.reviewer(&advisors[0])?, Reader::new(&arguments.files, &notes));

    let Some(name) = &arguments.player else {
        return Ok(console.write_to(output, |write| review_all(&reviewer, &reader, arguments.html, write, console))?);
    };
    let (player, games, summary) = Player::find(name, &reader)?;
    console.warn_of_skips(&summary);
    let profile = reviewer.profile(&player, &games, arguments.games, console)?;
    puzzles.map_or(Ok(()), |path| path.write(|out| out.write_all(profile.puzzles().as_bytes())))?;
    let text = if arguments.html { profile_html(&profile) } else { console.form(&profile) };
    match output {
        Some(output) => output.write(|out| write!(out, "{}", anstream::adapter::strip_str(&text)))?,
        None => console.print(text)?,
    }
    Ok(())
}

fn review_all(
    reviewer: &Reviewer<'_>,
    reader: &Reader<'_>,
    as_html: bool,
    write: &mut dyn FnMut(&[u8]) -> std::io::Result<()>,
    console: &Console,
) -> crate::Result<()> {
    let mut reviews = Vec::new();
    let summary = reader.for_each(|record| {
        match record.map(|game| reviewer.review(&game, console)) {
            Ok(review) if as_html => reviews.push(review?),
            Ok(review) => write(console.form(&review?).as_bytes())?,
            Err(skipped) => console.warn(format!("skipped {skipped}")),
        }
        Ok(())
    })?;
    console.warn_of_faults(&summary);
    summary.require_games()?;
    if as_html { Ok(write(reviews_html(&reviews)?.as_bytes())?) } else { Ok(()) }
}
