//! Which of a move's chunks say the same thing, and which of them a player would name.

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
            Recaptures | TakesOld => Theme::Exchange,
            Chased | AnswersCheck => Theme::Escape,
            Confronts => Theme::Attack,
            // Nearly every move has these, and they only mean something together: how good the one square is against the other.
            ToFile | FromFile | ToPost | FromPost | Neighbour => Theme::Placement,
            Margin | Improves | Betters => Theme::Placement,
            _ => self.theme(),
        }
    }
}

impl ChunkId {
    /// Whether a move's chunk is one that a player would name, and no mere count or geometry.
    pub fn is_plain(self) -> bool {
        match self.family(Scope::Move) {
            // A rook or queen on an open or half-open file, and a knight or bishop on an outpost.
            ToFile => matches!(self.values(Scope::Move)[..], [3 | 4, 0 | 2, _]),
            ToPost => matches!(self.values(Scope::Move)[..], [1 | 2, 0, 1]),
            FromFile | FromPost | Reckoning | Stood | Near | Succeeds | Reached | Reaches | Advances | Approaches => {
                false
            }
            Lands | Contested | Neighbour | LeavesOwnKing | LeavesEnemyKing | NearOwnKing | NearEnemyKing => false,
            Besieges | Confines | Shelters | Breathes | EyesKing => false,
            Ventures | Aims | Margin | Improves | Betters => false,
            _ => true,
        }
    }
}
