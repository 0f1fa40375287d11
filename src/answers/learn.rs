//! Learning by any method.

use std::{path::PathBuf, time::Duration};

use clap::value_parser;

use super::{
    Context, Request, info,
    options::{EngineOptions, inputs, positive, source},
};
use crate::{
    Error, Progress, Result,
    error::ensure,
    games::{Reader, SAMPLE, Scale, Source},
    lab::Teacher,
    memory::{
        Knowledge, Recipe, cases,
        chrest::Chrest,
        clamp::{self, Clamp, Library},
        ggha,
        intuition::{self, Intuition, Theme},
        plans::Plans,
    },
    search::Evaluation,
    store::{KnowledgeFile, Method, Output, is_stored},
};

/// A run shorter than this is quicker to repeat than to resume.
const FIRST_CHECKPOINT: Duration = Duration::from_secs(5);

/// Learn from games, and write a knowledge file
#[derive(clap::Args)]
pub struct LearnRequest {
    /// PGN or TSV, plain or compressed; - for standard input
    #[arg(value_name = "FILE", value_parser = source(), required_unless_present_any = ["sample", "collections"])]
    files: Vec<Source>,
    /// The knowledge file to write
    #[arg(short, long, alias = "out", value_name = "OUT", required = true)]
    output: Option<PathBuf>,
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
    /// Intuition or the evaluation: the widths of the layers; unless from scratch, only intuition's last two can grow [default: 384,128,64,32, or 512]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    widths: Vec<usize>,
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
    /// The scale that ratings are on [default: a game's own, or else fide]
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

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Evaluation and blend")]
struct TeachingOptions {
    #[command(flatten)]
    engine: EngineOptions,
    /// An evaluation learns from this network of Stockfish 15 or 15.1, without any search
    #[arg(long, value_name = "FILE", conflicts_with_all = ["engine", "depth"])]
    network: Option<PathBuf>,
    /// The most positions to learn from [default: 10000000 for an evaluation, 10000 for a blend]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// An evaluation learns the scores of searches this deep [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=99))]
    depth: Option<u32>,
    /// A blend learns from searches of up to this many milliseconds [default: 200]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    think: Option<u32>,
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

impl Request for LearnRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let (knowledge, path) = (self.learn(context)?, self.output.clone().unwrap_or_default());
        let header = match &knowledge {
            Some(knowledge) => knowledge.header(),
            None if is_stored(&path) => KnowledgeFile::open(&path)?.header().clone(),
            None => return Ok(()),
        };
        let bytes = path.metadata().map_or(0, |file| file.len());
        info::describe(&header, knowledge.as_ref(), bytes, Library::default(), context)
    }
}

impl LearnRequest {
    /// Learns, and writes the file. An evaluation, a blend and plans are no [`Knowledge`], and are only written.
    ///
    /// # Errors
    ///
    /// If the options do not fit the method, and as [`Recipe::learn`].
    pub fn learn(&self, context: &Context<'_>) -> Result<Option<Knowledge>> {
        let (method, path) = (self.method()?, self.output.as_ref().ok_or(Error::invalid("learn needs an output"))?);
        let sources = Vec::from_iter(context.files(&self.files).iter().cloned().chain(self.sample.then_some(SAMPLE)));
        let mut read = [
            sources.clone(),
            inputs(self.intuition.with.iter().chain(&self.teaching.engine.engine).chain(&self.teaching.network)),
        ]
        .concat();
        for folder in self.clamp.collections.iter().chain(&self.clamp.move_from) {
            read.extend(Clamp::map_files_in(folder)?.into_iter().map(Source::File));
        }
        let (output, reader) = (Output::new(path, &read)?, Reader::new(&sources, context));
        if matches!(method, Method::Evaluation | Method::Blend) {
            return self.distil(method, &reader, &output, context).map(|()| None);
        }
        if method == Method::Plans {
            context.report(Plans::learn(&reader, self.player.as_deref(), output.as_ref())?);
            return Ok(None);
        }
        if let Some(folder) = &self.clamp.collections {
            let imported = Clamp::import(folder, self.clamp.move_from.as_deref(), self.clamp.options())?;
            return imported.save(&output).map(|()| Some(Knowledge::Clamp(imported)));
        }
        // A device such as /dev/null has no folder of its own to hold a checkpoint.
        let checkpoint = (method == Method::Intuition && is_stored(path))
            .then(|| path.with_added_extension("checkpoint"))
            // The longest names leave no room for an extension.
            .filter(|path| !path.try_exists().is_err_and(|error| error.kind() == std::io::ErrorKind::InvalidFilename));
        checkpoint.iter().try_for_each(|path| Output::new(path, &read).map(drop))?;
        let recipe = self.recipe(checkpoint.clone(), context)?;
        let (knowledge, summary) = recipe.learn(&reader, self.player.as_deref(), output.as_ref())?;
        context.report(summary);
        if matches!(&knowledge, Knowledge::Chrest(net) if Some(net.details().chunks) < self.chunks) {
            context.note("The net stopped growing, since these games had nothing more to teach it.");
        }
        checkpoint.iter().for_each(|path| Intuition::discard_checkpoint(path));
        Ok(Some(knowledge))
    }

