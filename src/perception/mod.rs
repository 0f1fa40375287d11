//! What can be seen on one board: pieces on squares, attacks and defences, exchanges. No learning and no I/O.

mod chunk;
mod coverage;
mod exchange;
mod pawns;
mod planes;
mod scene;
mod tactics;
mod view;

pub(crate) use chunk::ROLE_NAMES;
pub use chunk::{Chunk, Placed};
pub(crate) use coverage::{Coverage, defences, reach};
pub(crate) use exchange::{is_noisy, material, value, wins_at_least};
pub(crate) use pawns::Pawns;
pub(crate) use planes::Planes;
pub(crate) use scene::Scene;
pub(crate) use tactics::Tactic;
pub(crate) use view::View;
