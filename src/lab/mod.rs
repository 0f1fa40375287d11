//! Measuring: how well a method predicts, matches, learning that needs a search, the papers' experiments, and a fixed benchmark.

mod accuracy;
mod bench;
mod blending;
mod distillation;
pub mod matches;
#[cfg(feature = "cli")]
mod preference;
mod score;
#[cfg(native)]
mod shards;
mod stats;
mod stockfish_network;
#[cfg(feature = "cli")]
pub(crate) mod studies;
mod table;
mod trial;

#[cfg(native)]
pub use self::shards::split;
pub(crate) use self::{accuracy::THRESHOLDS, bench::Stage, distillation::Teacher};
pub use self::{
    accuracy::{Accuracy, Estimate},
    score::{Score, Selection, score},
};
pub use self::{
    bench::bench,
    score::PartialScore,
    table::{Row, table},
};
