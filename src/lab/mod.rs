//! Measuring and teaching: how well a method predicts, matches, learning that needs a search, the papers' experiments, and a fixed benchmark.

mod accuracy;
mod bench;
pub mod matches;
mod preference;
mod score;
mod stats;
pub mod studies;
mod teaching;
mod trial;

pub use accuracy::{Accuracy, Estimate, THRESHOLDS};
pub use bench::{Stage, bench};
pub use score::{Comparison, Score, Selection, score};
pub use teaching::Teacher;
