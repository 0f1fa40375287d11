//! Reasons. A reason's weight is what the move's score loses when the reason's chunks are taken away.

use fearless_simd::dispatch;
use shakmaty::{Bitboard, Move, Position};

use super::{
    Inference, Intuition,
    chunks::{self, ChunkId, Layout, Scope},
    network::Activations,
};
use crate::{
    advisor::{Explanation, MAX_REASONS, Question, Reason},
    games::san,
    nn::{layers::softmax, level},
    perception::{Chunk, Placed, View},
};

/// How many pieces a pattern names.
const PATTERN_PIECES: usize = 3;
/// The probability from which a move is said to be played often.
const OFTEN: f32 = 0.05;
/// A reason that changes the odds by less than a twentieth is left in the remainder.
const SLIGHT: f64 = 0.05;

pub(super) fn explain(model: &Intuition, question: Question<'_>, moves: &[Move]) -> Vec<Explanation> {
    let record = model.repertoire.record(question.position);
    Inquiry::run(model, question, |inquiry| {
        let chance = inquiry.inference.chance_score();
        let explain = |&mv: &Move| {
            let Some(index) = inquiry.inference.place_of(mv) else { return Explanation::default() };
            let habit = record.as_ref().map(|record| record.reason(mv, inquiry.inference.probabilities[index].into()));
            let score = f64::from(inquiry.inference.pass.scores[index] - chance);
            let score = score + habit.as_ref().map_or(0.0, |habit| habit.weight);
            // Words cost more than weights, so only the groups that can be shown get them.
            let mut groups = inquiry.groups(index);
            groups.retain(|group| f64::from(group.weight).abs() >= SLIGHT);
            groups.truncate(MAX_REASONS);
            let mut reasons = inquiry.speak(index, &groups);
            reasons
                .extend(inquiry.pattern(index).into_iter().chain(habit).filter(|reason| reason.weight.abs() >= SLIGHT));
            Explanation::of(score, reasons)
        };
        moves.iter().map(explain).collect()
    })
}

/// A move's chunks that say the same kind of thing, as places in the inference's ids, and what they add to its score.
struct Group {
    places: Vec<usize>,
    weight: f32,
}

/// A position that has been looked at, with the squares of every chunk, ready to be looked at again without some.
pub(super) struct Inquiry<'a> {
    model: &'a Intuition,
    question: Question<'a>,
    pub inference: &'a Inference,
    /// Each chunk with its squares on the real board, in the order of the inference's ids.
    pub chunks: Vec<(ChunkId, Bitboard)>,
    scratch: &'a mut Activations,
    odds: Vec<f32>,
    /// What every move's log-odds owe to the pieces on some squares: each piece first, then the sets that were named.
    owed: Vec<(Bitboard, Vec<f32>)>,
}

/// The logarithm of the odds that each move is played.
fn log_odds(scores: &[f32]) -> Vec<f32> {
    let (mut probabilities, mut odds) = (Vec::with_capacity(scores.len()), vec![0.0; scores.len()]);
    softmax(scores, &mut probabilities);
    let Some(best) = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])) else { return odds };
    // The favourite's rivals are added up, since 1 less its probability may round to nothing.
    let rivals: f32 = probabilities[..best].iter().chain(&probabilities[best + 1..]).sum();
    for (index, odds) in odds.iter_mut().enumerate().filter(|_| scores.len() > 1) {
        let others = if index == best { rivals } else { 1.0 - probabilities[index] };
        *odds = scores[index] - scores[best] + (probabilities[best] / others).ln();
    }
    odds
}

