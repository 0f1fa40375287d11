//! A board with both sides' attacks and defences worked out.

use shakmaty::{Bitboard, Board, ByColor, Color, Move, Rank, Role, Square, attacks};

use super::{AttackMap, Placed, exchange, value};

/// Attacks, defences and the pieces that can be won, for a board that has both kings.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub board: Board,
    pub kings: ByColor<Square>,
    pub maps: ByColor<AttackMap>,
    /// The pieces of both sides that the other side would win material by taking.
    pub threatened: Bitboard,
    /// The most that each side stands to lose on one square.
    pub at_stake: ByColor<i32>,
    losses: [u8; 64],
}

impl Scene {
    #[inline(always)]
    pub fn new(board: Board) -> Self {
        let kings = ByColor::new_with(|color| board.king_of(color).unwrap_or(Square::A1));
        let mut scene = Self {
            board,
            kings,
            maps: ByColor::default(),
            threatened: Bitboard::EMPTY,
            at_stake: ByColor::default(),
            losses: [0; 64],
        };
        scene.survey();
        scene
    }

    /// Becomes the scene after a legal move by White in `before`. Working in place saves copying a scene a move.
    #[inline(always)]
    pub fn follow(&mut self, before: &Self, mv: Move) {
        let mut board = before.board.clone();
        board.discard_piece_at(Placed::departure(mv).square());
        if let Some(side) = mv.castling_side() {
            board.discard_piece_at(mv.to());
            board.set_piece_at(side.rook_to(Color::White), Color::White.rook());
        } else if mv.is_en_passant() {
            board.discard_piece_at(Square::from_coords(mv.to().file(), Rank::Fifth));
        }
        let arrival = Placed::arrival(mv);
        board.set_piece_at(arrival.square(), arrival.piece());
        self.board = board;
        self.kings = ByColor {
            white: if mv.role() == Role::King { arrival.square() } else { before.kings.white },
            ..before.kings
        };
        self.survey();
    }

    #[inline(always)]
    fn survey(&mut self) {
        self.maps.white = AttackMap::of(&self.board, Color::White, self.kings.white);
        self.maps.black = AttackMap::of(&self.board, Color::Black, self.kings.black);
        (self.threatened, self.at_stake, self.losses) = (Bitboard::EMPTY, ByColor::default(), [0; 64]);
        self.find_threats(Color::White);
        self.find_threats(Color::Black);
    }

    #[inline(always)]
    fn find_threats(&mut self, owner: Color) {
        let (board, guard, attack) = (&self.board, self.maps.get(owner), self.maps.get(!owner));
        let outranked = board.queens() & attack.by_less_than(Role::Queen)
            | board.rooks() & attack.by_less_than(Role::Rook)
            | !board.pawns() & attack.by.pawn;
        let suspects = (outranked | attack.twice | attack.once & !guard.once) & board.by_color(owner) & !board.kings();
        for square in suspects {
            let role = self.role(square);
            let loss = if !guard.once.contains(square) {
                value(role)
            } else if !attack.twice.contains(square) {
                (value(role) - value(Role::ALL[attack.cheapest(square).min(5)])).max(0)
            } else {
                exchange::gain(board, square, role, !owner, self.tied(square))
            };
            self.losses[square.to_usize()] = loss as u8;
            self.threatened.set(square, loss > 0);
            let at_stake = self.at_stake.get_mut(owner);
            *at_stake = loss.max(*at_stake);
        }
    }

    /// The pinned pieces that cannot leave their line for `square`.
    #[inline(always)]
    fn tied(&self, square: Square) -> Bitboard {
        let tied = |color| {
            self.maps.get(color).king_blockers
                & self.board.by_color(color)
                & !attacks::ray(*self.kings.get(color), square)
        };
        tied(Color::White) | tied(Color::Black)
    }

    /// What the owner of the piece on `square` loses, in pawns, if the other side starts taking there.
    #[inline(always)]
    pub fn loss(&self, square: Square) -> i32 {
        i32::from(self.losses[square.to_usize()])
    }

    /// The kind of piece on an occupied square, found without a branch.
    #[inline(always)]
    pub fn role(&self, square: Square) -> Role {
        let board = &self.board;
        let bit = |squares: Bitboard| usize::from(squares.contains(square));
        let odd = bit(board.knights() | board.rooks() | board.kings());
        Role::ALL[(odd + 2 * bit(board.bishops() | board.rooks()) + 4 * bit(board.queens() | board.kings())).min(5)]
    }

    /// The squares on which a piece of `color` would not simply be taken. It is taken to reach them itself.
    #[inline(always)]
    pub fn safe_squares(&self, role: Role, color: Color) -> Bitboard {
        let (ours, theirs) = (self.maps.get(color), self.maps.get(!color));
        !(self.board.by_color(color) | theirs.by_less_than(role) | theirs.once & !ours.twice)
    }

    /// The squares that a king can step to.
    #[inline(always)]
    pub fn flights(&self, color: Color) -> Bitboard {
        self.maps.get(color).by.king & self.safe_squares(Role::King, color)
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;
    use crate::{
        games::parse_fen,
        perception::{Tactic, View},
    };

    fn scene(fen: &str) -> Scene {
        Scene::new(parse_fen(fen).unwrap().board().clone())
    }

    #[test]
    fn exchanges_count_batteries_and_leave_out_pinned_pieces() {
        for (fen, square, loss) in [
            ("4k3/8/8/3p4/8/8/3R4/4K3 w - -", Square::D5, 1),
            ("3rk3/8/8/3p4/8/8/3R4/4K3 w - -", Square::D5, 0),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", Square::D5, 1),
            ("4k3/8/2p5/3q4/8/2N5/8/4K3 w - -", Square::D5, 6),
            ("4k3/8/2p5/1B1n4/8/8/3R4/4K3 w - -", Square::D5, 3),
            ("4k3/3n4/8/8/8/8/3R4/4K3 w - -", Square::D7, 0),
            ("4k3/3n4/8/8/6B1/8/3R4/4K3 w - -", Square::D7, 3),
        ] {
            assert_eq!(scene(fen).loss(square), loss, "{fen}");
        }
    }

    #[test]
    fn tactics_are_seen_where_they_are() {
        let found = |fen, tactic: Tactic| scene(fen).tactics(Color::White)[tactic as usize];
        assert_eq!(found("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Tactic::Mate), Square::A8.into());
        assert_eq!(found("6k1/5pp1/7p/8/8/8/8/R3K3 w - -", Tactic::Mate), Bitboard::EMPTY);
        assert_eq!(found("r3k3/8/8/3N4/8/8/8/4K3 w - -", Tactic::KnightFork), Square::C7.into());
        assert_eq!(found("4k3/8/2n1r3/8/2PP4/8/8/K7 w - -", Tactic::PawnFork), Square::D5.into());
    }

    #[test]
    fn following_a_move_equals_playing_it() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..40 {
            let mut position = Chess::new();
            while let Some(mv) = random.choice(position.legal_moves()).filter(|_| position.fullmoves().get() < 80) {
                let view = View(position.turn());
                let before = Scene::new(view.board(position.board()));
                let mut after = before.clone();
                after.follow(&before, view.mv(mv));
                position.play_unchecked(mv);
                assert_eq!(format!("{after:?}"), format!("{:?}", Scene::new(view.board(position.board()))));
            }
        }
    }
}
