//! Boards, plots and solutions, as SVG and as terminal text.

mod connectivity_plot;
mod diagram;
mod plot;
mod solution;
mod table;

pub use connectivity_plot::connectivity_plot;
pub use diagram::Diagram;
pub(crate) use plot::{Mark, Plot};
pub use table::{Cell, Table, inert, thousands};
