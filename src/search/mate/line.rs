//! Reading a main line out of a proof.

use fearless_simd::dispatch;

use super::{
    moves::Steps,
    prover::{Goal, Prover, Verdict, mating_step},
    state::{ATTACKER, DEFENDER, State, Step},
};

impl Prover<'_> {
    /// The line to checkmate where the defender, to move, is mated within `length`, and how long that mate is.
    ///
    /// The defender takes the longest way that is known. If `is_shortest`, no quicker mate exists, and the line is
    /// best play by both sides. What the table has lost is proven again.
    pub fn line(&mut self, state: &State, length: u8, is_shortest: bool) -> (Vec<Step>, u8) {
        let mut steps = Steps::new();
        state.list(DEFENDER, &mut steps);
        let mut defences: Vec<(u8, u8, Step)> = Vec::new();
        for step in steps {
            let after = state.after(DEFENDER, step);
            if let Verdict::Mate(rest) = self.prove(&after, ATTACKER, length) {
                defences.push((rest, self.table.get(self.table.key(&after, ATTACKER)).work, step));
            }
        }
        while let Some((rest, _, step)) = defences.iter_mut().max_by_key(|(rest, work, _)| (*rest, *work)) {
            let after = state.after(DEFENDER, *step);
            if let Some(Verdict::Mate(shorter)) =
                (is_shortest && *rest > 1).then(|| self.attack(&after, Goal::exactly(*rest - 1)))
            {
                *rest = shorter;
                continue;
            }
            let Some((answer, bound)) = self.winning_step(&after, *rest) else { break };
            let (line, found) = self.line(&after.after(ATTACKER, answer), bound - 1, is_shortest);
            if std::mem::replace(rest, found + 1) == found + 1 {
                return ([*step, answer].into_iter().chain(line).collect(), *rest);
            }
        }
        (Vec::new(), 0)
    }

    /// The attacker's move in a position that is won within `length`, and the length of its proof.
    pub fn winning_step(&mut self, state: &State, length: u8) -> Option<(Step, u8)> {
        dispatch!(crate::vector::level(), simd => mating_step(simd, state)).map(|step| (step, 1)).or_else(|| {
            let Verdict::Mate(bound) = self.prove(state, ATTACKER, length) else { return None };
            Some((self.table.get(self.table.key(state, ATTACKER)).step(), bound))
        })
    }
}
