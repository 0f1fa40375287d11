use std::{io, path::PathBuf};

use anyhow::Result;

use super::{Console, advisor::AdvisorOptions, source};
use crate::{
    games::{Reader, Source},
    lab::{self, Row, Selection},
    render::inert,
    store::Output,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// PGN, EPD with best moves, or TSV, plain or compressed; - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = source())]
    files: Vec<Source>,
    /// Write to this file, which appears only once it is complete
    #[arg(short, long, alias = "out", value_name = "OUT")]
    output: Option<PathBuf>,
    /// Pass over this many plies of each game
    #[arg(long, value_name = "N", default_value_t = 0)]
    first_ply: u32,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

fn lines(rows: Vec<Row>, as_json: bool) -> io::Result<Vec<u8>> {
    if as_json {
        return Ok(rows.iter().flat_map(|row| format!("{}\n", serde_json::json!(row)).into_bytes()).collect());
    }
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.serialize(Row { player: row.player.as_deref().map(inert), ..row }))?;
    writer.into_inner().map_err(|error| error.into_error())
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let inputs = [&arguments.files[..], &arguments.advisor.inputs()].concat();
    let (output, knowledge) =
        (arguments.output.as_ref().map(|path| Output::new(path, &inputs)).transpose()?, arguments.advisor.load()?);
    let (advisors, options) = (arguments.advisor.advisors([&knowledge])?, &arguments.advisor);
    let selection = Selection {
        first_ply: arguments.first_ply,
        rating: options.rating(),
        scale: options.scale,
        ..Selection::default()
    };
    console.write_to(output, |write| {
        let mut heading = (!console.json).then(|| Row::COLUMNS.join(",") + "\n");
        let summary = lab::table(&Reader::new(&arguments.files, console), &selection, &advisors[0], 0, |rows| {
            heading.take().map_or(Ok(()), |heading| write(heading.as_bytes()))?;
            Ok(write(&lines(rows, console.json)?)?)
        })?;
        console.warn_of_skips(&summary);
        summary.require_games()
    })?;
    Ok(())
}
