use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Console, advisor::AdvisorOptions, source};
use crate::{
    advisor::Advisor,
    answers::Suggestion,
    games::{Source, parse_batch_line, parse_move, parse_position},
    store::{Output, write_atomically},
};

/// Without a search, a line is too little work to hand to a thread.
const LINES_A_TASK: usize = 128;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A FEN, or moves from the start in SAN or UCI; "startpos" is the start itself
    #[arg(required_unless_present = "batch")]
    position: Vec<String>,
    /// Answer a file of positions, one a line with an optional TAB and rating, as JSON Lines
    #[arg(long, value_name = "FILE", value_parser = source(), conflicts_with_all = ["position", "svg", "shown", "top"])]
    batch: Option<Source>,
    /// Give reasons in a batch too
    #[arg(long)]
    reasons: bool,
    /// How many moves to print the reasons of [default: 3]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Explain and draw this move, however it ranks
    #[arg(long = "move", value_name = "MOVE")]
    shown: Option<String>,
    /// Draw the board into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let knowledge = arguments.advisor.load()?;
    let advisor = &*arguments.advisor.advisors([&knowledge])?[0];
    if let Some(batch) = &arguments.batch {
        return run_batch(batch, advisor, arguments, console);
    }
    let game = parse_position(&arguments.position.join(" "))?;
    let shown = arguments.shown.as_deref().map(|text| parse_move(text, &game.end())).transpose()?;
    let top = arguments.top.unwrap_or(3);
    let explained = if console.json || shown.is_some() { usize::MAX } else { top.max(1) };
    let suggestion = Suggestion::new(advisor, &game, arguments.advisor.rating(), explained);

    if let Some(path) = &arguments.svg {
        let output = Output::new(path, &arguments.advisor.inputs())?;
        write_atomically(output, |out| out.write_all(suggestion.diagram(shown).svg().as_bytes()))?;
    }
    console.result(&suggestion, || suggestion.describe(top, shown))
}

fn run_batch(batch: &Source, advisor: &dyn Advisor, arguments: &Arguments, console: &Console) -> Result<()> {
    let answer = |line: &str| -> Result<Vec<u8>> {
        let (game, rating) = parse_batch_line(line)?;
        let rating = rating.map(|rating| arguments.advisor.to_fide(rating)).or(arguments.advisor.rating());
        let mut json = Vec::with_capacity(4096);
        serde_json::to_writer(
            &mut json,
            &Suggestion::new(advisor, &game, rating, if arguments.reasons { usize::MAX } else { 0 }),
        )?;
        Ok(json)
    };
    let (mut lines, mut failures, mut pending) = (0_u64, 0_u64, Vec::new());
    let together = if arguments.advisor.searches() { 1 } else { LINES_A_TASK };
    let read = batch.map_lines(console, together, answer, |answer| {
        lines += 1;
        failures += u64::from(answer.is_err());
        pending.extend(answer.unwrap_or_else(|error| {
            json!({ "error": error.to_string(), "line": lines, "line_number": lines }).to_string().into_bytes()
        }));
        pending.push(b'\n');
        if pending.len() >= 1 << 16 || together == 1 {
            console.stream(&pending)?;
            pending.clear();
        }
        Ok(())
    });
    console.stream(&pending)?;
    read?;
    ensure!(failures == 0, "{failures} of {lines} lines could not be answered; each has an error in its place");
    Ok(())
}
