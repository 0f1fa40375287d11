//! How promising one of the attacker's moves looks: the sum of a learned weight from each family of signs.

use crate::games::PackedMove;
use fearless_simd::Simd;
use shakmaty::{Bitboard, Color, Rank, Role, Square, attacks};

use super::{
    prover::mating_move,
    state::{ATTACKER, DEFENDER, State},
};
use crate::perception::reach;

/// Each family's name, and how many signs it has.
pub(crate) const FAMILIES: [(&str, usize); 17] = [
    ("length, force and replies", 64),
    ("flights before and after", 16),
    ("piece and distance from the king", 36),
    ("piece and approach", 24),
    ("victim or promotion", 12),
    ("piece, offer and check", 24),
    ("force and squares guarded beside the king", 21),
    ("squares guarded two from the king", 9),
    ("checks gained", 14),
    ("the defender's checks before and after", 12),
    ("piece and whether it was attacked", 12),
    ("piece and a new pin or battery, or a far pawn", 12),
    ("longer threat", 4),
    ("piece and ambush or aim at the king's field", 18),
    ("piece and its hold on the king's field before", 18),
    ("piece and attack on a piece", 12),
    ("force and the defender's pieces", 12),
];

/// Those that `study mate-signs` fits, in hundredths of a bit.
const WEIGHTS: [i16; 320] = include!("promise-weights.in");

pub(super) type Features = [u16; FAMILIES.len()];

#[inline(always)]
pub(super) fn promise(features: &Features) -> f32 {
    f32::from(features.iter().map(|&feature| WEIGHTS[usize::from(feature)]).sum::<i16>()) / 100.0
}

/// What the attacker's moves are compared with.
pub(super) struct Outlook {
    is_long: bool,
    flights: usize,
    /// The squares around the defender's king, and those around them.
    rings: [Bitboard; 2],
    guarded: [usize; 2],
    /// The squares that the defender attacks.
    hostile: Bitboard,
    blockers: Bitboard,
    checks: usize,
    counterchecks: usize,
}

/// From 0 for a fall of `most` or more, to twice that for such a rise.
#[inline(always)]
fn change(now: usize, before: usize, most: usize) -> usize {
    (now + most).saturating_sub(before).min(2 * most)
}

impl Outlook {
    #[inline(always)]
    pub fn of(state: &State, length: u8) -> Self {
        let (inner, danger) = (attacks::king_attacks(state.king(DEFENDER)), state.danger(DEFENDER));
        let outer = inner.into_iter().fold(Bitboard::EMPTY, |all, square| all | attacks::king_attacks(square)) & !inner;
        Self {
            is_long: length > 3,
            flights: (inner & !danger & !state.side(DEFENDER)).count(),
            rings: [inner, outer],
            guarded: [(inner & danger).count(), (outer & danger).count()],
            hostile: state.danger(ATTACKER),
            blockers: state.blockers(DEFENDER),
            checks: state.checks(ATTACKER),
            counterchecks: state.checks(DEFENDER),
        }
    }

    /// A move's signs. `threat` may tell the length of a mate that would follow a pass, or 0 for none.
    #[inline(always)]
    pub fn features<S: Simd>(
        &self,
        simd: S,
        state: &State,
        mv: PackedMove,
        after: &State,
        threat: impl FnOnce() -> Option<u8>,
    ) -> Features {
        let (from, to, king, field) = (mv.from(), mv.to(), state.king(DEFENDER), self.rings[0]);
        let (danger, (flights, replies)) = (after.danger(DEFENDER), after.count(DEFENDER));
        let (piece, is_check) = (state.kind(from).min(5), danger.contains(king));
        // A quiet move, a threat of mate, a check, or stalemate.
        let force = match () {
            _ if is_check => 2,
            _ if replies == 0 => 3,
            _ => usize::from(mating_move(simd, &after.passed()).is_some()),
        };
        let choice = match replies {
            0..=4 => replies.saturating_sub(1),
            _ => 4 + usize::from(replies > 7) + usize::from(replies > 13) + usize::from(replies > 22),
        };
        let seen = |square: Square, color, occupied| reach(Role::ALL[piece].of(color), square, occupied);
        let (left, gained) = (seen(from, Color::White, state.occupied()), seen(to, Color::White, after.occupied()));
        let (distance, officers) = (to.distance(king) as usize, (after.side(DEFENDER) & !after.pawns()).without(king));
        let values = [
            (usize::from(self.is_long) * 4 + force) * 8 + choice,
            self.flights.min(3) * 4 + flights.min(3),
            piece * 6 + distance.clamp(1, 6) - 1,
            piece * 4 + if mv.promotion().is_some() { 3 } else { change(distance, from.distance(king) as usize, 1) },
            mv.promotion().map_or(state.kind(to), |role| 6 + role as usize),
            (piece * 2 + usize::from(self.hostile.contains(to))) * 2 + usize::from(is_check),
            force.min(2) * 7 + change((field & danger).count(), self.guarded[0], 3),
            change((self.rings[1] & danger).count(), self.guarded[1], 4),
            usize::from(is_check) * 7 + change(after.checks(ATTACKER), self.checks, 3),
            self.counterchecks.min(2) * 4 + if is_check { 3 } else { after.checks(DEFENDER).min(2) },
            piece * 2 + usize::from(self.hostile.contains(from)),
            piece * 2
                + usize::from(if piece == 0 {
                    to.rank() >= Rank::Sixth
                } else {
                    after.blockers(DEFENDER).intersects(!self.blockers)
                }),
            if force == 0 { threat().map_or(0, |length| usize::from(length).clamp(1, 3)) } else { 0 },
            piece * 3
                + if seen(king, Color::Black, Bitboard::EMPTY).contains(to) {
                    1
                } else {
                    2 * usize::from(gained.intersects(field))
                },
            piece * 3 + (left & field).count().min(2),
            piece * 2 + usize::from(gained.intersects(officers)),
            force.min(2) * 4 + officers.count().min(3),
        ];
        let (mut features, mut first) = (Features::default(), 0);
        for ((feature, value), (_, size)) in features.iter_mut().zip(values).zip(FAMILIES) {
            (*feature, first) = ((first + value) as u16, first + size);
        }
        features
    }
}
