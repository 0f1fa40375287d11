//! Measuring and distillation: how well a method predicts, matches, learning that needs a search, the papers' experiments, and a fixed benchmark.

mod accuracy;
mod bench;
mod distillation;
#[doc(hidden)]
pub mod matches;
mod preference;
mod score;
mod shards;
mod stats;
pub(crate) mod studies;
mod table;
mod trial;

pub(crate) use self::{accuracy::THRESHOLDS, bench::Stage, distillation::Teacher};
pub use self::{
    accuracy::{Accuracy, Estimate},
    score::{Score, Selection, score},
};
#[doc(hidden)]
pub use self::{
    bench::bench,
    score::PartialScore,
    shards::split,
    table::{Row, table},
};
