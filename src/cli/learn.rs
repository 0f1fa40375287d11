use std::{path::PathBuf, time::Duration};

use anyhow::{Result, bail};
use clap::value_parser;

use super::{Console, advisor::open, info, positive, source, teach::TeachingOptions};
use crate::{
    games::{Reader, SAMPLE, Scale, Source},
    memory::{
        Knowledge, Recipe, cases,
        chrest::Chrest,
        clamp::{self, Clamp, Library},
        ggha,
        intuition::{self, Intuition, Theme},
    },
    store::{KnowledgeFile, Method, Output, is_stored},
};

/// A run shorter than this is quicker to repeat than to resume.
const FIRST_CHECKPOINT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// PGN or TSV, plain or compressed; - for standard input
    #[arg(value_name = "FILE", value_parser = source(), required_unless_present_any = ["sample", "collections"])]
    files: Vec<Source>,
    /// The knowledge file to write
    #[arg(short, long, alias = "out", value_name = "OUT")]
    output: PathBuf,
    /// How to learn [default: intuition, or clamp with --collections]
    #[arg(long, ignore_case = true)]
    method: Option<Method>,
    /// Learn from the bundled sample of world champions' games too
    #[arg(long)]
    sample: bool,
    /// Learn only this player's moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The seed of what is random [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Intuition, GGHA or the evaluation: how many times to go through the games [default: by their number]
    #[arg(long, value_name = "N", value_parser = positive(1000.0))]
    epochs: Option<f64>,
    /// GGHA or CHREST: how many chunks to learn [default: 100, or 300000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    chunks: Option<u32>,
    /// GGHA: how many chunks make up a board [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    active: Option<u32>,
    #[command(flatten)]
    intuition: IntuitionOptions,
    #[command(flatten)]
    clamp: ClampOptions,
    #[command(flatten)]
    cases: CasesOptions,
    #[command(flatten)]
    teaching: TeachingOptions,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Intuition")]
struct IntuitionOptions {
    /// Start from nothing, and not from the built-in model
    #[arg(long)]
    from_scratch: bool,
    /// Start from this model, and not from the built-in one
    #[arg(long, value_name = "FILE", conflicts_with = "from_scratch")]
    with: Option<PathBuf>,
    /// Go on from the checkpoint that an interrupted run left in OUT.checkpoint
    #[arg(long)]
    resume: bool,
    /// The size of the largest steps [default: by the number of games]
    #[arg(long, value_name = "RATE", value_parser = positive(1e9))]
    learning_rate: Option<f64>,
    /// The scale that ratings are on [default: fide, or online for games from Lichess and Chess.com]
    #[arg(long, ignore_case = true)]
    scale: Option<Scale>,
    /// Leave out themes of chunks, to see what they are worth
    #[arg(long, value_name = "THEME", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    without: Vec<Theme>,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "CLAMP")]
struct ClampOptions {
    /// How many boards fill a collection [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(clamp::Options::MAX_COLLECTION_SIZE)))]
    collection_size: Option<u32>,
    /// The percentage of a collection's boards that a chunk must be on [default: 1]
    #[arg(long, value_name = "PERCENT", value_parser = positive(100.0))]
    support: Option<f64>,
    /// How many plies of each game to pass over [default: 20]
    #[arg(long, value_name = "N")]
    first_ply: Option<u32>,
    /// Read move-to collections from the .MAP files in this folder, in place of games
    #[arg(long, value_name = "DIR", conflicts_with_all = ["files", "sample", "player", "first_ply"])]
    collections: Option<PathBuf>,
    /// Read move-from collections from this folder too
    #[arg(long, value_name = "DIR", requires = "collections")]
    move_from: Option<PathBuf>,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Cases")]
struct CasesOptions {
    /// Keep no chunk that occurs fewer times than this; the paper has 11 [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    min_frequency: Option<u32>,
    /// Keep no chunk that occurs more times than this [default: 499 for each 350 games]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_frequency: Option<u32>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let sources: Vec<Source> = arguments.files.iter().cloned().chain(arguments.sample.then_some(SAMPLE)).collect();
    let method = arguments.method.unwrap_or(if arguments.clamp.collections.is_some() {
        Method::Clamp
    } else {
        Method::Intuition
    });
    require_fitting(arguments, method)?;
    let mut inputs = sources.clone();
    inputs.extend(arguments.intuition.with.iter().chain(&arguments.teaching.engine.engine).map(Source::from));
    for folder in arguments.clamp.collections.iter().chain(&arguments.clamp.move_from) {
        inputs.extend(Clamp::map_files_in(folder)?.into_iter().map(Source::File));
    }
    let output = Output::new(&arguments.output, &inputs)?;
    // A device such as /dev/null has no folder of its own to hold a checkpoint.
    let checkpoint = (method == Method::Intuition && is_stored(&arguments.output))
        .then(|| arguments.output.with_added_extension("checkpoint"))
        // The longest names leave no room for an extension.
        .filter(|path| !path.try_exists().is_err_and(|error| error.kind() == std::io::ErrorKind::InvalidFilename));
    checkpoint.iter().try_for_each(|path| Output::new(path, &inputs).map(drop))?;

