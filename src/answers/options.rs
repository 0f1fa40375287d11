//! Options that several commands share.

use std::{path::PathBuf, sync::Arc, time::Duration};

use clap::{
    Args,
    builder::{PathBufValueParser, TypedValueParser},
    value_parser,
};

use super::{Context, Model};
use crate::{
    Result,
    advisor::Advisor,
    error::ensure,
    games::{MAX_RATING, Scale, Source},
    judgement::{Blend, Budget, Thinker, review::Reviewer},
    lab::Selection,
    memory::{
        Knowledge,
        clamp::{Direction, Library, Scoring, Settings},
    },
    search::{EngineCommand, Limits, Tablebases},
    store::KnowledgeFile,
};

pub(super) fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().into(), value.trim().into())).ok_or("expected NAME=VALUE")
}

/// Reads a file argument, where `-` is standard input.
pub(super) fn source() -> impl TypedValueParser<Value = Source> {
    PathBufValueParser::new().map(Source::from)
}

/// Reads a number above 0 and at most `most`.
pub(super) fn positive(most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|&number| number > 0.0 && number <= most)
            .ok_or(format!("expected a number above 0 and at most {most}"))
    }
}

/// Reads `auto`, or the time of a search, which may be 0 for none.
fn budget(text: &str) -> Result<Budget, &'static str> {
    let time = text.parse().ok().filter(|time| (0.0..=3.6e6).contains(time));
    let time = time.map(|time: f64| Budget::Time(Duration::from_secs_f64(time / 1e3)));
    time.or(text.eq_ignore_ascii_case("auto").then_some(Budget::AUTO))
        .ok_or("expected auto, or milliseconds from 0 to 3600000")
}

/// Whether a request is about one position or about many, which decides whether it searches by default.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Single,
    Bulk,
}

/// Files that a command reads, and so must not write.
pub(super) fn inputs<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<Source> {
    paths.into_iter().map(Source::from).collect()
}

#[derive(Args, Default, PartialEq)]
pub(crate) struct EngineOptions {
    /// Search with this UCI engine in place of ours
    #[arg(long, value_name = "PATH")]
    pub engine: Option<PathBuf>,
    /// A UCI option for that engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value, requires = "engine")]
    engine_option: Vec<(String, String)>,
}

impl EngineOptions {
    pub fn command(&self) -> Option<EngineCommand> {
        self.engine.clone().map(|path| EngineCommand { path, options: self.engine_option.clone() })
    }
}

#[derive(Args)]
pub(super) struct SyzygyOptions {
    /// Use the Syzygy tables in these folders, separated as in PATH, for endings of five pieces and more
    #[arg(long, value_name = "DIR")]
    syzygy: Option<PathBuf>,
}

impl SyzygyOptions {
    pub fn tables(&self) -> Result<Tablebases> {
        let (tables, outcome) = self.syzygy.as_ref().map_or((Tablebases::default(), Ok(())), Tablebases::open);
        outcome.map(|()| tables)
    }
}

#[derive(Args)]
pub(super) struct TurnOptions {
    /// Pass over this many plies of each game
    #[arg(long, value_name = "N", default_value_t = 0)]
    first_ply: u32,
    /// Only positions with at least this many legal moves; 32 gives positions as wide as the thesis's
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_moves: usize,
}

impl TurnOptions {
    pub fn selection(&self, advisor: &AdvisorOptions) -> Selection {
        let &Self { first_ply, min_moves } = self;
        Selection { first_ply, min_moves, rating: advisor.elo, scale: advisor.scale, ..Selection::default() }
    }
}

#[derive(Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "CLAMP")]
pub(super) struct LibraryOptions {
    /// Pieces in a chunk, 2 to 7 [default: 2]
    #[arg(long, value_name = "K", value_parser = value_parser!(u8).range(2..=7))]
    size: Option<u8>,
    /// Only chunks that fit in N by N squares, 3 to 7 [default: 8, the whole board]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(3..=8))]
    area: Option<u8>,
    /// Only chunks whose pieces are connected by defence
    #[arg(long)]
    defensive: bool,
}

impl LibraryOptions {
    pub fn library(self) -> Library {
        let usual = Library::default();
        Library {
            size: self.size.unwrap_or(usual.size),
            area: self.area.unwrap_or(usual.area),
            defensive: self.defensive,
        }
    }

    /// Options that would do nothing are refused, not ignored.
    pub fn require_unused(self) -> Result<()> {
        ensure!(
            self == Self::default(),
            "--size, --area and --defensive are only for a file learned with --method clamp"
        );
        Ok(())
    }
}

#[derive(Args)]

