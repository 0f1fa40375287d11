//! The engine's options, under their UCI names.

use std::{path::Path, sync::Arc, time::Duration};

use clap::ValueEnum;

use super::{Bot, bot::OVERHEAD};
use crate::{
    Error, Result,
    advisor::{Advisor, DEFAULT_RATING},
    games::{Scale, excerpt},
    memory::Knowledge,
    search::{Engine, Evaluation, Guidance, Searcher, Tablebases},
    store::KnowledgeFile,
};

/// An option of a [`Bot`].
pub struct Setting {
    /// What interfaces call it.
    pub name: &'static str,
    /// What values it takes.
    pub kind: Kind,
}

/// UCI's types of option, each with what setting it does.
pub enum Kind {
    /// True or false, and the default.
    Check(bool, fn(&mut Bot, bool)),
    /// A whole number: the default, the least and the most.
    Spin([u32; 3], fn(&mut Bot, u32) -> Result<()>),
    /// One of the rating scales, of which the first is the default.
    Scale(fn(&mut Bot, Scale)),
    /// A path, or none by default.
    Path(fn(&mut Bot, Option<&str>) -> Result<()>),
    /// An action with no value.
    Button(fn(&mut Bot) -> Result<()>),
}

macro_rules! spin {
    ($name:literal, $range:expr, |$bot:ident, $number:ident| $set:expr) => {
        Setting {
            name: $name,
            kind: Kind::Spin($range, |$bot, $number| {
                $set;
                Ok(())
            }),
        }
    };
}

const fn check(name: &'static str, default: bool, set: fn(&mut Bot, bool)) -> Setting {
    Setting { name, kind: Kind::Check(default, set) }
}

/// Every option.
pub const OPTIONS: &[Setting] = &[
    spin!("Hash", [Engine::MEGABYTES as u32, 1, 1 << 17], |bot, size| bot.engine.set_megabytes(size as usize)?),
    Setting { name: "Clear Hash", kind: Kind::Button(|bot| bot.engine.new_game()) },
    spin!("Threads", [1, 1, 512], |bot, threads| bot.engine.set_threads(threads as usize)),
    spin!("MultiPV", [1, 1, 256], |bot, lines| bot.lines = lines as usize),
    // This only tells an interface that `go ponder` works.
    check("Ponder", false, |_, _| ()),
    spin!("Move Overhead", [OVERHEAD, 0, 10_000], |bot, time| bot.overhead = Duration::from_millis(time.into())),
    Setting { name: "SyzygyPath", kind: Kind::Path(set_tablebases) },
    check("UCI_Chess960", false, |bot, on| bot.chess960 = on),
    check("UCI_ShowWDL", false, |bot, on| bot.shows_chances = on),
    check("UCI_LimitStrength", false, |bot, on| bot.is_human = on),
    spin!("UCI_Elo", [DEFAULT_RATING as u32, 400, 3300], |bot, rating| bot.human.rating = Some(rating as u16)),
    Setting { name: "RatingScale", kind: Kind::Scale(|bot, scale| bot.human.scale = scale) },
    spin!("Seed", [0, 0, i32::MAX as u32], |bot, seed| bot.human.seed = (seed > 0).then_some(seed.into())),
    check("HumanTime", false, |bot, on| bot.human.takes_time = on),
    check("ShowReasons", false, |bot, on| bot.shows_reasons = on),
    Setting { name: "KnowledgeFile", kind: Kind::Path(|bot, path| bot.set_knowledge(path.map(Path::new))) },
    Setting { name: "EvalFile", kind: Kind::Path(set_evaluation) },
    check("Selective", true, |bot, on| bot.engine.is_selective = on),
    spin!("Connectivity", [0, 0, 200], |bot, weight| bot.engine.connectivity = weight),
    check("ChunkOrdering", false, |bot, on| bot.engine.guidance.order = on),
    check("ChunkReductions", false, |bot, on| bot.engine.guidance.reduce = on),
    spin!("ChunkDepth", [Guidance::NONE.depth, 1, 100], |bot, depth| bot.engine.guidance.depth = depth),
    check("ChunkBonus", false, |bot, on| bot.engine.guidance.bonus = on),
    spin!("ChunkQuery", [0, 0, 1_000_000], |bot, least| bot.engine.guidance.query = (least > 0).then_some(least)),
    spin!("ChunkQueryPercent", [0, 0, 100], |bot, least| bot.engine.guidance.query_probability =
        f64::from(least) / 100.0),
    spin!("NarrowWidth", [0, 0, 100], |bot, width| bot.engine.guidance.width = (width > 0).then_some(width as usize)),
];

fn set_tablebases(bot: &mut Bot, folders: Option<&str>) -> Result<()> {
    let outcome;
    (bot.engine.tablebases, outcome) = Tablebases::open(folders.unwrap_or_default());
    outcome
}

impl Bot {
    pub(crate) fn set_knowledge(&mut self, path: Option<&Path>) -> Result<()> {
        let knowledge = path.map(Knowledge::open).transpose()?;
        self.engine.set_advisor(knowledge.map(|knowledge| Arc::new(knowledge) as Arc<dyn Advisor>));
        Ok(())
    }
}

fn set_evaluation(bot: &mut Bot, path: Option<&str>) -> Result<()> {
    let evaluation = path.map(|path| Evaluation::load(&KnowledgeFile::open(path)?)).transpose()?;
    bot.engine.set_evaluation(evaluation.unwrap_or_else(|| Evaluation::built_in().clone()));
    Ok(())
}

impl Setting {
    pub(super) fn apply(&self, bot: &mut Bot, value: &str) -> Result<()> {
        let refusal =
            |expected: &str| Error::Invalid(format!("{} takes {expected}, and not {}", self.name, excerpt(value)));
        match self.kind {
            Kind::Check(_, set) => {
                value.to_lowercase().parse().map(|on| set(bot, on)).map_err(|_| refusal("true or false"))
            }
            Kind::Spin([_, least, most], set) => {
                let number = value.parse().ok().filter(|number| (least..=most).contains(number));
                set(bot, number.ok_or_else(|| refusal(&format!("a whole number from {least} to {most}")))?)
            }
            Kind::Scale(set) => Scale::from_str(value, true).map(|scale| set(bot, scale)).map_err(|_| {
                refusal(&Vec::from_iter(Scale::value_variants().iter().map(|scale| scale.name())).join(", "))
            }),
            Kind::Path(set) => set(bot, Some(value).filter(|&path| !path.is_empty() && path != "<empty>")),
            Kind::Button(press) => press(bot),
        }
    }
}
