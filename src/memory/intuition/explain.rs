//! Reasons. A reason's weight is what the move's score loses when the reason's chunks are taken away.

use fearless_simd::dispatch;
use shakmaty::{Bitboard, Move, Position};

use super::{
    Glance, Intuition,
    chunks::{self, ChunkId, Layout, Scope},
    network::Pass,
};
use crate::{
    advisor::{Explanation, Question, Reason},
    games::san,
    perception::{Chunk, Placed, View},
};

/// How many pieces a pattern names.
const PATTERN_PIECES: usize = 3;
/// The probability from which a move is said to be played often.
const OFTEN: f32 = 0.05;
/// A reason that changes the odds by less than a twentieth is left in the remainder.
const SLIGHT: f64 = 0.05;

pub(super) fn explain(model: &Intuition, question: Question<'_>, moves: &[Move]) -> Vec<Explanation> {
    Inquiry::run(model, question, |inquiry| {
        let explain = |&step: &Move| {
            let Some(index) = inquiry.glance.place_of(step) else { return Explanation::default() };
            let score = inquiry.glance.pass.scores[index] - inquiry.glance.chance_score();
            Explanation::of(
                f64::from(score),
                inquiry.reasons(index).into_iter().filter(|reason| reason.weight.abs() >= SLIGHT).collect(),
            )
        };
        moves.iter().map(explain).collect()
    })
}

/// A position that has been looked at, with the squares of every chunk, ready to be looked at again without some.
pub(super) struct Inquiry<'a> {
    model: &'a Intuition,
    question: Question<'a>,
    pub glance: &'a Glance,
    /// Each chunk with its squares on the real board, in the order of the glance's ids.
    pub chunks: Vec<(ChunkId, Bitboard)>,
    scratch: &'a mut Pass,
    /// For each piece, how much each move's log-odds owe to it.
    by_piece: Vec<(Placed, Vec<f32>)>,
}

/// The logarithm of the odds that one move is played.
fn log_odds(scores: &[f32], index: usize) -> f32 {
    let others = || scores.iter().enumerate().filter(|&(other, _)| other != index).map(|(_, &score)| score);
    let Some(best) = others().reduce(f32::max) else { return 0.0 };
    scores[index] - best - others().map(|score| (score - best).exp()).sum::<f32>().ln()
}

