//! Move generation in stages, since most positions are refuted before their quiet moves are wanted.

use shakmaty::{Bitboard, CastlingSide, Chess, Move, Position, Rank, Role, Square, attacks};

use crate::{
    games::PackedMove,
    perception::{Planes, attacks_to, pawn_attacks, reach},
};

/// The squares that the other side attacks.
#[derive(Clone, Copy, Default)]
pub(super) struct Threats {
    pub all: Bitboard,
    /// For each role, those attacked by a cheaper piece.
    by_cheaper: [Bitboard; 7],
}

impl Threats {
    #[inline(always)]
    pub fn of(position: &Chess) -> Self {
        let (board, them, none) = (position.board(), position.them(), Bitboard::EMPTY);
        let [left, right] = pawn_attacks(!position.turn(), board.pawns() & them);
        let mut by_cheaper = [none; 7];
        let mut all = left | right;
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
            by_cheaper[role as usize] = if role == Role::Bishop { left | right } else { all };
            for from in board.by_role(role) & them {
                all |= reach(role.of(!position.turn()), from, board.occupied());
            }
        }
        by_cheaper[Role::King as usize] = none;
        Self { all, by_cheaper }
    }

    /// 1 if a move takes its piece away from a cheaper one's attack, and -1 if it puts it there.
    #[inline(always)]
    pub fn safety(&self, role: Role, from: Square, to: Square) -> i32 {
        let attacked = self.by_cheaper[role as usize];
        i32::from(attacked.contains(from)) - i32::from(attacked.contains(to))
    }
}

#[inline(always)]
fn king(position: &Chess) -> Square {
    position.our(Role::King).first().unwrap_or(Square::A1)
}

#[inline(always)]
pub(super) fn checkers(position: &Chess) -> Bitboard {
    attacks_to(position.board(), king(position), !position.turn(), position.board().occupied())
}

/// Its moves are pseudo-legal: they may leave the king in check.
pub(super) struct Generator<'a> {
    pub position: &'a Chess,
    king: Square,
    in_check: bool,
    /// Where a piece other than the king may go.
    open: Bitboard,
}

impl<'a> Generator<'a> {
    #[inline(always)]
    pub fn new(position: &'a Chess, checkers: Bitboard) -> Self {
        let king = king(position);
        let open = checkers.first().map_or(!position.us(), |checker| attacks::between(king, checker).with(checker));
        Self { position, king, in_check: checkers.any(), open }
    }

