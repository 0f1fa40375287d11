//! Measuring: how well a method predicts, the papers' experiments, and a fixed benchmark.

mod bench;
mod score;
mod stats;
pub mod studies;

pub use bench::{Stage, bench};
pub use score::{Accuracy, Comparison, Estimate, Score, Selection, THRESHOLDS, score};