pub(crate) struct AdvisorOptions {
    /// The knowledge file to ask; serve takes several [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    pub with: Vec<PathBuf>,
    /// The mover's rating, on --scale [default: the game's, or else 2200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(0..=i64::from(MAX_RATING)))]
    pub elo: Option<u16>,
    /// The scale that ratings are on [default: a game's own, or else fide]
    #[arg(long, ignore_case = true)]
    pub scale: Option<Scale>,
    /// Search too: auto, or for this many milliseconds a position on one thread, or 0 [default: auto for one position or game, 0 for many, 200 with --engine]
    #[arg(long, value_name = "MS", value_parser = budget)]
    think: Option<Budget>,
    #[command(flatten)]
    pub engine: EngineOptions,
    /// Weigh the search with this file from `learn --method blend` [default: a built-in one]
    #[arg(long, value_name = "FILE")]
    blend: Option<PathBuf>,
    #[command(flatten)]
    library: LibraryOptions,
    /// What a matching chunk adds to a score [default: refined]
    #[arg(long, ignore_case = true, help_heading = "CLAMP")]
    scoring: Option<Scoring>,
    /// Which collections score a move [default: to]
    #[arg(long, ignore_case = true, help_heading = "CLAMP")]
    direction: Option<Direction>,
    /// Try rare, specific chunks first, and say how far to trust the answer
    #[arg(long, conflicts_with_all = ["size", "area", "defensive"], help_heading = "CLAMP")]
    cascade: bool,
    /// Divide a score by how rare its move is
    #[arg(long, help_heading = "CLAMP")]
    rareness: bool,
}

impl AdvisorOptions {
    pub fn model(&self, context: &Context<'_>) -> Result<Arc<Model>> {
        ensure!(self.with.len() <= 1, "only serve takes --with more than once");
        context.model(self.with.first().map(PathBuf::as_path))
    }

    fn settings(&self) -> Settings {
        Settings {
            library: self.library.library(),
            scoring: self.scoring.unwrap_or_default(),
            direction: self.direction.unwrap_or_default(),
            rareness: self.rareness,
            cascade: self.cascade,
        }
    }

    /// CLAMP's options must apply to one of the models at hand.
    pub fn require_fitting<'a>(&self, mut models: impl Iterator<Item = &'a Model>) -> Result<()> {
        let are_unused = self.library == LibraryOptions::default() && self.settings() == Settings::default();
        ensure!(
            are_unused || models.any(|model| matches!(model.knowledge, Knowledge::Clamp(_))),
            "CLAMP's options need --with a file learned with --method clamp"
        );
        Ok(())
    }

    /// A model's own advice, without a search.
    pub fn intuition<'a>(&self, model: &'a Model, context: &Context<'_>) -> Result<Box<dyn Advisor + 'a>> {
        self.require_fitting(context.models.iter().map(|(_, other)| &**other).chain([model]))?;
        Ok(match &model.knowledge {
            Knowledge::Clamp(clamp) => Box::new(clamp.advisor(self.settings())?),
            other => Box::new(other),
        })
    }

    /// The same with a search, if one was asked for or is usual. The papers' methods give their own figures unless asked.
    pub fn advisor<'a>(&self, model: &'a Model, scope: Scope, context: &Context<'_>) -> Result<Box<dyn Advisor + 'a>> {
        let intuition = self.intuition(model, context)?;
        let is_usual = scope == Scope::Single && matches!(model.knowledge, Knowledge::Intuition(_));
        let Some(budget) = self.budget(is_usual) else {
            ensure!(self.blend.is_none() || self.think.is_some(), "--blend needs a search: add --think");
            return Ok(intuition);
        };
        let mut thinker = Thinker::new(intuition, budget).with_signals(Arc::clone(&context.signals));
        if let Some(path) = self.engine.command() {
            thinker = thinker.with_engine(path)?;
        }
        if let Some(path) = &self.blend {
            thinker = thinker.with_blend(Blend::load(&KnowledgeFile::open(path)?)?);
        }
        Ok(Box::new(thinker))
    }

    fn budget(&self, is_usual: bool) -> Option<Budget> {
        let outside = self.engine.engine.as_ref().map(|_| Budget::Time(Duration::from_millis(200)));
        self.think
            .or(outside)
            .or(is_usual.then_some(Budget::AUTO))
            .filter(|&budget| budget != Budget::Time(Duration::ZERO))
    }

    /// The search that was asked for, or else `usual`.
    pub fn limits(&self, usual: Limits, context: &Context<'_>) -> Limits {
        Limits {
            signals: Arc::clone(&context.signals),
            ..self.budget(false).filter(|&budget| budget != Budget::AUTO).map_or(usual, Limits::from)
        }
    }

    pub fn reviewer<'a>(&self, advisor: &'a dyn Advisor, context: &Context<'_>) -> Result<Reviewer<'a>> {
        let mut reviewer = Reviewer::new(advisor);
        (reviewer.rating, reviewer.scale) = (self.elo, self.scale);
        reviewer.calculates = self.budget(reviewer.calculates).is_some();
        reviewer.limits = self.limits(reviewer.limits.clone(), context);
        if let Some(path) = self.engine.command() { reviewer.with_engine(path) } else { Ok(reviewer) }
    }

    /// The files that these options name, and these others.
    pub fn inputs(&self, others: &[Source]) -> Vec<Source> {
        [&inputs(self.with.iter().chain(&self.engine.engine).chain(&self.blend)), others].concat()
    }
}

#[derive(Args)]
pub(super) struct FileOptions {
    /// A knowledge file [default: the built-in model]
    file: Option<PathBuf>,
    /// The same, as other commands take it
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    with: Option<PathBuf>,
}

impl FileOptions {
    pub fn path(&self) -> Option<&PathBuf> {
        self.file.as_ref().or(self.with.as_ref())
    }
}
