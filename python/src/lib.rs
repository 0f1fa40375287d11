//! The native half of `import degroot`. It converts and calls; `python/degroot` gives it its shape and its words.

mod ask;
mod batches;
mod learning;
mod model;
mod position;

mod work;

use pyo3::prelude::*;

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn run(python: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    python.detach(|| degroot::cli::run(arguments))
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        ask::{Answer, ask, suggest},
        batches::{count, merge_scores, predict, read_games, score_part, split, table},
        learning::{learn, learn_part, merge},
        model::Model,
        position::Position,
        run,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        super::work::note_process();
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
