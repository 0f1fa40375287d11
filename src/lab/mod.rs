//! Measuring and teaching: how well a method predicts, matches, learning that needs a search, the papers' experiments, and a fixed benchmark.

mod accuracy;
mod bench;
#[doc(hidden)]
pub mod matches;
mod preference;
mod score;
mod shards;
mod stats;
pub(crate) mod studies;
mod table;
mod teaching;
mod trial;

pub(crate) use self::{accuracy::THRESHOLDS, bench::Stage, teaching::Teacher};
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
