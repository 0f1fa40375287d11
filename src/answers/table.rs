//! A row for every move.

use std::{io, path::PathBuf};

use super::{
    Context, Request,
    context::output,
    options::{AdvisorOptions, Scope, TurnOptions, source},
};
use crate::{
    Result,
    games::{Reader, Source},
    lab::{self, Row},
    render::inert,
};

/// Write a CSV row for every move, with the model's view of it
#[derive(clap::Args)]
pub struct TableRequest {
    /// PGN, EPD with best moves, or TSV, plain or compressed; - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = source())]
    files: Vec<Source>,
    /// Write to this file, which appears only once it is complete
    #[arg(short, long, alias = "out", value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    turns: TurnOptions,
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

impl TableRequest {
    /// Hands over some rows at a time, and at least once. Games are numbered from `first`.
    ///
    /// # Errors
    ///
    /// If the games cannot be read, or the advisor or `take` fails.
    pub fn rows(&self, first: u64, context: &Context<'_>, take: impl FnMut(Vec<Row>) -> Result<()>) -> Result<()> {
        let (model, reader) = (self.advisor.model(context)?, Reader::new(context.files(&self.files), context));
        let advisor = self.advisor.advisor(&model, Scope::Bulk, context)?;
        lab::table(&reader, &self.turns.selection(&self.advisor), &advisor, first, take)
            .map(|read| context.report(read))
    }
}

impl Request for TableRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        context.write_to(output(&self.output, &self.advisor.inputs(context.files(&self.files)))?, |write| {
            let mut heading = (!context.is_json).then(|| Row::COLUMNS.join(",") + "\n");
            self.rows(0, context, |rows| {
                heading.take().map_or(Ok(()), |heading| write(heading.as_bytes()))?;
                Ok(write(&lines(rows, context.is_json)?)?)
            })?;
            context.summary().require_games()
        })
    }
}