    /// Visits the captures and promotions, or else the quiet moves.
    #[inline(always)]
    pub fn visit(&self, noisy: bool, mut visit: impl FnMut(Move)) {
        let (position, board, mover) = (self.position, self.position.board(), self.position.turn());
        let (ours, empty, planes) = (position.us(), !board.occupied(), Planes::of(board));
        let normal = |role, from, to, promotion| {
            let capture = if noisy { planes.role_at(to) } else { None };
            Move::Normal { role, from, capture, to, promotion }
        };
        let (pawns, ahead) = (board.pawns() & ours, mover.fold_wb(8, -8));
        let (single, [left, right]) = (pawns.shift(ahead) & empty, pawn_attacks(mover, pawns));
        let groups = if noisy {
            [
                (left & position.them(), ahead - 1),
                (right & position.them(), ahead + 1),
                (single & Bitboard::BACKRANKS, ahead),
            ]
        } else {
            let double = (single & mover.relative_rank(Rank::Third)).shift(ahead) & empty;
            [(single & !Bitboard::BACKRANKS, ahead), (double, 2 * ahead), (Bitboard::EMPTY, 0)]
        };
        for (targets, distance) in groups {
            for to in targets & self.open {
                let from = Square::new((to as i32 - distance) as u32 & 63);
                if noisy && Bitboard::BACKRANKS.contains(to) {
                    for &promotion in &Role::ALL[1..5] {
                        visit(normal(Role::Pawn, from, to, Some(promotion)));
                    }
                } else {
                    visit(normal(Role::Pawn, from, to, None));
                }
            }
        }
        let wanted = if noisy { position.them() } else { empty };
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
            let open = if role == Role::King { wanted } else { wanted & self.open };
            for from in board.by_role(role) & ours {
                for to in reach(role.of(mover), from, !empty) & open {
                    visit(normal(role, from, to, None));
                }
            }
        }
        for mv in self.rare_moves(noisy).into_iter().flatten() {
            visit(mv);
        }
    }

    /// The legal captures en passant, or else castlings.
    #[inline(always)]
    fn rare_moves(&self, noisy: bool) -> [Option<Move>; 2] {
        let (position, castles) = (self.position, self.position.castles());
        if noisy {
            let Some(to) = position.maybe_ep_square() else { return [None; 2] };
            let takers = attacks::pawn_attacks(!position.turn(), to) & position.our(Role::Pawn);
            let legal = |from: Option<Square>| {
                from.map(|from| Move::EnPassant { from, to }).filter(|mv| position.en_passant_moves().contains(mv))
            };
            return [legal(takers.first()), legal(takers.without_first().first())];
        }
        let mut moves = [None; 2];
        for (mv, wing) in moves.iter_mut().zip(CastlingSide::ALL) {
            if castles.has(position.turn(), wing)
                && !castles.path(position.turn(), wing).intersects(position.board().occupied())
            {
                *mv = position.castling_moves(wing).pop();
            }
        }
        moves
    }

    /// The move that a packed one stands for, if it is pseudo-legal here.
    #[inline(always)]
    pub fn checked(&self, packed: PackedMove) -> Option<Move> {
        let (mv, position) = (self.unpack(packed), self.position);
        if !position.us().contains(packed.from()) {
            return None;
        }
        let is_possible = match mv {
            Move::Normal { role, from, to, promotion, capture } => {
                let (mover, occupied) = (position.turn(), position.board().occupied());
                let reaches = if role == Role::Pawn && capture.is_none() {
                    let single = Bitboard::from(from).shift(mover.fold_wb(8, -8)) & !occupied;
                    single | (single & mover.relative_rank(Rank::Third)).shift(mover.fold_wb(8, -8))
                } else {
                    reach(role.of(mover), from, occupied)
                };
                (reaches & if role == Role::King { !position.us() } else { self.open }).contains(to)
                    && promotion.is_some() == (role == Role::Pawn && Bitboard::BACKRANKS.contains(to))
            }
            _ => self.rare_moves(mv.is_en_passant()).contains(&Some(mv)),
        };
        is_possible.then_some(mv)
    }

    #[inline(always)]
    pub fn unpack(&self, packed: PackedMove) -> Move {
        let (from, to, planes) = (packed.from(), packed.to(), Planes::of(self.position.board()));
        let (role, capture) = (planes.role_at(from).unwrap_or(Role::King), planes.role_at(to));
        if from == self.king && self.position.us().contains(to) {
            Move::Castle { king: from, rook: to }
        } else if Some(to) == self.position.maybe_ep_square() && role == Role::Pawn {
            Move::EnPassant { from, to }
        } else {
            Move::Normal { role, from, capture, to, promotion: packed.promotion() }
        }
    }

    /// Whether a pseudo-legal move is legal.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let Move::Normal { from, to, .. } = mv else { return true };
        let (position, king) = (self.position, if from == self.king { to } else { self.king });
        let may_expose = self.in_check || from == self.king || attacks::ray(king, from).intersects(position.them());
        let occupied = position.board().occupied().without(from).with(to);
        !may_expose || attacks_to(position.board(), king, !position.turn(), occupied).without(to).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{games::parse_fen, perception::is_noisy};

    #[test]
    fn the_legal_moves_are_shakmatys_and_no_other_packed_move_passes() {
        let starts = [
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
            "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -",
            "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -",
            "rk5r/pp1p1p1p/8/2P1P1P1/1p1p1p2/8/P1P1P1PP/1R4KR w HBha -",
        ];
        let (mut random, mut seen) = (fastrand::Rng::with_seed(3), BTreeSet::new());
        for start in starts.iter().cycle().take(80) {
            let mut position: Chess = parse_fen(start).unwrap();
            while let Some(chosen) = random.choice(position.legal_moves()).filter(|_| position.fullmoves().get() < 30) {
                let (generator, mut ours) = (Generator::new(&position, checkers(&position)), Vec::new());
                for noisy in [true, false] {
                    generator.visit(noisy, |mv| {
                        assert!(is_noisy(mv) == noisy && generator.unpack(PackedMove::of(mv)) == mv);
                        ours.extend(generator.is_legal(mv).then_some(mv));
                    });
                }
                let legal = position.legal_moves();
                assert!(ours.len() == legal.len() && legal.iter().all(|mv| ours.contains(mv)), "{position:?}");
                seen.extend(ours.into_iter().map(PackedMove::of));
                for &packed in &seen {
                    let expected = legal.iter().copied().find(|&mv| PackedMove::of(mv) == packed);
                    assert_eq!(generator.checked(packed).filter(|&mv| generator.is_legal(mv)), expected);
                }
                position.play_unchecked(chosen);
            }
        }
    }
}
