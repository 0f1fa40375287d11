//! Legal moves, and mate in one.

use crate::games::PackedMove;
use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, CastlingSide, Color, Rank, Square, attacks};

use super::state::{ATTACKER, DEFENDER, State};
use crate::perception::pawn_attacks;

/// Room for the moves of fifteen queens.
pub(super) const MAX_MOVES: usize = 416;
pub(super) type MoveList = ArrayVec<PackedMove, MAX_MOVES>;

/// Some legal moves that have something in common.
#[derive(Clone, Copy)]
enum Group {
    /// A piece's origin and destinations.
    Piece(Square, Bitboard),
    /// Pawns' destinations, how far each has come, and the kind of move unless it promotes.
    Pawns(Bitboard, i32, u16),
    One(PackedMove),
}

impl Group {
    #[inline(always)]
    fn len(self) -> usize {
        match self {
            Self::Piece(_, targets) => targets.count(),
            Self::Pawns(targets, ..) => targets.count() + 3 * (targets & Bitboard::BACKRANKS).count(),
            Self::One(_) => 1,
        }
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        matches!(self, Self::Piece(_, targets) | Self::Pawns(targets, ..) if targets.is_empty())
    }

    #[inline(always)]
    fn try_for_each<B>(self, mut visit: impl FnMut(PackedMove) -> ControlFlow<B>) -> ControlFlow<B> {
        match self {
            Self::Piece(from, targets) => targets.into_iter().try_for_each(|to| visit(PackedMove::new(from, to, 0))),
            Self::Pawns(targets, distance, kind) => targets.into_iter().try_for_each(|to| {
                let from = Square::new((to as i32 - distance) as u32 & 63);
                let (first, last) = if Bitboard::BACKRANKS.contains(to) { (2, 5) } else { (kind, kind) };
                (first..last + 1).rev().try_for_each(|kind| visit(PackedMove::new(from, to, kind)))
            }),
            Self::One(mv) => visit(mv),
        }
    }
}

impl State {
    /// Visits the legal moves of `side`, the king's first.
    #[inline(always)]
    fn groups<B>(&self, side: bool, mut visit: impl FnMut(Group) -> ControlFlow<B>) -> ControlFlow<B> {
        let (king, ours, occupied, danger) = (self.king(side), self.side(side), self.occupied(), self.danger(side));
        visit(Group::Piece(king, attacks::king_attacks(king) & !ours & !danger))?;
        let open = if danger.contains(king) { self.parries(side) } else { !ours };
        let pinned = self.blockers(side) & ours;
        let allowed = |piece: Square| if pinned.contains(piece) { open & attacks::ray(king, piece) } else { open };
        for piece in self.straight() & ours {
            visit(Group::Piece(piece, attacks::rook_attacks(piece, occupied) & allowed(piece)))?;
        }
        for piece in self.diagonal() & ours {
            visit(Group::Piece(piece, attacks::bishop_attacks(piece, occupied) & allowed(piece)))?;
        }
        for knight in self.knights() & ours & !pinned {
            visit(Group::Piece(knight, attacks::knight_attacks(knight) & open))?;
        }
        self.pawn_groups(side, self.pawns() & ours & !pinned, open, &mut visit)?;
        for pawn in self.pawns() & pinned {
            self.pawn_groups(side, pawn.into(), allowed(pawn), &mut visit)?;
        }
        if self.rights().any() {
            self.rare_moves(side).into_iter().try_for_each(|mv| visit(Group::One(mv)))?;
        }
        Continue(())
    }

    /// Where a piece other than the king must go to meet a check. Without one, any square that is not its side's.
    #[inline(always)]
    fn parries(&self, side: bool) -> Bitboard {
        let checkers = self.checkers(side);
        match checkers.first() {
            None => !self.side(side),
            Some(_) if checkers.more_than_one() => Bitboard::EMPTY,
            Some(checker) => attacks::between(self.king(side), checker) | checkers,
        }
    }

    #[inline(always)]
    fn pawn_groups<B>(
        &self,
        side: bool,
        pawns: Bitboard,
        open: Bitboard,
        visit: &mut impl FnMut(Group) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (color, empty) = (Color::from_white(side), !self.occupied());
        let (ahead, [left, right]) = (color.fold_wb(8, -8), pawn_attacks(color, pawns));
        let single = pawns.shift(ahead) & empty;
        visit(Group::Pawns(left & self.side(!side) & open, ahead - 1, 0))?;
        visit(Group::Pawns(right & self.side(!side) & open, ahead + 1, 0))?;
        visit(Group::Pawns(single & open, ahead, 0))?;
        visit(Group::Pawns(
            (single & color.relative_rank(Rank::Third)).shift(ahead) & empty & open,
            2 * ahead,
            PackedMove::DOUBLE_PUSH,
        ))
    }