impl Inquiry<'_> {
    pub fn run<T>(model: &Intuition, question: Question<'_>, work: impl FnOnce(&mut Inquiry<'_>) -> T) -> T {
        thread_local!(static SCRATCH: std::cell::RefCell<Pass> = std::cell::RefCell::default());
        let (question, mut chunks) = (model.rated(question), Vec::with_capacity(1024));
        chunks::recognise(question, &mut chunks, &mut Layout::default());
        chunks.iter_mut().for_each(|(_, squares)| *squares = View(question.position.turn()).squares(*squares));
        Glance::with_spare(|glance| {
            glance.look(model.level, &model.network, question);
            SCRATCH.with_borrow_mut(|scratch| {
                work(&mut Inquiry { model, question, glance, chunks, scratch, by_piece: Vec::new() })
            })
        })
    }

    /// Every reason for and against one move, however slight.
    pub fn reasons(&mut self, index: usize) -> Vec<Reason> {
        let mut members = self.single_effects(index);
        let family = |place: usize| self.chunks[place].0.family(Scope::Move);
        let present: Vec<_> = members.iter().map(|&(place, _)| family(place)).collect();
        let theme = |place: usize| family(place).topic(&present);
        members.sort_by_cached_key(|&(place, _)| theme(place));
        let groups: Vec<_> = members.chunk_by(|a, b| theme(a.0) == theme(b.0)).collect();
        let places: Vec<Vec<usize>> =
            groups.iter().map(|group| group.iter().map(|&(place, _)| place).collect()).collect();
        let weights = self.glance.effects(
            (self.model.level, &self.model.network),
            index,
            places.iter().map(Vec::as_slice),
            self.scratch,
        );
        let view = View(self.question.position.turn());
        let speak = |(group, weight): (&&[(usize, f32)], f32)| {
            // The group speaks through the chunk that pulls hardest in its direction.
            let pull = |&(place, effect): &(usize, f32)| effect * weight.signum() * self.chunks[place].0.voice();
            let &(place, _) = group.iter().max_by(|a, b| pull(a).total_cmp(&pull(b)))?;
            let (id, squares) = self.chunks[place];
            Some(Reason { squares, text: id.phrase(Scope::Move, view), weight: f64::from(weight) })
        };
        let mut reasons: Vec<Reason> = groups.iter().zip(weights).filter_map(speak).collect();
        reasons.extend(self.pattern(index));
        reasons
    }

    /// The place of each of a move's chunks, and what it alone adds to the score.
    pub fn single_effects(&mut self, index: usize) -> Vec<(usize, f32)> {
        let places: Vec<usize> = self.glance.places(index).collect();
        let effects =
            self.glance.effects((self.model.level, &self.model.network), index, places.chunks(1), self.scratch);
        places.into_iter().zip(effects).collect()
    }

    /// The pieces, anywhere on the board, that speak most for or against a move.
    fn pattern(&mut self, index: usize) -> Option<Reason> {
        if self.by_piece.is_empty() {
            let moves = 0..self.glance.layout.moves.len();
            let whole: Vec<f32> = moves.clone().map(|index| log_odds(&self.glance.pass.scores, index)).collect();
            for placed in Placed::all_on(self.question.position.board()) {
                let scores = self.scores_without(placed.square().into());
                let owed = moves.clone().map(|index| whole[index] - log_odds(scores, index)).collect();
                self.by_piece.push((placed, owed));
            }
        }
        let mut owed: Vec<(Placed, f32)> = self.by_piece.iter().map(|(placed, owed)| (*placed, owed[index])).collect();
        owed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let named = PATTERN_PIECES.min(owed.len());
        let (most, least) = (&owed[..named], &owed[owed.len() - named..]);
        let sign = most.iter().chain(least).map(|(_, owed)| owed).sum::<f32>().signum();
        let chunk: Chunk = if sign > 0.0 { most } else { least }
            .iter()
            .filter(|(_, owed)| owed * sign > 0.0)
            .map(|&(placed, _)| placed)
            .collect();
        let weight = log_odds(&self.glance.pass.scores, index) - log_odds(self.scores_without(chunk.squares()), index);
        let (are, make) = match chunk.pieces() {
            [] => return None,
            [_] => ("is", "makes"),
            _ => ("are", "make"),
        };
        let (pieces, played) = (chunk.phrase(), san(self.question.position, self.glance.layout.moves[index].step));
        let text = match (weight > 0.0, self.glance.probabilities[index] >= OFTEN) {
            (true, true) => format!("{pieces} {are} often followed by {played}"),
            (true, false) => format!("{pieces} {make} {played} likelier"),
            (false, true) => format!("{pieces} {make} {played} less likely"),
            (false, false) => format!("{pieces} {are} seldom followed by {played}"),
        };
        Some(Reason { squares: chunk.squares(), text, weight: f64::from(weight) })
    }

    /// Every move's score if the board's chunks of the pieces on `squares` were not seen.
    fn scores_without(&mut self, squares: Bitboard) -> &[f32] {
        let Glance { pass, layout, .. } = self.glance;
        let unseen = self.chunks[layout.board.clone()].iter().filter(|(_, covered)| covered.intersects(squares));
        let unseen: Vec<ChunkId> = unseen.map(|&(id, _)| id).collect();
        dispatch!(self.model.level, simd => self.scratch.run_without(simd, &self.model.network, pass, &unseen, layout));
        &self.scratch.scores
    }
}

/// What removing chunks does to the likeliest move of a position.
pub(crate) struct Removal {
    pub probability: f64,
    pub score: f64,
    /// The weight of each of its reasons, strongest first.
    pub reasons: Vec<f64>,
    /// What each of its chunks adds alone.
    pub chunks: Vec<f64>,
}

impl Intuition {
    /// `None` where there is no choice of moves.
    pub(crate) fn removal(&self, question: Question<'_>) -> Option<Removal> {
        Inquiry::run(self, question, |inquiry| {
            let probabilities = &inquiry.glance.probabilities;
            let best = (0..probabilities.len()).max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]));
            let best = best.filter(|_| probabilities.len() > 1)?;
            let mut reasons: Vec<f64> = inquiry.reasons(best).iter().map(|reason| reason.weight).collect();
            reasons.sort_by(|a, b| b.abs().total_cmp(&a.abs()));
            Some(Removal {
                probability: f64::from(probabilities[best]),
                score: f64::from(inquiry.glance.pass.scores[best] - inquiry.glance.chance_score()),
                reasons,
                chunks: inquiry.single_effects(best).into_iter().map(|(_, effect)| f64::from(effect)).collect(),
            })
        })
    }
}
