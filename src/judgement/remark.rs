//! What calculation found about a move, in a player's words.

use shakmaty::{Bitboard, Chess, Move, Position, Role};

use super::Calculation;
use crate::{
    games::san,
    perception::{ROLE_NAMES, is_noisy, material},
    search::Value,
};

/// A loss below this many pawns is not worth a word.
const SLIGHT: f64 = 0.3;
/// How many plies of a line are followed for what it wins, and then as many more as captures go on.
const FOLLOWED: usize = 4;

/// The material that a line wins for the side that starts it, and what that is called.
pub(super) fn spoils(position: &Chess, line: &[Move]) -> (i32, String) {
    let settles = |plies: &usize| !line[*plies..].iter().take(2).any(|&mv| is_noisy(mv));
    let mut end = position.clone();
    line[..(FOLLOWED..line.len()).find(settles).unwrap_or(line.len())].iter().for_each(|&mv| end.play_unchecked(mv));
    let pawns = material(end.board(), position.turn()) - material(position.board(), position.turn());
    let loser = if pawns > 0 { !position.turn() } else { position.turn() };
    let surplus = |at: &Chess, role: Role| {
        at.board().by_piece(role.of(loser)).count() as i32 - at.board().by_piece(role.of(!loser)).count() as i32
    };
    let lost = Role::ALL.map(|role| surplus(position, role) - surplus(&end, role));
    let name = match lost {
        [_, _, _, _, (1..), _] if pawns.abs() >= 3 => "the queen".into(),
        [_, knights, bishops, 1, 0, _] if knights + bishops == -1 => "the exchange".into(),
        [_, knights, bishops, 1, 0, _] if knights + bishops >= 0 => "the rook".into(),
        [_, knights, bishops, 0, 0, _] if knights + bishops == 1 => {
            format!("the {}", ROLE_NAMES[if knights > 0 { 1 } else { 2 }])
        }
        [1, knights, bishops, 0, 0, _] if knights + bishops == 0 => "a pawn".into(),
        _ => "material".into(),
    };
    (pawns, name)
}

fn mate_for_mover(value: Value) -> Option<i32> {
    value.mate().filter(|&moves| moves > 0)
}

impl Calculation {
    /// The words for one move, and the squares that they are about.
    pub(super) fn remark(&self, position: &Chess, index: usize) -> (String, Bitboard) {
        let (found, candidate) = (&self.findings[index], self.intuition[index]);
        let squares = |mv: Move| Bitboard::from(mv.to()) | Bitboard::from_iter(mv.from());
        let depth = self.depth.max(1);
        let (Some(own), Some((best_index, best))) = (found.at(depth), self.best_at(depth)) else {
            return ("was not calculated".into(), squares(candidate.step));
        };
        let (pawns, name) = spoils(position, &found.line);
        let (best_move, loss) = (self.intuition[best_index].step, best.pawns() - own.pawns());
        let better = san(position, best_move);
        if loss < SLIGHT {
            let verdict = match mate_for_mover(own) {
                Some(1) => "is checkmate".into(),
                Some(moves) => format!("forces mate in {moves}"),
                None if pawns > 0 && !candidate.step.is_capture() && own.pawns() > 1.0 => {
                    format!("wins {name} ({own})")
                }
                None if index == best_index => format!("is best by calculation ({own})"),
                None if found.is_candidate => format!("is about as good as {better} by calculation ({own})"),
                None => format!("looks playable at a glance ({own})"),
            };
            let surprise =
                if candidate.probability < 0.05 && index == best_index { "is hard to see, but " } else { "" };
            return (format!("{surprise}{verdict}"), squares(candidate.step));
        }
        let (verdict, about) =
            fault(position, (candidate.step, &found.line, own), (best_move, &self.findings[best_index].line, best));
        let temptation = if candidate.probability >= 0.1 { "looks natural, but " } else { "" };
        (format!("{temptation}{verdict}"), squares(about.unwrap_or(candidate.step)))
    }
}

/// A move, the play expected from it on, and its worth.
type Prospect<'a> = (Move, &'a [Move], Value);

/// What is wrong with a move beside the best one, and the move that shows it.
pub(super) fn fault(
    position: &Chess,
    (mv, line, own): Prospect<'_>,
    (best_move, best_line, best): Prospect<'_>,
) -> (String, Option<Move>) {
    let ((pawns, name), (best_pawns, best_name)) = (spoils(position, line), spoils(position, best_line));
    let (better, loss) = (san(position, best_move), best.pawns() - own.pawns());
    let mut after = position.clone();
    after.play_unchecked(mv);
    let reply = line.get(1).copied();
    let by_reply = |link: &str| reply.map_or(String::new(), |reply| format!(" {link} {}", san(&after, reply)));
    match (own.mate(), mate_for_mover(best)) {
        _ if after.is_stalemate() => ("is stalemate".into(), None),
        (Some(moves @ ..0), _) => (format!("allows mate in {}{}", -moves, by_reply("by")), reply),
        (_, Some(moves)) => (format!("misses mate in {moves} by {better}"), Some(best_move)),
        _ if pawns < best_pawns.min(0) && loss > 0.3 * f64::from(-pawns) => {
            (format!("loses {name}{}", by_reply("to")), reply)
        }
        _ if best_pawns > pawns.max(0) && loss > 0.7 => {
            (format!("misses {better}, which wins {best_name}"), Some(best_move))
        }
        _ => (format!("is {loss:.1} pawns worse than {better}{}", by_reply("after")), reply),
    }
}
