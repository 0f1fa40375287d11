//! Measuring and teaching: how well a method predicts, matches, learning that needs a search, the papers' experiments, and a fixed benchmark.

mod accuracy;
mod bench;
pub mod matches;
mod preference;
mod score;
mod shards;
mod stats;
pub mod studies;
mod table;
mod teaching;
mod trial;

pub use accuracy::{Accuracy, Estimate, THRESHOLDS};
pub use bench::{Stage, bench};
pub use score::{Comparison, PartialScore, Score, Selection, score};
pub use shards::{Shard, split};
pub use table::{Row, table};
pub use teaching::Teacher;
