//! How bad a move is, by Lichess's rule.

use crate::search::Value;

/// A longer mate is one that nobody is blamed for missing or allowing, unless it costs winning chances.
const SEEN: i32 = 8;

/// The mark of a bad move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// `?!`, from 5 points.
    Inaccuracy,
    /// `?`, from 10 points.
    Mistake,
    /// `??`, from 15 points.
    Blunder,
}

/// The points of winning chance between what a side had and what it is left with.
pub(super) fn loss(had: Value, left: Value) -> f64 {
    (had.winning_chance() - left.winning_chance()).max(0.0)
}

impl Severity {
    /// A mate that is missed or allowed counts by how decided the game is without it.
    pub(super) fn of(had: Value, left: Value) -> Option<Self> {
        let mates = |value: Value| value.mate().filter(|_| value.centipawns() > 0);
        let decided = match (mates(had), mates(-left)) {
            (Some(..=SEEN), _) if mates(left).is_none() => Some(left.centipawns()),
            (None, Some(..=SEEN)) if mates(-had).is_none() => Some(-had.centipawns()),
            _ => None,
        };
        let by_mate = decided.map(|lead| {
            if lead > 999 {
                Self::Inaccuracy
            } else if lead > 700 {
                Self::Mistake
            } else {
                Self::Blunder
            }
        });
        let by_loss = [(15.0, Self::Blunder), (10.0, Self::Mistake), (5.0, Self::Inaccuracy)]
            .into_iter()
            .find(|(points, _)| loss(had, left) >= *points);
        by_mate.max(by_loss.map(|(_, severity)| severity))
    }
}

#[cfg(test)]
mod tests {
    use super::{Severity::*, *};

    #[test]
    fn marks_are_lichesss() {
        let (lead, mate) = (Value::from_centipawns, Value::from_mate);
        for (had, left, expected) in [
            (lead(0), lead(-54), None),
            (lead(0), lead(-55), Some(Inaccuracy)),
            (lead(0), lead(-111), Some(Mistake)),
            (lead(0), lead(-169), Some(Blunder)),
            (mate(2), lead(1000), Some(Inaccuracy)),
            (mate(2), lead(701), Some(Mistake)),
            (mate(2), lead(700), Some(Blunder)),
            (mate(2), mate(9), None),
            (lead(-1000), mate(-1), Some(Inaccuracy)),
            (lead(-700), mate(-3), Some(Blunder)),
            (mate(-9), mate(-1), None),
        ] {
            assert_eq!(Severity::of(had, left), expected, "{had} {left}");
        }
    }
}
