use std::path::PathBuf;

use anyhow::Result;

use super::{Console, advisor::AdvisorOptions, source};
use crate::{
    answers::Show,
    games::{Player, Reader, Source},
    lab::{self, Score, Selection},
    memory::Knowledge,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// PGN, EPD with best moves, or TSV, plain or compressed; - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = source())]
    files: Vec<Source>,
    /// A second knowledge file, to compare with position by position
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Pass over this many plies of each game
    #[arg(long, value_name = "N", default_value_t = 0)]
    first_ply: u32,
    /// Only positions with at least this many legal moves; 32 gives positions as wide as the thesis's
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_moves: usize,
    /// Only this player's moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Withhold the earlier moves, as a FEN does
    #[arg(long)]
    bare: bool,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (knowledge, other) = (arguments.advisor.load()?, arguments.against.as_ref().map(Knowledge::open).transpose()?);
    let advisors = arguments.advisor.advisors([&knowledge].into_iter().chain(&other))?;
    let (advisor, against) = (&*advisors[0], advisors.get(1).map(|other| &**other));
    let (reader, &Arguments { first_ply, min_moves, bare, .. }) = (Reader::new(&arguments.files, console), arguments);
    let selection = Selection {
        first_ply,
        min_moves,
        bare,
        rating: arguments.advisor.rating(),
        scale: arguments.advisor.scale,
        player: None,
    };
    let (score, summary) = match &arguments.player {
        None => lab::score(&reader, &selection, advisor, against)?,
        Some(name) => {
            let (player, games, summary) = Player::find(name, &reader)?;
            (Score::of_games(&games, &Selection { player: Some(player), ..selection }, advisor, against)?, summary)
        }
    };
    console.warn_of_skips(&summary);
    let mut json = score.json();
    json["skipped_games"] = summary.skipped_games.into();
    console.result(&json, || score.text())
}
