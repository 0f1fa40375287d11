//! Walls's heuristics for ordering moves: the standard ones, and those from Margulies's principles of beauty.

use crate::games::PackedMove;
use shakmaty::{Bitboard, Color, Role, Square, attacks};

use super::state::State;
use crate::perception::{reach, value};

/// Weights for the traits of a move, in the order of [`Heuristics::TRAITS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heuristics(pub [f32; 9]);

impl Heuristics {
    /// Four standard traits, four principles of beauty, and Walls's own principle.
    pub const TRAITS: [&str; 9] = [
        "check",
        "capture",
        "centre",
        "king safety",
        "violate heuristics",
        "weakest piece",
        "all of its power",
        "critical pieces",
        "all pieces",
    ];
    /// Checks, captures, the centre and king safety. These three sets are as `study walls` fits them to mates from games.
    pub const STANDARD: Self = Self([6.77, 1.64, -0.34, 7.59, 0.0, 0.0, 0.0, 0.0, 0.0]);
    /// The same with the four principles.
    pub const BEAUTY: Self = Self([6.43, 1.76, -0.55, 7.7, -0.29, 2.7, 1.03, -1.57, 0.0]);
    /// The same with "all pieces" too.
    pub const ALL_PIECES: Self = Self([6.3, 1.72, -0.62, 7.15, -0.28, 2.13, 0.96, -0.72, 4.03]);

    /// How early a move is tried. A trait that weighs nothing is not worked out, so that times can be compared.
    #[inline]
    pub(super) fn score(&self, state: &State, side: bool, mv: PackedMove) -> f32 {
        let seen = Seen::of(state, side, mv);
        self.0
            .iter()
            .enumerate()
            .filter(|(_, weight)| **weight != 0.0)
            .map(|(number, weight)| weight * seen.measure(number))
            .sum()
    }

    /// Each trait of a move, from about 0 to 1.
    #[cfg(feature = "cli")]
    pub(super) fn traits(state: &State, side: bool, mv: PackedMove) -> [f32; 9] {
        let seen = Seen::of(state, side, mv);
        std::array::from_fn(|number| seen.measure(number))
    }
}

struct Seen<'a> {
    before: &'a State,
    after: State,
    side: bool,
    mv: PackedMove,
    /// The other king, and the squares around it.
    king: Square,
    field: Bitboard,
    /// The squares that the other king must now keep off.
    danger: Bitboard,
}

fn centrality(square: Square) -> f32 {
    let edge = |line: u32| line.min(7 - line) as f32;
    (edge(square.file().to_u32()) + edge(square.rank().to_u32())) / 6.0
}

/// From 0 for no piece or a king, to 1 for a queen.
fn strength(state: &State, square: Square) -> f32 {
    Role::ALL[..5].get(state.kind(square)).map_or(0.0, |&role| value(role) as f32 / 9.0)
}

impl<'a> Seen<'a> {
    #[inline]
    fn of(before: &'a State, side: bool, mv: PackedMove) -> Self {
        let (after, king) = (before.after(side, mv), before.king(!side));
        Self { before, after, side, mv, king, field: attacks::king_attacks(king), danger: after.danger(!side) }
    }

    /// Whether the piece on a square now bears on the king or its field.
    fn attacks(&self, square: Square) -> bool {
        let piece = Role::ALL.get(self.after.kind(square)).map(|role| role.of(Color::from_white(self.side)));
        piece.is_some_and(|piece| reach(piece, square, self.after.occupied()).intersects(self.field.with(self.king)))
    }

    fn measure(&self, number: usize) -> f32 {
        let Self { before, after, side, king, field, danger, .. } = self;
        let (from, to, ours) = (self.mv.from(), self.mv.to(), after.side(*side));
        let flights = |state: &State, danger: Bitboard| (*field & !danger & !state.side(!side)).count();
        match number {
            0 => f32::from(danger.contains(*king)),
            1 => {
                if before.side(!side).contains(to) {
                    strength(before, to)
                } else {
                    0.0
                }
            }
            2 => centrality(to),
            3 => 1.0 - flights(after, *danger).min(4) as f32 / 4.0,
            4 => {
                let is_effective =
                    danger.contains(*king) || flights(after, *danger) < flights(before, before.danger(!side));
                let is_offered = after.attackers(to, !side, after.occupied()).any();
                let broken = [is_offered, !before.occupied().contains(to), centrality(to) < centrality(from)];
                f32::from(is_effective) * broken.map(f32::from).iter().sum::<f32>() / 3.0
            }
            5 => f32::from(self.attacks(to)) * (1.0 - strength(after, to)),
            6 => from.distance(to) as f32 / 7.0,
            7 => {
                let idle = ours.into_iter().filter(|&piece| !self.attacks(piece));
                let strongest = idle.map(|piece| strength(after, piece)).fold(0.0, f32::max);
                f32::from(self.attacks(to)) * (strongest - strength(after, to)).max(0.0)
            }
            _ => {
                let officers = ours & !after.pawns();
                officers.into_iter().filter(|&piece| self.attacks(piece)).count() as f32 / officers.count() as f32
            }
        }
    }
}
