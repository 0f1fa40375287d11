//! Boards and plots, as SVG and as terminal text.

mod diagram;
mod plot;
mod table;

pub use diagram::Diagram;
pub(crate) use plot::{Mark, Plot};
pub use table::{Cell, Table, thousands};
