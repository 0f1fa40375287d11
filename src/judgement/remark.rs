//! What calculation found about a move, in a player's words.

use shakmaty::{Bitboard, Chess, Move, Position};

use super::calculation::{Calculation, Finding};
use crate::{
    games::san,
    perception::{Played, is_noisy, material},
    search::Value,
};

/// A loss below this many pawns is not worth a word.
const SLIGHT: f64 = 0.3;
/// How many plies of a line are followed for what it wins, and then as many more as captures go on.
const FOLLOWED: usize = 4;

/// The material that one line wins for the side that starts it. Another defence may lose less, so no words rest on it.
pub(super) fn spoils(position: &Chess, line: &[Move]) -> i32 {
    let settles = |plies: &usize| !line[*plies..].iter().take(2).any(|&mv| is_noisy(mv));
    let mut end = position.clone();
    line[..(FOLLOWED..line.len()).find(settles).unwrap_or(line.len())].iter().for_each(|&mv| end.play_unchecked(mv));
    material(end.board(), position.turn()) - material(position.board(), position.turn())
}

fn mate_for_mover(value: Value) -> Option<i32> {
    value.mate().filter(|&moves| moves > 0)
}

impl Calculation {
    /// The words for one move, and the squares that they are about. `has_gained` is whether calculation made it likelier.
    pub(super) fn remark(&self, position: &Chess, index: usize, has_gained: bool) -> (String, Bitboard) {
        let (found, candidate) = (&self.findings[index], self.intuition[index]);
        let squares = |mv: Move| Bitboard::from(mv.to()) | Bitboard::from_iter(mv.from());
        let depth = self.depth.max(1);
        let (Some(own), Some((best_index, best))) = (found.at(depth), self.best_at(depth)) else {
            return ("was not calculated".into(), squares(candidate.step));
        };
        let (best_move, loss) = (self.intuition[best_index].step, best.pawns() - own.pawns());
        let better = san(position, best_move);
        if loss < SLIGHT {
            let is_close = |other: &&Finding| {
                other.is_candidate && other.at(depth).is_some_and(|other| best.pawns() - other.pawns() < SLIGHT)
            };
            let verdict = match mate_for_mover(own) {
                Some(1) => "is checkmate".into(),
                Some(moves) => format!("forces mate in {moves}"),
                None if index == best_index && !has_gained && self.findings.iter().filter(is_close).count() > 1 => {
                    format!("is best by calculation ({own}), but not by much")
                }
                None if index == best_index => format!("is best by calculation ({own})"),
                None if found.is_candidate => format!("is about as good as {better} by calculation ({own})"),
                None => format!("looks playable at a glance ({own})"),
            };
            let surprise =
                if candidate.probability < 0.05 && index == best_index { "is hard to see, but " } else { "" };
            return (format!("{surprise}{verdict}"), squares(candidate.step));
        }
        let (played, reply) = (Played::new(position, candidate.step), found.line.get(1).copied());
        let by_reply =
            |link: &str| reply.map_or(String::new(), |reply| format!(" {link} {}", san(&played.after, reply)));
        let (verdict, about) = match (own.mate(), mate_for_mover(best)) {
            _ if played.after.is_stalemate() => ("is stalemate".into(), None),
            (Some(moves @ ..0), _) => (format!("allows mate in {}{}", -moves, by_reply("by")), reply),
            (_, Some(moves)) => (format!("misses mate in {moves} by {better}"), Some(best_move)),
            _ => (
                format!("is {}worse than {better}{}", if loss >= 1.5 { "much " } else { "" }, by_reply("after")),
                reply,
            ),
        };
        let worse = self.findings.iter().filter(|other| other.at(depth).is_some_and(|other| other < own)).count();
        let temptation = match () {
            _ if has_gained && 2 * worse > self.findings.len() => "is better than most moves, but ",
            _ if candidate.probability >= 0.1 => "looks natural, but ",
            _ => "",
        };
        (format!("{temptation}{verdict}"), squares(about.unwrap_or(candidate.step)))
    }
}