    /// The legal captures en passant and castlings.
    #[inline(never)]
    fn rare_moves(&self, side: bool) -> ArrayVec<PackedMove, 4> {
        let (color, king, mut moves) = (Color::from_white(side), self.king(side), ArrayVec::new());
        for passed in self.rights() & color.relative_rank(Rank::Sixth) {
            let takers = attacks::pawn_attacks(!color, passed) & self.pawns() & self.side(side);
            moves.extend(takers.into_iter().map(|from| PackedMove::new(from, passed, PackedMove::EN_PASSANT)));
        }
        for rook in self.rights() & color.backrank() {
            let (wing, others) =
                (CastlingSide::from_king_side(king < rook), self.occupied().without(king).without(rook));
            let walk = attacks::between(king, wing.king_to(color)).with(king);
            let path = (walk | attacks::between(rook, wing.rook_to(color)))
                .with(wing.king_to(color))
                .with(wing.rook_to(color));
            if !path.intersects(others) && !walk.intersects(self.danger(side)) {
                moves.push(PackedMove::new(king, rook, PackedMove::CASTLE));
            }
        }
        moves.retain(|mv| self.after(side, *mv).checkers(side).is_empty());
        moves
    }

    #[inline(always)]
    pub fn try_each_step<B>(&self, side: bool, mut visit: impl FnMut(PackedMove) -> ControlFlow<B>) -> ControlFlow<B> {
        self.groups(
            side,
            #[inline(always)]
            |group| group.try_for_each(&mut visit),
        )
    }

    #[inline(always)]
    pub fn list(&self, side: bool, moves: &mut MoveList) {
        let _ = self.try_each_step(side, |mv| {
            moves.push(mv);
            Continue::<()>(())
        });
    }

    /// How many legal moves the king of `side` has, and how many there are in all.
    #[inline(always)]
    pub fn count(&self, side: bool) -> (usize, usize) {
        let (mut flights, mut all) = (None, 0);
        let _ = self.groups(
            side,
            #[inline(always)]
            |group| {
                all += group.len();
                flights.get_or_insert(all);
                Continue::<()>(())
            },
        );
        (flights.unwrap_or(0), all)
    }

    /// The position after a move that was legal elsewhere, if it is an ordinary legal move here too.
    #[inline(always)]
    pub fn after_if_legal(&self, side: bool, mv: PackedMove) -> Option<Self> {
        let (from, to, color, occupied) = (mv.from(), mv.to(), Color::from_white(side), self.occupied());
        if !self.side(side).contains(from) || self.side(side).contains(to) {
            return None;
        }
        let reaches = if self.pawns().contains(from) {
            let advances = (to as i32 - from as i32) * color.fold_wb(1, -1)
                == if mv.kind() == PackedMove::DOUBLE_PUSH { 16 } else { 8 };
            let is_clear = !attacks::between(from, to).with(to).intersects(occupied);
            mv.kind() < PackedMove::CASTLE
                && mv.promotion().is_some() == Bitboard::BACKRANKS.contains(to)
                && (advances && is_clear || (attacks::pawn_attacks(color, from) & occupied).contains(to))
        } else {
            mv.kind() == 0 && self.reach(from, from, occupied, side).contains(to)
        };
        if !reaches {
            return None;
        }
        let after = self.after(side, mv);
        if after.checkers(side).is_empty() { Some(after) } else { None }
    }

    /// What the piece of `side` on `from`, which is not a pawn, would attack from `to`.
    #[inline(always)]
    fn reach(&self, from: Square, to: Square, occupied: Bitboard, side: bool) -> Bitboard {
        if from == self.king(side) {
            return attacks::king_attacks(to);
        }
        let only_if = |set: Bitboard, squares: Bitboard| Bitboard(squares.0 * u64::from(set.contains(from)));
        only_if(self.knights(), attacks::knight_attacks(to))
            | only_if(self.diagonal(), attacks::bishop_attacks(to, occupied))
            | only_if(self.straight(), attacks::rook_attacks(to, occupied))
    }

    /// Whether a move of the attacker's, which may leave its own king in check, is legal and mates.
    #[inline(never)]
    fn mates(&self, mv: PackedMove) -> bool {
        let after = self.after(ATTACKER, mv);
        after.checkers(DEFENDER).any()
            && after
                .groups(
                    DEFENDER,
                    #[inline(always)]
                    |group| if group.is_empty() { Continue(()) } else { Break(()) },
                )
                .is_continue()
            && after.checkers(ATTACKER).is_empty()
    }

    /// A move with which the attacker mates at once.
    #[inline(always)]
    pub fn mating_move(&self) -> Option<PackedMove> {
        self.try_checks().break_value()
    }

    #[inline(always)]
    fn attempt(&self, mv: PackedMove) -> ControlFlow<PackedMove> {
        if self.mates(mv) { Break(mv) } else { Continue(()) }
    }

    /// Tries a piece's direct checks, but only those that would cover every flight.
    #[inline(always)]
    fn try_piece(&self, from: Square, checks: Bitboard, net: &Net) -> ControlFlow<PackedMove> {
        if checks.any() {
            // A piece that steps out of a line lets the one behind it guard more.
            let rest = net.occupied.without(from);
            let flights =
                net.unguarded & !if net.far.contains(from) { self.far_cover(ATTACKER, rest) } else { net.far };
            for to in checks {
                if flights.is_subset(self.reach(from, to, rest, ATTACKER)) {
                    self.attempt(PackedMove::new(from, to, 0))?;
                }
            }
        }
        Continue(())
    }

