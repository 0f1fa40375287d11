//! The papers' experiments.

use std::{path::PathBuf, time::Duration};

use clap::{builder::PossibleValuesParser, value_parser};
use serde_json::json;

use super::{
    Context, Request,
    options::{EngineOptions, source},
};
use crate::{
    Result,
    games::Source,
    lab::studies::{Inputs, STUDIES},
    perception::Chunk,
};

/// Rerun an experiment: a report, its plots, and the CSV behind each
#[derive(clap::Args)]
pub struct StudyRequest {
    /// The study to run
    #[arg(required_unless_present = "list", value_parser = PossibleValuesParser::new(STUDIES.iter().map(|study| study.name)))]
    name: Option<String>,
    /// Name the studies
    #[arg(long, conflicts_with = "name")]
    list: bool,
    /// The folder for the report, its plots and its CSV files [default: only print the report]
    #[arg(short, long, alias = "output", value_name = "DIR")]
    out: Option<PathBuf>,
    /// The knowledge file [default: CLAMP learned from the bundled sample, or the built-in model]
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
    /// Games or positions to measure on [default: held-out games of the bundled sample]
    #[arg(long, value_name = "FILE", num_args = 1.., value_parser = source())]
    test: Vec<Source>,
    /// Games to learn from, for the studies that learn
    #[arg(long, value_name = "FILE", num_args = 1.., value_parser = source())]
    train: Vec<Source>,
    /// The most positions to measure on [default: by study]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    #[command(flatten)]
    engine: EngineOptions,
    /// How many plies a search of fixed depth has
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u32).range(2..=99))]
    depth: u32,
    /// How many milliseconds a search of fixed time takes
    #[arg(long, value_name = "MS", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    think: u32,
    /// How many games a match has
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// The player, for "adaptation"
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The seed of what is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A chunk for "profiles", such as "Nf3 Pd4 qd8"; may be repeated [default: the thesis's three]
    #[arg(long, value_name = "CHUNK")]
    chunk: Vec<Chunk>,
}

impl Request for StudyRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let Some(study) = STUDIES.iter().find(|study| Some(study.name) == self.name.as_deref()) else {
            let listed: Vec<_> =
                STUDIES.iter().map(|study| json!({ "name": study.name, "about": study.about })).collect();
            return context.result(&json!({ "studies": listed }), || {
                STUDIES.iter().map(|study| format!("{:18} {}\n", study.name, study.about)).collect()
            });
        };
        let out = self.out.as_ref().filter(|folder| *folder != "-");
        if let Some(folder) = out {
            // Before the long work, so that a bad path does not waste it.
            std::fs::create_dir_all(folder).map_err(|error| crate::Error::file(folder, error))?;
        }
        let report = study.run(&Inputs {
            with: self.with.as_deref(),
            test: &self.test,
            train: &self.train,
            positions: self.positions.map(|positions| positions as usize),
            engine: self.engine.command().as_ref(),
            depth: self.depth,
            think: Duration::from_millis(self.think.into()),
            games: self.games as usize,
            player: self.player.as_deref(),
            chunks: &self.chunk,
            seed: self.seed,
            progress: context,
        })?;
        if let Some(folder) = out {
            let files = self.test.iter().chain(&self.train).cloned().chain(self.with.iter().map(Source::from));
            report.write(folder, &files.collect::<Vec<_>>())?;
        }
        context.result(&report.json(), || report.markdown().to_owned())
    }
}