impl Inquiry<'_> {
    pub fn run<T>(model: &Intuition, question: Question<'_>, work: impl FnOnce(&mut Inquiry<'_>) -> T) -> T {
        thread_local!(static SCRATCH: std::cell::RefCell<Activations> = std::cell::RefCell::default());
        let (question, mut chunks) = (model.rated(question), Vec::with_capacity(1024));
        chunks::recognise(question, &mut chunks, &mut Layout::default());
        chunks.iter_mut().for_each(|(_, squares)| *squares = View(question.position.turn()).squares(*squares));
        Inference::with_spare(|inference| {
            inference.run(&model.network, question);
            SCRATCH.with_borrow_mut(|scratch| {
                work(&mut Inquiry {
                    model,
                    question,
                    inference,
                    chunks,
                    scratch,
                    odds: log_odds(&inference.pass.scores),
                    owed: Vec::new(),
                })
            })
        })
    }

    /// A move's chunks by topic, strongest first.
    fn groups(&mut self, index: usize) -> Vec<Group> {
        let family = |place: usize| self.chunks[place].0.family(Scope::Move);
        let present = Vec::from_iter(self.inference.places(index).map(family));
        let mut members =
            Vec::from_iter(present.iter().map(|family| family.topic(&present)).zip(self.inference.places(index)));
        members.sort_unstable();
        let places = members.chunk_by(|a, b| a.0 == b.0).map(|group| group.iter().map(|&(_, place)| place).collect());
        let places: Vec<Vec<usize>> = places.collect();
        let weights = self.effects(index, places.iter().map(Vec::as_slice));
        let mut groups =
            Vec::from_iter(places.into_iter().zip(weights).map(|(places, weight)| Group { places, weight }));
        groups.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        groups
    }

    /// Each group speaks through the chunk that pulls hardest in its direction.
    fn speak(&mut self, index: usize, groups: &[Group]) -> Vec<Reason> {
        let mut effects = self.effects(index, groups.iter().flat_map(|group| group.places.chunks(1))).into_iter();
        let speak = |Group { places, weight }: &Group| {
            let pull =
                |(&place, effect): (&usize, f32)| (place, effect * weight.signum() * self.chunks[place].0.voice());
            let (place, _) = places.iter().zip(&mut effects).map(pull).max_by(|a, b| a.1.total_cmp(&b.1))?;
            let (id, squares) = self.chunks[place];
            let text = id.phrase(Scope::Move, View(self.question.position.turn()));
            Some(Reason { squares, text, weight: f64::from(*weight) })
        };
        groups.iter().filter_map(speak).collect()
    }

    /// What each of these sets of a move's chunks adds to its score.
    pub fn effects<'b>(&mut self, index: usize, sets: impl Iterator<Item = &'b [usize]>) -> Vec<f32> {
        let (Inference { ids, pass, .. }, sets) = (self.inference, Vec::from_iter(sets));
        let moves = sets.iter().map(|places| (index, places.iter().map(|&place| ids[place])));
        dispatch!(level(), simd => self.scratch.score_without(simd, &self.model.network, pass, moves));
        self.scratch.scores.iter().map(|without| pass.scores[index] - without).collect()
    }

    /// The pieces, anywhere on the board, that speak most for or against a move.
    fn pattern(&mut self, index: usize) -> Option<Reason> {
        let pieces = Placed::all_on(self.question.position.board());
        let mut owed = Vec::from_iter(pieces.map(|placed| (placed, self.owed_to(placed.square().into())[index])));
        owed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let named = PATTERN_PIECES.min(owed.len());
        let (most, least) = (&owed[..named], &owed[owed.len() - named..]);
        let sign = most.iter().chain(least).map(|(_, owed)| owed).sum::<f32>().signum();
        let chunk: Chunk = if sign > 0.0 { most } else { least }
            .iter()
            .filter(|(_, owed)| owed * sign > 0.0)
            .map(|&(placed, _)| placed)
            .collect();
        let weight = self.owed_to(chunk.squares())[index];
        let (are, make) = match chunk.pieces() {
            [] => return None,
            [_] => ("is", "makes"),
            _ => ("are", "make"),
        };
        let (pieces, played) = (chunk.phrase(), san(self.question.position, self.inference.layout.moves[index].mv));
        let text = match (weight > 0.0, self.inference.probabilities[index] >= OFTEN) {
            (true, true) => format!("{pieces} {are} often followed by {played}"),
            (true, false) => format!("{pieces} {make} {played} likelier"),
            (false, true) => format!("{pieces} {make} {played} less likely"),
            (false, false) => format!("{pieces} {are} seldom followed by {played}"),
        };
        Some(Reason { squares: chunk.squares(), text, weight: f64::from(weight) })
    }

    /// How much every move's log-odds would fall if the board's chunks of the pieces on `squares` were not seen.
    fn owed_to(&mut self, squares: Bitboard) -> &[f32] {
        let Inference { pass, layout, .. } = self.inference;
        let known = self.owed.iter().position(|(others, _)| *others == squares).unwrap_or_else(|| {
            let unseen = self.chunks[layout.board.clone()].iter().filter(|(_, covered)| covered.intersects(squares));
            let unseen: Vec<ChunkId> = unseen.map(|&(id, _)| id).collect();
            dispatch!(level(), simd => self.scratch.run_without(simd, &self.model.network, pass, &unseen, layout));
            let falls = self.odds.iter().zip(log_odds(&self.scratch.scores)).map(|(whole, without)| whole - without);
            self.owed.push((squares, falls.collect()));
            self.owed.len() - 1
        });
        &self.owed[known].1
    }
}

/// What removing chunks does to the likeliest move of a position.
#[cfg(feature = "cli")]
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
    #[cfg(feature = "cli")]
    pub(crate) fn removal(&self, question: Question<'_>) -> Option<Removal> {
        Inquiry::run(self, question, |inquiry| {
            let probabilities = &inquiry.inference.probabilities;
            let best = (0..probabilities.len()).max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]));
            let best = best.filter(|_| probabilities.len() > 1)?;
            let mut reasons = Vec::from_iter(inquiry.groups(best).iter().map(|group| f64::from(group.weight)));
            reasons.extend(inquiry.pattern(best).map(|reason| reason.weight));
            let places = Vec::from_iter(inquiry.inference.places(best));
            reasons.sort_by(|a, b| b.abs().total_cmp(&a.abs()));
            Some(Removal {
                probability: f64::from(probabilities[best]),
                score: f64::from(inquiry.inference.pass.scores[best] - inquiry.inference.chance_score()),
                reasons,
                chunks: inquiry.effects(best, places.chunks(1)).into_iter().map(f64::from).collect(),
            })
        })
    }
}
