//! Reading a main line out of a proof.

use crate::games::PackedMove;
use fearless_simd::dispatch;

use super::{
    moves::MoveList,
    prover::{Goal, Prover, Verdict, mating_move},
    state::{ATTACKER, DEFENDER, State},
};

impl Prover<'_> {
    /// The line to checkmate where the defender, to move, is mated within `length`, and how long that mate is.
    ///
    /// The defender takes the longest way that is known. If `is_shortest`, no quicker mate exists, and the line is
    /// best play by both sides. What the table has lost is proven again.
    pub fn line(&mut self, state: &State, length: u8, is_shortest: bool) -> (Vec<PackedMove>, u8) {
        let mut moves = MoveList::new();
        state.list(DEFENDER, &mut moves);
        let mut defences: Vec<(u8, u8, PackedMove)> = Vec::new();
        for mv in moves {
            let after = state.after(DEFENDER, mv);
            if let Verdict::Mate(rest) = self.prove(&after, ATTACKER, length) {
                defences.push((rest, self.table.get(self.table.key(&after, ATTACKER)).work, mv));
            }
        }
        while let Some((rest, _, mv)) = defences.iter_mut().max_by_key(|(rest, work, _)| (*rest, *work)) {
            let after = state.after(DEFENDER, *mv);
            if let Some(Verdict::Mate(shorter)) =
                (is_shortest && *rest > 1).then(|| self.attack(&after, Goal::exactly(*rest - 1)))
            {
                *rest = shorter;
                continue;
            }
            let Some((answer, bound)) = self.winning_move(&after, *rest) else { break };
            let (line, found) = self.line(&after.after(ATTACKER, answer), bound - 1, is_shortest);
            if std::mem::replace(rest, found + 1) == found + 1 {
                return ([*mv, answer].into_iter().chain(line).collect(), *rest);
            }
        }
        (Vec::new(), 0)
    }

    /// The attacker's move in a position that is won within `length`, and the length of its proof.
    pub fn winning_move(&mut self, state: &State, length: u8) -> Option<(PackedMove, u8)> {
        dispatch!(crate::nn::level(), simd => mating_move(simd, state)).map(|mv| (mv, 1)).or_else(|| {
            let Verdict::Mate(bound) = self.prove(state, ATTACKER, length) else { return None };
            Some((self.table.get(self.table.key(state, ATTACKER)).mv(), bound))
        })
    }
}
