//! The choices that a proof makes, from which orderings are learned.

use std::collections::HashSet;

use fearless_simd::dispatch;
use shakmaty::{Chess, Position};

use super::{
    Heuristics, Session,
    moves::Steps,
    ordering::THREAT,
    promise::{Outlook, Signs},
    prover::Prover,
    state::{ATTACKER, DEFENDER, State},
};
use crate::perception::View;

/// One of the attacker's moves in a position that it wins.
pub(crate) struct Choice {
    /// Whether it is known to mate as soon as any.
    pub is_right: bool,
    /// In how many moves that is.
    pub length: u8,
    pub traits: [f32; 9],
    /// Without a search for its threat, and with one.
    pub signs: [Signs; 2],
}

impl Session<'_> {
    /// The attacker's choices along so many ways through the proof of a solved position. The first is the hardest.
    pub(crate) fn lessons(&mut self, position: &Chess, within: u8, ways: u32) -> Vec<Vec<Choice>> {
        let (mut random, mut seen, mut lessons) = (fastrand::Rng::with_seed(0), HashSet::new(), Vec::new());
        self.with_prover(false, |prover| {
            for way in 0..ways {
                let (mut state, mut within) = (State::of(position, View(position.turn())), within);
                while let Some((step, length)) = prover.winning_step(&state, within) {
                    if seen.insert(state.key(0)) {
                        lessons.push(choices(prover, &state, step, length));
                    }
                    let (after, mut defences) = (state.after(ATTACKER, step), Steps::new());
                    after.list(DEFENDER, &mut defences);
                    random.shuffle(&mut defences);
                    let hardness = |next: &State| {
                        let known = prover.table.get(prover.table.key(next, ATTACKER));
                        (
                            known.proven + if way > 3 && known.proven > 2 { random.u8(..3) } else { 0 },
                            known.work * u8::from(way == 0),
                        )
                    };
                    let Some(next) = defences.iter().map(|&step| after.after(DEFENDER, step)).max_by_key(hardness)
                    else {
                        break;
                    };
                    (state, within) = (next, length - 1);
                }
            }
        });
        lessons
    }
}

fn choices(prover: &mut Prover<'_>, state: &State, right: super::Step, length: u8) -> Vec<Choice> {
    let (mut steps, outlook) = (Steps::new(), Outlook::of(state, length));
    state.list(ATTACKER, &mut steps);
    let describe = |step| {
        let after = state.after(ATTACKER, step);
        let is_right =
            step == right || (1..length).contains(&prover.table.get(prover.table.key(&after, DEFENDER)).proven);
        let signs = [false, length > THREAT.length].map(|seeks| {
            dispatch!(crate::vector::level(), simd => outlook.signs(simd, state, step, &after, || seeks.then(|| prover.threat(simd, &after))))
        });
        Choice { is_right, length, traits: Heuristics::traits(state, ATTACKER, step), signs }
    };
    steps.into_iter().map(describe).collect()
}
