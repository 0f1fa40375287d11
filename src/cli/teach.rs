//! The part of `learn` that needs a search.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::value_parser;

use super::{Console, advisor::open};
use crate::{games::Reader, lab::Teacher, memory::Knowledge, search::Evaluation, store::Output};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Evaluation and blend")]
pub(super) struct TeachingOptions {
    #[command(flatten)]
    pub engine: super::engine::EngineOptions,
    /// The most positions to learn from [default: 10000000 for an evaluation, 10000 for a blend]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// An evaluation learns the scores of searches this deep [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=99))]
    pub depth: Option<u32>,
    /// A blend learns from searches of up to this many milliseconds [default: 200]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    pub think: Option<u32>,
}

impl TeachingOptions {
    fn teacher(&self, usual_positions: u32) -> Teacher {
        Teacher { engine: self.engine.command(), positions: self.positions.unwrap_or(usual_positions) as usize }
    }

    pub fn evaluation(
        &self,
        reader: &Reader<'_>,
        (epochs, from_scratch): (Option<f64>, bool),
        output: &Output,
        console: &Console,
    ) -> Result<()> {
        let epochs = epochs.map_or(10, |epochs| epochs.ceil() as u32);
        let (evaluation, summary) = self.teacher(10_000_000).evaluation(
            reader,
            ((!from_scratch).then(Evaluation::built_in), None),
            self.depth.unwrap_or(4),
            epochs,
        )?;
        console.warn_of_skips(&summary);
        Ok(evaluation.save(output)?)
    }

    pub fn blend(&self, reader: &Reader<'_>, with: Option<&PathBuf>, output: &Output, console: &Console) -> Result<()> {
        let (knowledge, longest) = (Knowledge::load(&open(with.map(AsRef::as_ref))?)?, self.think.unwrap_or(200));
        let (blend, summary) = self.teacher(10_000).blend(reader, &knowledge, Duration::from_millis(longest.into()))?;
        console.warn_of_skips(&summary);
        Ok(blend.save(output)?)
    }
}
