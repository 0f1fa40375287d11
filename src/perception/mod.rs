//! What can be seen on one board: pieces on squares, attacks and defences, exchanges, connectivity. No learning and no I/O.

mod chunk;
mod connectivity;
mod coverage;
mod exchange;
mod mobility;
mod moment;
mod pawns;
mod phase;
mod planes;
mod protectors;
mod salient;
mod scene;
mod tactics;
mod view;

pub(crate) use chunk::ROLE_NAMES;
pub use chunk::{Chunk, Placed};
pub use connectivity::{Connectivity, Protected};
pub(crate) use coverage::{Coverage, defences, pawn_attacks, reach, screens};
pub(crate) use exchange::{is_noisy, material, value, wins_at_least};
pub use mobility::mobility;
pub use moment::{Moment, Side};
pub(crate) use pawns::Pawns;
pub use phase::Phase;
pub(crate) use planes::Planes;
pub use protectors::Protectors;
pub(crate) use salient::Salient;
pub(crate) use scene::Scene;
pub(crate) use tactics::Tactic;
pub(crate) use view::View;
