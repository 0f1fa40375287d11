//! The choices that a proof makes, from which orderings are learned.

use crate::games::PackedMove;
use std::collections::HashSet;

use fearless_simd::dispatch;
use shakmaty::{Chess, Position};

use super::{
    Heuristics, Session,
    moves::MoveList,
    ordering::THREAT,
    promise::{Features, Outlook},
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
    pub features: [Features; 2],
}

impl Session<'_> {
    /// The attacker's choices along so many ways through the proof of a solved position. The first is the hardest.
    pub(crate) fn examples(&mut self, position: &Chess, within: u8, ways: u32) -> Vec<Vec<Choice>> {
        let (mut random, mut seen, mut examples) = (fastrand::Rng::with_seed(0), HashSet::new(), Vec::new());
        self.with_prover(false, |prover| {
            for way in 0..ways {
                let (mut state, mut within) = (State::of(position, View(position.turn())), within);
                while let Some((mv, length)) = prover.winning_move(&state, within) {
                    if seen.insert(state.key(0)) {
                        examples.push(choices(prover, &state, mv, length));
                    }
                    let (after, mut defences) = (state.after(ATTACKER, mv), MoveList::new());
                    after.list(DEFENDER, &mut defences);
                    random.shuffle(&mut defences);
                    let hardness = |next: &State| {
                        let known = prover.table.get(prover.table.key(next, ATTACKER));
                        (
                            known.proven + if way > 3 && known.proven > 2 { random.u8(..3) } else { 0 },
                            known.work * u8::from(way == 0),
                        )
                    };
                    let Some(next) = defences.iter().map(|&mv| after.after(DEFENDER, mv)).max_by_key(hardness) else {
                        break;
                    };
                    (state, within) = (next, length - 1);
                }
            }
        });
        examples
    }
}

fn choices(prover: &mut Prover<'_>, state: &State, right: PackedMove, length: u8) -> Vec<Choice> {
    let (mut moves, outlook) = (MoveList::new(), Outlook::of(state, length));
    state.list(ATTACKER, &mut moves);
    let describe = |mv| {
        let after = state.after(ATTACKER, mv);
        let is_right =
            mv == right || (1..length).contains(&prover.table.get(prover.table.key(&after, DEFENDER)).proven);
        let features = [false, length > THREAT.length].map(|seeks| {
            dispatch!(crate::nn::level(), simd => outlook.features(simd, state, mv, &after, || seeks.then(|| prover.threat(simd, &after))))
        });
        Choice { is_right, length, traits: Heuristics::traits(state, ATTACKER, mv), features }
    };
    moves.into_iter().map(describe).collect()
}
