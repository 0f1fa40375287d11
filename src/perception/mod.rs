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
mod sliders;
mod tactics;
mod view;

pub use self::connectivity::Connectivity;
pub(crate) use self::{
    chunk::ROLE_NAMES,
    connectivity::Protected,
    coverage::{Coverage, defences, pawn_attacks, reach, screens},
    exchange::{is_noisy, material, value, wins_at_least},
    pawns::Pawns,
    planes::Planes,
    protectors::Protectors,
    salient::Salient,
    scene::Scene,
    tactics::Tactic,
    view::View,
};
#[doc(hidden)]
pub use self::{
    chunk::{Chunk, Placed},
    mobility::mobility,
    moment::Moment,
    phase::Phase,
};
