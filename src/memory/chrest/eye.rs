//! The simulated eye: where it rests, and what it sees there.

use shakmaty::{Bitboard, Board, Color, File, Role, Square, attacks};

use super::net::Pattern;
use crate::perception::Placed;

/// After the centre, this many fixations go to salient pieces.
const SALIENT_FIXATIONS: usize = 3;
/// How often the eye goes where a piece is expected.
const OBEDIENCE: f32 = 0.3;
/// Pieces are tested in this order: those that stay in place longest come first.
const ORDER: [Role; 6] = [Role::Pawn, Role::King, Role::Rook, Role::Bishop, Role::Knight, Role::Queen];

/// The squares within two of this one.
pub(super) fn field(square: Square) -> Bitboard {
    let near = attacks::king_attacks(square).with(square).0;
    let wide = near | (near & !Bitboard::from_file(File::A).0) >> 1 | (near & !Bitboard::from_file(File::H).0) << 1;
    Bitboard(wide | wide << 8 | wide >> 8)
}

pub(super) struct Eye<'a> {
    board: &'a Board,
    random: fastrand::Rng,
    pub path: Vec<Square>,
    visited: Bitboard,
}

impl<'a> Eye<'a> {
    pub fn new(board: &'a Board, seed: u64) -> Self {
        Self { board, random: fastrand::Rng::with_seed(seed), path: Vec::new(), visited: Bitboard::EMPTY }
    }

    /// Moves on: to the centre, then to salient pieces, then to where the largest chunk `expects` a piece, or else
    /// along an attack or a defence, or else nearby. Pieces that are not `held` in memory draw it first.
    pub fn fixate(&mut self, expects: Bitboard, held: Bitboard) -> Square {
        let (board, occupied) = (self.board, self.board.occupied());
        if (occupied & !self.visited).is_empty() {
            self.visited = self.path.last().copied().into_iter().collect();
        }
        let wishes = match self.path.last() {
            None => [Bitboard::CENTER; 6],
            Some(&last) => {
                let invaders = board.white() & Bitboard::NORTH | board.black() & Bitboard::SOUTH;
                let salient = invaders | board.kings() | board.queens();
                let related = Color::ALL
                    .into_iter()
                    .fold(board.attacks_from(last), |all, color| all | board.attacks_to(last, color, occupied));
                let is_drawn = self.path.len() <= SALIENT_FIXATIONS || self.random.f32() < OBEDIENCE;
                let lure = if self.path.len() <= SALIENT_FIXATIONS { salient } else { expects };
                let (first, new) = (if is_drawn { lure } else { Bitboard::EMPTY }, occupied & !held);
                [first, related & new, field(last) & new, new, occupied, Bitboard::FULL]
                    .map(|squares| squares & !self.visited)
            }
        };
        let square = wishes.into_iter().find_map(|squares| self.random.choice(squares)).unwrap_or(Square::E4);
        self.path.push(square);
        self.visited.add(square);
        square
    }

    /// The pieces on some squares, sorted.
    pub fn pattern(&self, squares: Bitboard) -> Pattern {
        let mut pattern = Pattern::new();
        // The side that has most of them comes first, from its own end of the board.
        let main = Color::from_white((squares & self.board.white()).count() >= (squares & self.board.black()).count());
        let mut add = |role: Role, color: Color| {
            let own = (self.board.by_piece(role.of(color)) & squares)
                .into_iter()
                .map(|square| Placed::new(role.of(color), square));
            if color.is_white() { pattern.extend(own) } else { pattern.extend(own.rev()) }
        };
        [main, !main].into_iter().for_each(|color| ORDER.into_iter().for_each(|role| add(role, color)));
        pattern
    }
}
