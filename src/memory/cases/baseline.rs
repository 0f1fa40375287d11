//! The retrieval that ours is measured against: BM25 over pieces on squares, by a scan of every position.

use std::ops::ControlFlow;

use rayon::prelude::*;
use shakmaty::{ByColor, Chess, Position};

use super::{
    Cases,
    adaptation::{VOTERS, Vote, tally},
    replay::{END, Weights},
    retrieval::Case,
};
use crate::{
    Result,
    advisor::Candidate,
    perception::{Placed, View},
};

/// BM25's usual constants.
const K1: f32 = 1.2;
const B: f32 = 0.75;

pub(crate) struct Bm25<'a> {
    library: &'a Cases,
    /// The inverse frequency of each piece on each square, from the mover's side, in thousandths.
    rarity: Vec<i32>,
    /// What a match is worth on a board of so many pieces.
    by_length: [f32; 64],
}

impl<'a> Bm25<'a> {
    pub fn new(library: &'a Cases) -> Self {
        let usual_length = library.census.mean_pieces() as f32;
        Self {
            library,
            rarity: library.census.rarities().map(|rarity| (1000.0 * rarity) as i32).collect(),
            by_length: std::array::from_fn(|length| 1.0 / (1.0 + K1 * (1.0 - B + B * length as f32 / usual_length))),
        }
    }

    /// The best position of each of the best games, with its score as a share of the question's own.
    fn nearest(&self, position: &Chess) -> Result<Vec<Case>> {
        let (board, game_store) = (View(position.turn()).board(position.board()), &self.library.game_store);
        let own = Placed::all_on(&board).map(|placed| self.rarity[placed.index()]).sum::<i32>() as f32
            * self.by_length[board.occupied().count()];
        let scales = ByColor::new_with(|mover| {
            Weights::new(|placed| {
                let seen = View(mover).placed(placed);
                1 + 64 * self.rarity[seen.index()] * i32::from(board.piece_at(seen.square()) == Some(seen.piece()))
            })
        });
        let best_of = |game: usize| {
            let (score, mut best) = (game_store.score(game, game_store.card(game)?)?, (0.0, 0));
            for mover in shakmaty::Color::ALL {
                scales[mover].replay(&score.start, score.codes, |ply, sum| {
                    let worth = (sum / 64) as f32 * self.by_length[sum as usize % 64];
                    if worth > best.0 && score.mover(ply) == mover && score.codes[ply] != END {
                        best = (worth, ply);
                    }
                    ControlFlow::<()>::Continue(())
                });
            }
            Ok(Case { game, ply: best.1, similarity: best.0 / own })
        };
        let mut cases = (0..game_store.len()).into_par_iter().map(best_of).collect::<Result<Vec<_>>>()?;
        let order = |a: &Case, b: &Case| b.similarity.total_cmp(&a.similarity).then(a.game.cmp(&b.game));
        if cases.len() > VOTERS {
            cases.select_nth_unstable_by(VOTERS, order);
            cases.truncate(VOTERS);
        }
        cases.sort_unstable_by(order);
        Ok(cases)
    }

    /// Two rankings from the same cases: by votes for the very move played in each, and with our adaptation.
    pub fn rank(&self, position: &Chess) -> Result<[Vec<Candidate>; 2]> {
        let (cases, moves, mut plain) = (self.nearest(position)?, position.legal_moves(), Vec::new());
        for &case in &cases {
            let seen = self.library.played(case)?.map(|(_, mv)| View(position.turn()).mv(mv));
            let index = moves.iter().position(|&mv| Some(mv) == seen);
            plain.extend(index.map(|index| Vote::new(case, &cases[0], index, 1.0)));
        }
        Ok([plain, self.library.votes(position, &moves, &cases)?].map(|votes| {
            let mut candidates = Vec::new();
            tally(&moves, &votes, &mut candidates);
            candidates
        }))
    }
}
