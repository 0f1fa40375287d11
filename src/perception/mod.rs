//! What can be seen on one board: pieces on squares, attacks and defences, exchanges, connectivity. No learning and no I/O.

mod attack_map;
mod chunk;
mod connectivity;
mod connectivity_series;
mod exchange;
mod mobility;
mod pawns;
mod phase;
mod planes;
mod played;
mod protectors;
pub(crate) mod purposes;
mod salient;
mod scene;
mod sliders;
mod structure;
mod tactics;
mod theory;
mod view;

pub use self::connectivity::Connectivity;
pub(crate) use self::{
    attack_map::{AttackMap, attacks_to, blockers, defences, pawn_attacks, reach, sole_blockers},
    chunk::ROLE_NAMES,
    connectivity::Protected,
    exchange::{fair_capture, is_noisy, material, material_gain, see_at_least, value},
    pawns::Pawns,
    planes::Planes,
    played::{
        Played, XRay, attackers, defenders, mate_in_one, passed, winning_capture, winning_captures, worth, x_rays,
    },
    protectors::Protectors,
    salient::Salient,
    scene::Scene,
    tactics::Tactic,
    theory::{is_fortress, winning_share},
    view::View,
};
pub use self::{
    chunk::{Chunk, Placed},
    connectivity_series::{ConnectivityPoint, Side},
    mobility::mobility,
    phase::Phase,
    structure::pawn_structure,
};
