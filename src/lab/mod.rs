//! Measuring: how well a method predicts, the papers' experiments, and a fixed benchmark.

mod accuracy;
mod bench;
mod score;
mod stats;
pub mod studies;

pub use accuracy::{Accuracy, Estimate, THRESHOLDS};
pub use bench::{Stage, bench};
pub use score::{Comparison, Score, Selection, score};
