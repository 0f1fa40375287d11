//! The options that choose who is asked, shared by the commands that ask.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail, ensure};
use clap::{ArgGroup, Args, value_parser};

use crate::{
    advisor::Advisor,
    games::{MAX_RATING, Scale, Source},
    judgement::{Blend, Budget, Thinker, review::Reviewer},
    memory::{
        Knowledge,
        clamp::{Direction, Library, Scoring, Settings},
        intuition::Intuition,
    },
    search::Limits,
    store::KnowledgeFile,
};

/// Opens a knowledge file, or the built-in model.
pub(super) fn open(path: Option<&Path>) -> Result<KnowledgeFile> {
    Ok(path.map_or_else(|| Ok(Intuition::built_in_file()), KnowledgeFile::open)?)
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
        if self != Self::default() {
            bail!("--size, --area and --defensive are only for a file learned with --method clamp");
        }
        Ok(())
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("search").multiple(true).arg("engine"))]
pub(super) struct AdvisorOptions {
    /// The knowledge file to ask; serve takes several [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// The mover's rating; the model tells 1000 to 2800 apart [default: the game's, or else 2200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(0..=i64::from(MAX_RATING)))]
    elo: Option<u16>,
    /// The scale that ratings are on [default: fide, or online for games from Lichess and Chess.com]
    #[arg(long, ignore_case = true)]
    pub scale: Option<Scale>,
    /// Search too, for this many milliseconds a position on one thread [default with --engine: 200]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(..=3_600_000), group = "search")]
    think: Option<u32>,
    #[command(flatten)]
    pub engine: super::engine::EngineOptions,
    /// Weigh the search with this file from `learn --method blend` [default: a built-in one]
    #[arg(long, value_name = "FILE", requires = "search")]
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
    pub fn load(&self) -> Result<Knowledge> {
        ensure!(self.with.len() <= 1, "only serve takes --with more than once");
        Ok(Knowledge::load(&open(self.with.first().map(PathBuf::as_path))?)?)
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.with
    }

    /// `--elo`, on FIDE's scale.
    pub fn rating(&self) -> Option<u16> {
        self.elo.map(|rating| self.to_fide(rating))
    }

    pub fn to_fide(&self, rating: u16) -> u16 {
        self.scale.unwrap_or(Scale::Fide).to_fide(rating)
    }

    /// An advisor for each knowledge file, which searches too if that was asked for.
    pub fn advisors<'a>(&self, all: impl IntoIterator<Item = &'a Knowledge>) -> Result<Vec<Box<dyn Advisor + 'a>>> {
        let thinking = |advisor| -> Result<Box<dyn Advisor + 'a>> {
            Ok(if let Some(time) = self.time() { Box::new(self.thinker(advisor, time)?) } else { advisor })
        };
        self.intuitions(all)?.into_iter().map(thinking).collect()
    }

    /// The same without a search. CLAMP's options must apply to at least one.
    pub fn intuitions<'a>(&self, all: impl IntoIterator<Item = &'a Knowledge>) -> Result<Vec<Box<dyn Advisor + 'a>>> {
        let settings = Settings {
            library: self.library.library(),
            scoring: self.scoring.unwrap_or_default(),
            direction: self.direction.unwrap_or_default(),
            rareness: self.rareness,
            cascade: self.cascade,
        };
        let mut unused = self.library != LibraryOptions::default() || settings != Settings::default();
        let advisor = |knowledge: &'a Knowledge| -> Result<Box<dyn Advisor + 'a>> {
            Ok(match knowledge {
                Knowledge::Clamp(clamp) => {
                    unused = false;
                    Box::new(clamp.advisor(settings)?)
                }
                other => Box::new(other),
            })
        };
        let advisors = all.into_iter().map(advisor).collect::<Result<Vec<_>>>()?;
        if unused {
            bail!("CLAMP's options need --with a file learned with --method clamp");
        }
        Ok(advisors)
    }

    pub fn time(&self) -> Option<Duration> {
        let milliseconds = self.think.or(self.engine.engine.as_ref().map(|_| 200)).filter(|&time| time > 0);
        milliseconds.map(|time| Duration::from_millis(time.into()))
    }

    /// Whether each position is searched too.
    pub fn searches(&self) -> bool {
        self.time().is_some()
    }

    pub fn reviewer<'a>(&self, advisor: &'a dyn Advisor) -> Result<Reviewer<'a>> {
        let mut reviewer = Reviewer::new(advisor);
        (reviewer.rating, reviewer.scale) = (self.rating(), self.scale);
        reviewer.limits = self.time().map_or(reviewer.limits.clone(), Limits::time);
        Ok(if let Some(path) = self.engine.command() { reviewer.with_engine(path)? } else { reviewer })
    }

    pub fn thinker<'a>(&self, advisor: impl Advisor + 'a, time: Duration) -> Result<Thinker<'a>> {
        let mut thinker = Thinker::new(advisor, Budget::Time(time));
        if let Some(path) = self.engine.command() {
            thinker = thinker.with_engine(path)?;
        }
        if let Some(path) = &self.blend {
            thinker = thinker.with_blend(Blend::load(&KnowledgeFile::open(path)?)?);
        }
        Ok(thinker)
    }

    /// The files that these options name.
    pub fn inputs(&self) -> Vec<Source> {
        self.with.iter().chain(&self.engine.engine).chain(&self.blend).map(Source::from).collect()
    }
}