    let reader = Reader::new(&sources, console);
    if matches!(method, Method::Evaluation | Method::Blend) {
        match method {
            Method::Blend => arguments.teaching.blend(&reader, arguments.intuition.with.as_ref(), &output, console)?,
            _ => arguments.teaching.evaluation(
                &reader,
                (arguments.epochs, arguments.intuition.from_scratch),
                &output,
                console,
            )?,
        }
        let is_kept = is_stored(&arguments.output);
        return if is_kept { info::describe_for_search(&KnowledgeFile::open(&output)?, console) } else { Ok(()) };
    }
    let knowledge = if let Some(folder) = &arguments.clamp.collections {
        let imported = Clamp::import(folder, arguments.clamp.move_from.as_deref(), arguments.clamp.options())?;
        imported.save(&output).map(|()| Knowledge::Clamp(imported))?
    } else {
        let (knowledge, summary) = recipe(arguments, method, checkpoint.clone())?.learn(
            &reader,
            arguments.player.as_deref(),
            output.as_ref(),
        )?;
        console.warn_of_skips(&summary);
        knowledge
    };
    if matches!(&knowledge, Knowledge::Chrest(net) if Some(net.details().chunks) < arguments.chunks) {
        console.warn("The net stopped growing, since these games had nothing more to teach it.");
    }
    checkpoint.iter().for_each(|path| Intuition::discard_checkpoint(path));
    info::describe(&knowledge, arguments.output.metadata().map_or(0, |file| file.len()), Library::default(), console)
}

/// Options that would do nothing are refused, not ignored.
fn require_fitting(arguments: &Arguments, method: Method) -> Result<()> {
    let Arguments { intuition, clamp, cases, teaching, player, .. } = arguments;
    let shared =
        IntuitionOptions { from_scratch: intuition.from_scratch, with: intuition.with.clone(), ..Default::default() };
    let options: [(bool, &str, &[Method]); _] = [
        (*intuition != shared, "an option under \"Intuition\" in `learn --help`", &[Method::Intuition]),
        (*clamp != ClampOptions::default(), "an option under \"CLAMP\" in `learn --help`", &[Method::Clamp]),
        (*cases != CasesOptions::default(), "a limit on frequency", &[Method::Cases]),
        (*teaching != TeachingOptions::default(), "an option for a search", &[Method::Evaluation, Method::Blend]),
        (intuition.from_scratch, "--from-scratch", &[Method::Intuition, Method::Evaluation]),
        (arguments.epochs.is_some(), "--epochs", &[Method::Intuition, Method::Ggha, Method::Evaluation]),
        (arguments.chunks.is_some(), "--chunks", &[Method::Ggha, Method::Chrest]),
        (arguments.active.is_some(), "--active", &[Method::Ggha]),
        (intuition.with.is_some(), "--with", &[Method::Intuition, Method::Blend]),
        (
            player.is_some(),
            "--player",
            &[Method::Intuition, Method::Clamp, Method::Cases, Method::Ggha, Method::Chrest],
        ),
        (teaching.depth.is_some(), "--depth", &[Method::Evaluation]),
        (teaching.think.is_some(), "--think", &[Method::Blend]),
    ];
    if let Some((_, name, methods)) = options.iter().find(|(given, _, methods)| *given && !methods.contains(&method)) {
        let names: Vec<String> = methods.iter().map(Method::to_string).collect();
        bail!("{name} needs --method {}", names.join(" or "));
    }
    Ok(())
}

impl ClampOptions {
    fn options(&self) -> clamp::Options {
        let usual = clamp::Options::default();
        clamp::Options {
            collection_size: self.collection_size.unwrap_or(usual.collection_size),
            support: self.support.unwrap_or(usual.support),
            first_ply: self.first_ply.unwrap_or(usual.first_ply),
        }
    }
}

fn recipe(arguments: &Arguments, method: Method, checkpoint: Option<PathBuf>) -> Result<Recipe> {
    let Arguments { intuition: chosen, cases, chunks, active, epochs, .. } = arguments;
    let seed = arguments.seed.unwrap_or_default();
    Ok(match method {
        Method::Clamp => Recipe::Clamp(arguments.clamp.options()),
        Method::Cases => {
            Recipe::Cases(cases::Options { min_frequency: cases.min_frequency, max_frequency: cases.max_frequency })
        }
        Method::Chrest => Recipe::Chrest(chunks.unwrap_or(Chrest::USUAL_CHUNKS), seed),
        Method::Ggha => {
            let (usual, epochs) = (ggha::Options::default(), epochs.map(|epochs| epochs.ceil() as u32));
            Recipe::Ggha(
                ggha::Options {
                    chunks: chunks.unwrap_or(usual.chunks),
                    active: active.unwrap_or(usual.active),
                    epochs,
                },
                seed,
            )
        }
        _ => {
            let start = if chosen.from_scratch {
                None
            } else {
                Some(Box::new(Intuition::load(&open(chosen.with.as_deref())?)?))
            };
            let options = intuition::Options {
                epochs: *epochs,
                learning_rate: chosen.learning_rate,
                seed,
                scale: chosen.scale,
                without: chosen.without.clone(),
                checkpoint: checkpoint.map(|path| (path, FIRST_CHECKPOINT)),
                resume: chosen.resume,
                widths: Vec::new(),
            };
            Recipe::Intuition(start, options)
        }
    })
}
