use serde::Serialize;
use shakmaty::{Board, Color, Role, attacks};

use super::value;

/// With fewer points than this in pieces, a side is in the endgame.
const MIDDLEGAME_POINTS: i32 = 19;

/// How far one side has come, by the bounds of Kopec's paper. The two sides may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Its rooks have not yet been connected, or parted by only one minor piece.
    Opening,
    /// Between the other two.
    Middlegame,
    /// It has fewer than 19 points, without its pawns.
    Endgame,
}

impl Phase {
    /// A side's phase on a board with no history. A rook that has left the first rank is taken to end the opening.
    pub fn of(board: &Board, color: Color) -> Self {
        let at_home = board.by_piece(color.rook()) & color.backrank();
        if at_home.more_than_one() { Self::Opening } else { Self::Middlegame }.next(board, color)
    }

    /// The phase that follows this one on a game's next board. It never goes back.
    pub fn next(self, board: &Board, color: Color) -> Self {
        let points = |role: Role| value(role) * board.by_piece(role.of(color)).count() as i32;
        if Role::ALL[1..5].iter().copied().map(points).sum::<i32>() < MIDDLEGAME_POINTS {
            return Self::Endgame;
        }
        let rooks = board.by_piece(color.rook());
        let connected = rooks.first().zip(rooks.last()).is_none_or(|(one, other)| {
            let obstacles = attacks::between(one, other) & board.occupied();
            let minors = (board.knights() | board.bishops()) & board.by_color(color) & color.backrank();
            (one.rank() == other.rank() || one.file() == other.file())
                && !obstacles.more_than_one()
                && obstacles.is_subset(minors)
        });
        self.max(if connected { Self::Middlegame } else { Self::Opening })
    }
}
