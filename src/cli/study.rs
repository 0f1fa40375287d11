use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::{builder::PossibleValuesParser, value_parser};
use serde_json::json;

use super::{Console, source};
use crate::{
    games::Source,
    lab::studies::{Inputs, STUDIES},
    perception::Chunk,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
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
    engine: super::engine::EngineOptions,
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

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let Some(study) = STUDIES.iter().find(|study| Some(study.name) == arguments.name.as_deref()) else {
        let listed: Vec<_> = STUDIES.iter().map(|study| json!({ "name": study.name, "about": study.about })).collect();
        return console.result(&json!({ "studies": listed }), || {
            STUDIES.iter().map(|study| format!("{:18} {}\n", study.name, study.about)).collect()
        });
    };
    let out = arguments.out.as_ref().filter(|folder| *folder != "-");
    if let Some(folder) = out {
        // Before the long work, so that a bad path does not waste it.
        std::fs::create_dir_all(folder).map_err(|error| crate::Error::file(folder, error))?;
    }
    let report = study.run(&Inputs {
        with: arguments.with.as_deref(),
        test: &arguments.test,
        train: &arguments.train,
        positions: arguments.positions.map(|positions| positions as usize),
        engine: arguments.engine.command().as_ref(),
        depth: arguments.depth,
        think: Duration::from_millis(arguments.think.into()),
        games: arguments.games as usize,
        player: arguments.player.as_deref(),
        chunks: &arguments.chunk,
        seed: arguments.seed,
        progress: console,
    })?;
    if let Some(folder) = out {
        let files =
            arguments.test.iter().chain(&arguments.train).cloned().chain(arguments.with.iter().map(Source::from));
        report.write(folder, &files.collect::<Vec<_>>())?;
    }
    console.result(&report.json(), || report.markdown().to_owned())
}
