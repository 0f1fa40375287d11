//! Finding the nearest cases: a shortlist by shared cues, reranked on the whole board.

use std::{cmp::Reverse, ops::ControlFlow};

use fearless_simd::{Simd, dispatch, prelude::*, u8x32};
use shakmaty::{Board, ByColor, Chess, Color, Position};

use super::{
    Cases,
    index::Runs,
    index_keys::{IndexKey, LONGEST_RUN},
    replay::{END, Weights},
};
use crate::{
    Result,
    perception::{Placed, View},
};

/// At least so many games are reranked on the whole board.
const SHORTLIST: usize = 1000;
/// So many slots are scored at a time, which keeps their scores in the processor's cache.
const WINDOW: usize = 1 << 15;
const LANES: usize = LONGEST_RUN as usize + 1;

/// A position of the library, and how like the one at hand it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    pub game: usize,
    pub ply: usize,
    /// From 0 to 1.
    pub similarity: f32,
}

/// A cue of the position at hand, and what it adds to the positions of a run.
struct Probe<'a> {
    runs: Runs<'a>,
    /// By the parity of the run's first slot, and by its length and colour. A cue of the mover's counts only where
    /// its owner is to move, and the other side's only where its owner is not.
    gains: [[[u8; LANES]; 2 * LANES]; 2],
}

impl<'a> Probe<'a> {
    fn new(weight: u8, runs: Runs<'a>, is_movers: bool) -> Self {
        let gain = |parity: usize, detail: usize, lane: usize| {
            weight * u8::from(lane < detail / 2 && (parity + detail + lane).is_multiple_of(2) == is_movers)
        };
        use std::array::from_fn;
        Self { runs, gains: from_fn(|parity| from_fn(|detail| from_fn(|lane| gain(parity, detail, lane)))) }
    }
}

/// The games with the best scores so far, each with its best slot.
struct Shortlist {
    length: usize,
    /// A score must pass this to be worth noting.
    threshold: u8,
    /// The score, the game and the slot.
    hits: Vec<(Reverse<u8>, usize, usize)>,
}

impl Shortlist {
    /// Slots must be offered in order.
    fn offer(&mut self, score: u8, game: usize, slot: usize) {
        let hit = (Reverse(score), game, slot);
        match self.hits.last_mut().filter(|last| last.1 == game) {
            Some(last) => *last = hit.min(*last),
            None => {
                if self.hits.len() >= 2 * self.length {
                    self.trim();
                }
                self.hits.push(hit);
            }
        }
    }

    fn trim(&mut self) {
        if self.hits.len() > self.length {
            self.threshold = self.hits.select_nth_unstable(self.length).1.0.0;
            self.hits.truncate(self.length);
        }
    }
}

#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    probes: &mut [Probe<'_>],
    slots: usize,
    game_of: impl Fn(usize) -> usize,
    best: &mut Shortlist,
) {
    let mut scores = vec![0_u8; WINDOW + LANES];
    for first in (0..slots).step_by(WINDOW) {
        for Probe { runs, gains } in probes.iter_mut() {
            runs.before(first + WINDOW, |slot, detail| {
                let covered = &mut scores[slot % WINDOW..][..LANES];
                (u8x32::from_slice(simd, covered) + u8x32::from_slice(simd, &gains[slot % 2][detail]))
                    .store_slice(covered);
            });
        }
        for (part, block) in scores[..WINDOW].as_chunks::<256>().0.iter().enumerate() {
            if block.iter().fold(0, |most, &score| score.max(most)) > best.threshold {
                for (slot, &score) in (first + 256 * part..).zip(block) {
                    if score > best.threshold {
                        best.offer(score, game_of(slot), slot);
                    }
                }
            }
        }
        scores.copy_within(WINDOW.., 0);
        scores[LANES..].fill(0);
    }
}

impl Cases {
    /// The slots that share the most cues with a position, at most one a game. Rare cues count for more.
    fn shortlist(&self, position: &Chess, length: usize) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for index_key in IndexKey::all_on(position.board()) {
            found.extend(self.index.runs(index_key)?.map(|runs| (runs, index_key.color == position.turn())));
        }
        let rarity = |runs: &Runs<'_>| (2.0 + self.details.positions as f64 / f64::from(runs.frequency.max(1))).ln();
        let scale = f64::from(u8::MAX) / found.iter().map(|(runs, _)| rarity(runs)).sum::<f64>();
        let probe = |(runs, is_movers)| Probe::new((scale * rarity(&runs)) as u8, runs, is_movers);
        let mut probes: Vec<Probe<'_>> = found.into_iter().map(probe).collect();
        let (locate, mut best) = (self.game_store.locator()?, Shortlist { length, threshold: 0, hits: Vec::new() });
        dispatch!(crate::nn::level(), simd => sweep(simd, &mut probes, self.game_store.slots(), |slot| locate(slot).0, &mut best));
        best.trim();
        Ok(best.hits.into_iter().map(|(_, _, slot)| slot).collect())
    }

    /// The `top` nearest cases, nearest first, at most one a game. The sides to move correspond.
    pub(super) fn nearest(&self, position: &Chess, top: usize) -> Result<Vec<Case>> {
        let (locate, board) = (self.game_store.locator()?, View(position.turn()).board(position.board()));
        // A position whose chunks are all too common to be kept is one that the graph knows.
        let known = self.graph.arcs(position)?.into_iter().map(|(slot, _)| slot);
        let mut places: Vec<(usize, usize)> = self
            .shortlist(position, SHORTLIST.max(2 * top))?
            .into_iter()
            .chain(known)
            .map(|slot| (locate(slot).0, slot % 2))
            .collect();
        places.sort_unstable();
        places.dedup();

        // A piece counts for 1, and for 4 more with each factor of e by which it is rare, up to a point.
        let weights = Vec::from_iter(self.census.rarities().map(|rarity| 1 + (4.0 * rarity.min(4.0)) as i32));
        let scales = ByColor::new_with(|mover| likeness(&board, mover, &weights));
        let own: i32 = Placed::all_on(&board).map(|placed| weights[placed.index()]).sum();
        let mut cases = Vec::with_capacity(places.len());
        for (game, parity) in places {
            let (card, mover) = (self.game_store.card(game)?, Color::from_white(parity == 0));
            if !card.has_cases_for(mover) {
                continue;
            }
            let (score, mut best) = (self.game_store.score(game, card)?, None::<Case>);
            scales[mover].replay(&score.start, score.codes, |ply, sum| {
                let similarity = 2.0 * (sum >> 16) as f32 / (own + sum % (1 << 16)) as f32;
                if score.mover(ply) == mover
                    && best.is_none_or(|best| similarity > best.similarity)
                    && score.codes[ply] != END
                {
                    best = Some(Case { game, ply, similarity });
                }
                ControlFlow::<()>::Continue(())
            });
            cases.extend(best);
        }
        cases.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        let mut seen = rustc_hash::FxHashSet::default();
        Ok(cases.into_iter().filter(|case| seen.insert(case.game)).take(top).collect())
    }
}

/// Sums the pieces that a case shares with `board` in the upper half of a number, and all its pieces in the lower.
fn likeness(board: &Board, mover: Color, weights: &[i32]) -> Weights<i32> {
    Weights::new(|placed| {
        let seen = View(mover).placed(placed);
        weights[seen.index()] * (1 + (i32::from(board.piece_at(seen.square()) == Some(seen.piece())) << 16))
    })
}
