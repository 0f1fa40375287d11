//! Which of a move's chunks say the same thing, and which of them says it best.

use super::{ChunkId, Family, Family::*, Scope, Theme};

impl Family {
    /// The reason that its chunks join, on a move that has chunks of these families.
    pub fn topic(self, present: &[Self]) -> Theme {
        let has = |families: [Self; 2]| families.iter().any(|family| present.contains(family));
        match self {
            // It sums up what other chunks say one by one.
            Reckoning if has([Takes, Loses]) => Theme::Exchange,
            Reckoning if has([Ignores, Exposes]) => Theme::Defence,
            Reckoning => Theme::Attack,
            // Nearly every move has these, and they only mean something together: how good the one square is against the other.
            ToFile | FromFile | ToPost | FromPost | Neighbour => Theme::Placement,
            _ => self.theme(),
        }
    }
}

impl ChunkId {
    /// How readily a move's chunk speaks for its reason. Where two pull about as hard, the one in a player's words is quoted.
    pub fn voice(self) -> f32 {
        match self.family(Scope::Move) {
            Castle | Promotion | Mates | Takes => 8.0,
            Flees | Threatens | Forks | Recaptures | Saves | Loses | Checks | Ignores | Exposes => 3.0,
            // A rook or queen on an open or half-open file, and a knight or bishop on an outpost.
            ToFile if matches!(self.values(Scope::Move)[..], [3 | 4, 0 | 2, _]) => 3.0,
            ToPost if matches!(self.values(Scope::Move)[..], [1 | 2, 0, 1]) => 3.0,
            Route | Arrival => 2.0,
            ToFile | ToPost | FromFile | FromPost | Reckoning | Stood | Near | Succeeds | Reached => 0.1,
            Lands | Contested | Neighbour | LeavesOwnKing | LeavesEnemyKing | NearOwnKing | NearEnemyKing => 0.3,
            _ => 1.0,
        }
    }
}
