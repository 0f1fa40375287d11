//! The moves that each chunk proposes. GGHA and CHUMP both rank moves by how many chunks propose them, then by uses.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use shakmaty::{Bitboard, Chess, Color, Move, Position};

use crate::{
    Result,
    advisor::{Candidate, Explanation, Reason},
    games::PackedMove,
    perception::Placed,
    store::KnowledgeFile,
};

const SECTION: &str = "proposals";

/// A move as it is recognised on another board: its two squares, any promotion, and the piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MoveKey(u32);

impl MoveKey {
    pub fn of(mover: Color, mv: Move) -> Self {
        Self(u32::from(PackedMove::of(mv).0) | (Placed::moved(mover, mv).index() as u32 / 64) << 16)
    }

    /// The piece on the square that it leaves.
    pub fn piece(self) -> Placed {
        Placed::from_index((self.0 >> 16) as usize * 64 + self.0 as usize % 64)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    chunk: u32,
    mv: u32,
    uses: u32,
}

/// Links, in the order of their chunks and moves.
pub(super) struct Proposals(Vec<Link>);

impl Proposals {
    /// From each time that a move was played with a chunk on the board.
    pub fn new(mut uses: Vec<(u32, MoveKey)>) -> Self {
        uses.par_sort_unstable_by_key(|&(chunk, mv)| u64::from(chunk) << 32 | u64::from(mv.0));
        Self(
            uses.chunk_by(|a, b| a == b)
                .map(|same| Link { chunk: same[0].0, mv: same[0].1.0, uses: same.len() as u32 })
                .collect(),
        )
    }

    /// Keeps the links for whose chunk and uses this holds.
    pub fn retain(&mut self, keep: impl Fn(u32, u32) -> bool) {
        self.0.retain(|link| keep(link.chunk, link.uses));
    }

    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        Ok(Self(bytemuck::pod_collect_to_vec(file.section(SECTION)?)))
    }

    pub fn section(&self) -> (String, &[u8]) {
        (SECTION.into(), bytemuck::cast_slice(&self.0))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// For each of these chunks that proposes it: a move's place among `moves`, the chunk, and its uses.
    fn votes(&self, position: &Chess, moves: &[Move], chunks: &[u32]) -> Vec<(usize, u32, u32)> {
        let (keys, mut votes) =
            (Vec::from_iter(moves.iter().map(|&mv| MoveKey::of(position.turn(), mv).0)), Vec::new());
        for &chunk in chunks {
            let own = &self.0[self.0.partition_point(|link| link.chunk < chunk)..];
            let own = &own[..own.partition_point(|link| link.chunk == chunk)];
            let uses = |key: &u32| own.binary_search_by_key(key, |link| link.mv).ok().map(|place| own[place].uses);
            votes.extend(keys.iter().enumerate().filter_map(|(place, key)| Some((place, chunk, uses(key)?))));
        }
        votes
    }

    /// A score is the number of chunks, and a fraction for the uses. Probabilities fall with the rank.
    pub fn rank(&self, position: &Chess, chunks: &[u32], candidates: &mut Vec<Candidate>) {
        let moves = position.legal_moves();
        let votes = self.votes(position, &moves, chunks);
        candidates.clear();
        candidates.extend(moves.iter().map(|&mv| Candidate { step: mv, score: 0.0, probability: 0.0, chunks: 0 }));
        let (mut uses, whole) = (vec![0_u64; moves.len()], whole(&votes));
        for &(place, _, own) in &votes {
            (candidates[place].chunks, uses[place]) = (candidates[place].chunks + 1, uses[place] + u64::from(own));
        }
        let scores = Vec::from_iter(
            candidates.iter().zip(uses).map(|(found, uses)| f64::from(found.chunks) + uses as f64 / whole),
        );
        let odds = Vec::from_iter(
            scores.iter().map(|own| 1.0 / (6 + scores.iter().filter(|&other| other >= own).count()) as f64),
        );
        let all: f64 = odds.iter().sum();
        candidates
            .iter_mut()
            .zip(scores.iter().zip(&odds))
            .for_each(|(found, (&score, odds))| (found.score, found.probability) = (score, odds / all));
    }

    /// `describe` gives a chunk's squares and its name.
    pub fn explain(
        &self,
        position: &Chess,
        chunks: &[u32],
        moves: &[Move],
        describe: impl Fn(u32) -> (Bitboard, String),
    ) -> Vec<Explanation> {
        let legal = position.legal_moves();
        let votes = self.votes(position, &legal, chunks);
        let whole = whole(&votes);
        let reason = |&(_, chunk, uses): &(usize, u32, u32)| {
            let ((squares, name), times) =
                (describe(chunk), if uses == 1 { "once".into() } else { format!("{uses} times") });
            Reason {
                squares,
                text: format!("{name} was followed by this move {times}"),
                weight: 1.0 + f64::from(uses) / whole,
            }
        };
        let explain = |mv: &Move| {
            let reasons = Vec::from_iter(votes.iter().filter(|(place, ..)| legal[*place] == *mv).map(reason));
            Explanation::of(reasons.iter().map(|reason| reason.weight).sum(), reasons)
        };
        moves.iter().map(explain).collect()
    }
}

/// More than all uses together, so that no number of them outweighs a chunk.
fn whole(votes: &[(usize, u32, u32)]) -> f64 {
    1.0 + votes.iter().map(|&(.., uses)| f64::from(uses)).sum::<f64>()
}
