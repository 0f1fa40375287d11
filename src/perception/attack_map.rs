//! Which squares a side attacks or defends, how often, and with what.

use shakmaty::{Bitboard, Board, ByRole, Color, Piece, Role, Square, attacks};

/// The pieces of its own side that the piece on `square` defends. A king cannot be taken, so it is never defended.
pub(crate) fn defences(board: &Board, square: Square) -> Bitboard {
    board
        .color_at(square)
        .map_or(Bitboard::EMPTY, |color| board.attacks_from(square) & board.by_color(color) & !board.kings())
}

/// The squares that a piece attacks. Unlike shakmaty's function, this one is inlined into the loops that need it.
#[inline(always)]
pub(crate) fn reach(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => attacks::pawn_attacks(piece.color, square),
        Role::Knight => attacks::knight_attacks(square),
        Role::Bishop => super::sliders::bishop(square, occupied),
        Role::Rook => super::sliders::rook(square, occupied),
        Role::Queen => super::sliders::queen(square, occupied),
        Role::King => attacks::king_attacks(square),
    }
}

/// The pieces of `side` that attack a square, if only the `occupied` squares are.
#[inline(always)]
pub(crate) fn attacks_to(board: &Board, square: Square, side: Color, occupied: Bitboard) -> Bitboard {
    let all = attacks::pawn_attacks(!side, square) & board.pawns()
        | attacks::knight_attacks(square) & board.knights()
        | attacks::king_attacks(square) & board.kings()
        | super::sliders::bishop(square, occupied) & board.bishops_and_queens()
        | super::sliders::rook(square, occupied) & board.rooks_and_queens();
    all & board.by_color(side) & occupied
}

#[inline(always)]
pub(crate) fn pawn_attacks(color: Color, pawns: Bitboard) -> [Bitboard; 2] {
    let ahead = pawns.shift(color.fold_wb(8, -8)).0;
    [Bitboard((ahead & !0x0101_0101_0101_0101) >> 1), Bitboard((ahead & !0x8080_8080_8080_8080) << 1)]
}

/// The pieces, of either side, that alone stand between `target` and one of `snipers`.
#[inline(always)]
pub(crate) fn blockers(board: &Board, target: Square, snipers: Bitboard) -> Bitboard {
    sole_blockers(target, [board.rooks_and_queens() & snipers, board.bishops_and_queens() & snipers], board.occupied())
}

/// The same, from the snipers that move straight and those that move diagonally.
#[inline(always)]
pub(crate) fn sole_blockers(target: Square, [straight, diagonal]: [Bitboard; 2], occupied: Bitboard) -> Bitboard {
    let ([lines, diagonals], mut blockers) = (super::sliders::rays(target), Bitboard::EMPTY);
    for sniper in lines & straight | diagonals & diagonal {
        let between = attacks::between(target, sniper) & occupied;
        blockers |= if between.more_than_one() { Bitboard::EMPTY } else { between };
    }
    blockers
}

/// One side's reach. A piece pinned to its king reaches only along the pin, and a battery counts each of its pieces.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AttackMap {
    pub by: ByRole<Bitboard>,
    pub once: Bitboard,
    pub twice: Bitboard,
    pub thrice: Bitboard,
    /// Pieces of either side that screen this side's king: its own are pinned, the others can discover check.
    pub king_blockers: Bitboard,
    /// How many squares its knights, bishops, rooks and queens can go to without meeting a pawn's attack.
    pub mobility: u32,
}

impl AttackMap {
    #[inline(always)]
    pub fn of(board: &Board, color: Color, king: Square) -> Self {
        let (ours, theirs) = (board.by_color(color), board.by_color(!color));
        let mut attack_map = Self { king_blockers: blockers(board, king, theirs), ..Self::default() };
        let pinned = attack_map.king_blockers & ours;
        let [left, right] = pawn_attacks(!color, board.pawns() & theirs);
        let roomy = !(ours | left | right);
        // A king does not shelter the squares behind it.
        let occupied = board.occupied() & !(board.kings() & theirs);
        let leash = |square: Square| if pinned.contains(square) { attacks::ray(king, square) } else { Bitboard::FULL };

        for reach in pawn_attacks(color, board.pawns() & ours & !pinned) {
            attack_map.add(Role::Pawn, reach, Bitboard::EMPTY);
        }
        for pawn in board.pawns() & pinned {
            attack_map.add(Role::Pawn, attacks::pawn_attacks(color, pawn) & leash(pawn), Bitboard::EMPTY);
        }
        for knight in board.knights() & ours & !pinned {
            attack_map.add(Role::Knight, attacks::knight_attacks(knight), roomy);
        }
        let (diagonal, straight) = (board.bishops_and_queens() & ours, board.rooks_and_queens() & ours);
        for bishop in board.bishops() & ours {
            let reach = super::sliders::bishop(bishop, occupied) & leash(bishop);
            attack_map.add(Role::Bishop, reach, roomy);
            if reach.intersects(diagonal) {
                attack_map.count(super::sliders::bishop(bishop, occupied & !diagonal) & !reach);
            }
        }
        for rook in board.rooks() & ours {
            let reach = super::sliders::rook(rook, occupied) & leash(rook);
            attack_map.add(Role::Rook, reach, roomy);
            if reach.intersects(straight) {
                attack_map.count(super::sliders::rook(rook, occupied & !straight) & !reach);
            }
        }
        for queen in board.queens() & ours {
            let reach = super::sliders::queen(queen, occupied) & leash(queen);
            attack_map.add(Role::Queen, reach, roomy);
            if reach.intersects(diagonal | straight) {
                let through = super::sliders::bishop(queen, occupied & !diagonal)
                    | super::sliders::rook(queen, occupied & !straight);
                attack_map.count(through & !reach & leash(queen));
            }
        }
        attack_map.add(Role::King, attacks::king_attacks(king), Bitboard::EMPTY);
        attack_map
    }

    #[inline(always)]
    fn add(&mut self, role: Role, reach: Bitboard, roomy: Bitboard) {
        *self.by.get_mut(role) |= reach;
        self.mobility += (reach & roomy).count() as u32;
        self.count(reach);
    }

    #[inline(always)]
    fn count(&mut self, reach: Bitboard) {
        self.thrice |= self.twice & reach;
        self.twice |= self.once & reach;
        self.once |= reach;
    }

    /// How many pieces reach a square, up to three.
    #[inline(always)]
    pub fn number(&self, square: Square) -> usize {
        [self.once, self.twice, self.thrice].map(|reach| usize::from(reach.contains(square))).iter().sum()
    }

    /// The cheapest piece that reaches a square: 0 for a pawn to 5 for the king, and 6 for none.
    #[inline(always)]
    pub fn cheapest(&self, square: Square) -> usize {
        let mut roles = 1_u32 << 6;
        for (index, role) in Role::ALL.into_iter().enumerate() {
            roles |= u32::from(self.by.get(role).contains(square)) << index;
        }
        roles.trailing_zeros() as usize
    }

    /// The squares reached by pieces worth less than `role`.
    #[inline(always)]
    pub fn by_less_than(&self, role: Role) -> Bitboard {
        match role {
            Role::Pawn => Bitboard::EMPTY,
            Role::Knight | Role::Bishop => self.by.pawn,
            Role::Rook => self.by.pawn | self.by.knight | self.by.bishop,
            Role::Queen => self.by.pawn | self.by.knight | self.by.bishop | self.by.rook,
            Role::King => self.once,
        }
    }

    /// The squares reached by something other than the king.
    #[inline(always)]
    pub fn without_king(&self) -> Bitboard {
        self.twice | (self.once & !self.by.king)
    }
}
