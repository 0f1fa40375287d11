use std::{fmt, ops::Neg};

pub(super) const MAX_PLY: usize = 128;
pub(super) const INFINITE: i32 = 32_001;
pub(super) const MATE: i32 = 32_000;
/// Outside engines announce longer mates than ours can see.
const LONGEST_MATE: i32 = 1000;
pub(super) const TABLEBASE_WIN: i32 = 20_000;
/// Values beyond this are proven, by a mate or a tablebase, and count the plies to that proof.
pub(super) const DECISIVE: i32 = TABLEBASE_WIN - 2 * MAX_PLY as i32;

/// A position's worth to one side: hundredths of a pawn, or a mate.
///
/// ```
/// # use degroot::{games, search::*};
/// let game = games::parse_position("f3 e5 g4")?;
/// assert_eq!(Engine::new().search(&game, &Limits::depth(2), &mut |_| ())?.value.mate(), Some(1));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub(super) i32);

impl Value {
    /// So many hundredths of a pawn.
    pub(crate) fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns.clamp(-TABLEBASE_WIN, TABLEBASE_WIN))
    }

    /// A mate in so many moves. With 0 or fewer, this side is the one that is mated.
    pub(crate) fn from_mate(moves: i32) -> Self {
        let plies = 2 * moves.clamp(-LONGEST_MATE / 2, LONGEST_MATE / 2);
        Self(if moves > 0 { MATE - plies + 1 } else { -MATE - plies })
    }

    /// In how many moves it is mate. Zero or less means that the side to move is mated.
    pub fn mate(self) -> Option<i32> {
        let plies = MATE - self.0.abs();
        (plies <= LONGEST_MATE).then(|| self.0.signum() * ((plies + 1) / 2))
    }

    /// The worth to the side whose move has led here. A mate that it gives is a move further off.
    pub(crate) fn before_move(self) -> Self {
        self.mate().filter(|_| self.0 < 0).map_or(-self, |moves| Self::from_mate(1 - moves))
    }

    /// Hundredths of a pawn. A mate is worth more than any material.
    pub fn centipawns(self) -> i32 {
        self.0
    }

    /// Pawns, where a mate is 100, less a hundredth for each move that it is away.
    pub fn pawns(self) -> f64 {
        match self.mate() {
            Some(moves) => f64::from(self.0.signum() * 10_000 - moves) / 100.0,
            None => f64::from(self.0.clamp(-9000, 9000)) / 100.0,
        }
    }

    /// The chance of winning between people, from 0 to 100, by Lichess's curve. That takes no lead above ten pawns.
    pub fn winning_chance(self) -> f64 {
        100.0 / (1.0 + (-0.003_682_08 * f64::from(self.0.clamp(-1000, 1000))).exp())
    }

    /// One of our engine's values in the pawns that Lichess's curve was fitted to. Ours are Stockfish 15.1's, of which one
    /// wins half of the games between engines, and Lichess's are those of Stockfish before it.
    pub(crate) fn in_lichess_pawns(self) -> Self {
        if self.0.abs() >= DECISIVE { self } else { Self(self.0 * 3 / 2) }
    }

    /// The way back.
    pub(crate) fn in_our_pawns(self) -> Self {
        if self.0.abs() >= DECISIVE { self } else { Self(self.0 * 2 / 3) }
    }

    /// The chances of a win, a draw and a loss between engines, in thousandths. A pawn ahead wins half of the time.
    #[cfg(feature = "cli")]
    pub(crate) fn chances(self) -> [u32; 3] {
        let [win, loss] = [self.0, -self.0].map(|lead| (1000.0 / (1.0 + (f64::from(100 - lead) / 35.0).exp())).round());
        [win, 1000.0 - win - loss, loss].map(|share| share as u32)
    }
}

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// As annotators write it: `+0.35`, `#3` or `#-2`.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate() {
            Some(moves) => write!(out, "#{moves}"),
            None => write!(out, "{:+.2}", self.pawns()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_keep_their_length_and_their_order() {
        assert!((-400..=400).all(|moves| Value::from_mate(moves).mate() == Some(moves)));
        let [mated, mates] = [[0, -1, -9], [9, 2, 1]].map(|moves| moves.map(Value::from_mate));
        let rising = [mated, [i32::MIN, 0, i32::MAX].map(Value::from_centipawns), mates].concat();
        assert!(rising.is_sorted_by(|a, b| a < b && a.pawns() < b.pawns()));
        assert!(rising.iter().all(|value| value.chances().iter().sum::<u32>() == 1000));
    }
}