    #[inline(always)]
    fn try_checks(&self) -> ControlFlow<PackedMove> {
        let (king, ours) = (self.king(DEFENDER), self.side(ATTACKER));
        let (occupied, open) = (self.occupied().without(king), self.parries(ATTACKER).without(king));
        let unguarded = attacks::king_attacks(king) & !self.side(DEFENDER) & !self.near_cover(ATTACKER);
        let net = Net { occupied, unguarded, far: self.far_cover(ATTACKER, occupied) };
        let (diagonals, lines) = (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let may_discover = net.far.intersects((diagonals | lines) & ours);
        let discoverers = if may_discover { self.blockers(DEFENDER) & ours } else { Bitboard::EMPTY };
        for from in self.straight() & ours & !discoverers {
            let (mut reach, mut checks) = (attacks::rook_attacks(from, occupied), lines);
            if self.diagonal().contains(from) {
                (reach, checks) = (reach | attacks::bishop_attacks(from, occupied), lines | diagonals);
            }
            self.try_piece(from, reach & checks & open, &net)?;
        }
        for from in self.diagonal() & !self.straight() & ours & !discoverers {
            self.try_piece(from, attacks::bishop_attacks(from, occupied) & diagonals & open, &net)?;
        }
        for from in self.knights() & ours & !discoverers {
            self.try_piece(from, attacks::knight_attacks(from) & attacks::knight_attacks(king) & open, &net)?;
        }
        let (pawns, mut each) = (self.pawns() & ours, |group: Group| group.try_for_each(|mv| self.attempt(mv)));
        let promising = attacks::pawn_attacks(Color::Black, king) | Rank::Eighth;
        let [left, right] = pawn_attacks(Color::White, pawns);
        if (open & promising)
            .intersects((left | right) & self.side(DEFENDER) | pawns.shift(8) | pawns.shift(16) & Rank::Fourth)
        {
            self.pawn_groups(ATTACKER, pawns & !discoverers, open & promising, &mut each)?;
        }
        for from in discoverers {
            if pawns.contains(from) {
                self.pawn_groups(ATTACKER, from.into(), open, &mut each)?;
            } else {
                let allowed = if from == self.king(ATTACKER) { !ours } else { open };
                each(Group::Piece(from, self.reach(from, from, self.occupied(), ATTACKER) & allowed))?;
            }
        }
        if self.rights().intersects(Bitboard::from_rank(Rank::First) | Rank::Sixth) {
            self.rare_moves(ATTACKER).into_iter().try_for_each(|mv| self.attempt(mv))?;
        }
        Continue(())
    }
}

/// What hems in the defender's king, which is taken off the board so that it shelters nothing.
struct Net {
    occupied: Bitboard,
    /// Its flights, as far as pawns, knights and the other king are concerned.
    unguarded: Bitboard,
    /// What the attacker's bishops, rooks and queens attack.
    far: Bitboard,
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;
    use crate::{games::parse_fen, perception::View};

    #[test]
    fn moves_and_mates_in_one_are_those_of_the_rules() {
        let starts = [
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
            "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -",
            "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -",
            "rk5r/pp1p1p1p/8/2P1P1P1/1p1p1p2/8/P1P1P1PP/1R4KR w HBha -",
        ];
        let (mut random, mut mates, mut earlier) = (fastrand::Rng::with_seed(3), 0, MoveList::new());
        for start in starts.iter().cycle().take(400) {
            let mut position: Chess = parse_fen(start).unwrap();
            while let Some(chosen) = random.choice(position.legal_moves()).filter(|_| position.fullmoves().get() < 40) {
                let side = random.bool();
                let (view, mut moves) = (View(position.turn() ^ !side), MoveList::new());
                let (state, mut mating) = (State::of(&position, view), Vec::new());
                state.list(side, &mut moves);
                assert!(moves.len() == position.legal_moves().len() && moves.len() == state.count(side).1);
                for legal in position.legal_moves() {
                    let (mv, after) = (super::super::state::pack(legal, view), position.clone().play(legal).unwrap());
                    assert!(moves.contains(&mv) && state.after(side, mv).passed() == State::of(&after, view).passed());
                    mating.extend(after.is_checkmate().then_some(mv));
                }
                for &mv in earlier.iter().filter(|mv| mv.kind() < PackedMove::CASTLE) {
                    assert_eq!(state.after_if_legal(side, mv).is_some(), moves.contains(&mv), "{position:?} {mv:?}");
                }
                if side == ATTACKER {
                    assert!(state.mating_move().map_or(mating.is_empty(), |mv| mating.contains(&mv)));
                    mates += usize::from(!mating.is_empty());
                } else if random.u8(..4) == 0 {
                    earlier = moves;
                }
                earlier.retain(|_| side == DEFENDER);
                position.play_unchecked(chosen);
            }
        }
        assert!(mates > 100);
    }
}
