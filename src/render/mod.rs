//! Boards, plots and solutions, as SVG and as terminal text.

mod chance_chart;
mod connectivity_plot;
mod diagram;
mod plot;
mod solution;
mod table;

pub(crate) use chance_chart::chance_chart;
pub use connectivity_plot::connectivity_plot;
pub use diagram::Diagram;
pub(crate) use plot::{Mark, Plot};
pub(crate) use solution::SolutionTree;
pub(crate) use table::row;
pub use table::{Cell, Table, inert, thousands};