    /// Learns from the scores of searches.
    fn distil(&self, method: Method, reader: &Reader<'_>, output: &Output, context: &Context<'_>) -> Result<()> {
        let TeachingOptions { engine, network, positions, depth, think } = &self.teaching;
        let teacher = |usual: u32| Teacher { engine: engine.command(), positions: positions.unwrap_or(usual) as usize };
        if method == Method::Blend {
            let (model, longest) = (context.model(self.intuition.with.as_deref())?, think.unwrap_or(200));
            let (blend, summary) =
                teacher(10_000).blend(reader, &model.knowledge, Duration::from_millis(longest.into()))?;
            context.report(summary);
            return blend.save(output);
        }
        ensure!(
            self.widths.len() <= usize::from(self.intuition.from_scratch),
            "an evaluation has one width, and only --from-scratch"
        );
        let start = ((!self.intuition.from_scratch).then(Evaluation::built_in), self.widths.first().copied());
        let epochs = self.epochs.map_or(10, |epochs| epochs.ceil() as u32);
        let (evaluation, summary) = match network {
            Some(path) => teacher(10_000_000).evaluation_from(path, reader, start, epochs)?,
            None => teacher(10_000_000).evaluation(reader, start, depth.unwrap_or(4), epochs)?,
        };
        context.report(summary);
        evaluation.save(output)
    }

    /// The method that was chosen.
    ///
    /// # Errors
    ///
    /// If an option would do nothing with it.
    pub fn method(&self) -> Result<Method> {
        let method =
            self.method.unwrap_or(if self.clamp.collections.is_some() { Method::Clamp } else { Method::Intuition });
        let Self { intuition, clamp, cases, teaching, player, .. } = self;
        let shared = IntuitionOptions {
            from_scratch: intuition.from_scratch,
            with: intuition.with.clone(),
            ..Default::default()
        };
        let options: [(bool, &str, &[Method]); _] = [
            (*intuition != shared, "an option under \"Intuition\" in `learn --help`", &[Method::Intuition]),
            (*clamp != ClampOptions::default(), "an option under \"CLAMP\" in `learn --help`", &[Method::Clamp]),
            (*cases != CasesOptions::default(), "a limit on frequency", &[Method::Cases]),
            (*teaching != TeachingOptions::default(), "an option for a search", &[Method::Evaluation, Method::Blend]),
            (intuition.from_scratch, "--from-scratch", &[Method::Intuition, Method::Evaluation]),
            (!self.widths.is_empty(), "--widths", &[Method::Intuition, Method::Evaluation]),
            (self.epochs.is_some(), "--epochs", &[Method::Intuition, Method::Ggha, Method::Evaluation]),
            (self.chunks.is_some(), "--chunks", &[Method::Ggha, Method::Chrest]),
            (self.active.is_some(), "--active", &[Method::Ggha]),
            (intuition.with.is_some(), "--with", &[Method::Intuition, Method::Blend]),
            (
                player.is_some(),
                "--player",
                &[Method::Intuition, Method::Clamp, Method::Cases, Method::Ggha, Method::Chrest, Method::Plans],
            ),
            (teaching.depth.is_some(), "--depth", &[Method::Evaluation]),
            (teaching.network.is_some(), "--network", &[Method::Evaluation]),
            (teaching.think.is_some(), "--think", &[Method::Blend]),
        ];
        if let Some((_, name, methods)) =
            options.iter().find(|(given, _, methods)| *given && !methods.contains(&method))
        {
            let names: Vec<String> = methods.iter().map(Method::to_string).collect();
            return Err(Error::Invalid(format!("{name} needs --method {}", names.join(" or "))));
        }
        Ok(method)
    }

    /// The method with its options, for work in parts.
    ///
    /// # Errors
    ///
    /// If the options do not fit the method, or the model to start from cannot be opened.
    pub fn recipe(&self, checkpoint: Option<PathBuf>, context: &Context<'_>) -> Result<Recipe> {
        let Self { intuition: chosen, cases, chunks, active, epochs, .. } = self;
        let seed = self.seed.unwrap_or_default();
        Ok(match self.method()? {
            Method::Clamp => Recipe::Clamp(self.clamp.options()),
            Method::Cases => {
                Recipe::Cases(cases::Options { min_frequency: cases.min_frequency, max_frequency: cases.max_frequency })
            }
            Method::Plans => return Err(Error::invalid("only the methods clamp and cases can be learned in parts")),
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
                    Some(Box::new(Intuition::load(&context.model(chosen.with.as_deref())?.file)?))
                };
                let options = intuition::Options {
                    epochs: *epochs,
                    learning_rate: chosen.learning_rate,
                    seed,
                    scale: chosen.scale,
                    without: chosen.without.clone(),
                    checkpoint: checkpoint.map(|path| (path, FIRST_CHECKPOINT)),
                    resume: chosen.resume,
                    widths: self.widths.clone(),
                };
                Recipe::Intuition(start, options)
            }
        })
    }
}
