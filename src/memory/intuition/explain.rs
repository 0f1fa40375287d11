//! Reasons. A reason's weight is what a move's log-odds lose when its theme's chunks are taken from every move, so what
//! all moves share weighs nothing. A theme speaks only through a fact of the board that pulls the same way.

use fearless_simd::dispatch;
use shakmaty::{Bitboard, Move, Position};

use super::{
    Inference, Intuition, Look, Theme,
    chunks::{ChunkId, Scope},
    facts::{Stakes, UNNAMED},
    inference::chunks_with_squares,
    network::Activations,
};
use crate::{
    advisor::{Explanation, MAX_REASONS, Question, Reason},
    nn::{layers::softmax, level},
    perception::{View, purposes::Claim},
};

/// A reason that changes the odds by less than a tenth is left in the remainder.
const SLIGHT: f32 = 0.1;
/// The themes that make reasons. Placement stands for a square's whole worth, and so may speak any positional fact.
const TOPICS: [Theme; 10] = [
    Theme::Exchange,
    Theme::Escape,
    Theme::Attack,
    Theme::Defence,
    Theme::KingAttack,
    Theme::Safety,
    Theme::History,
    Theme::Structure,
    Theme::Activity,
    Theme::Placement,
];

pub(super) fn explain(model: &Intuition, question: Question<'_>, moves: &[Move]) -> Vec<Explanation> {
    let record = model.repertoire.record(question.position);
    // Reasons need a close look at every move, but they must add up to the scores of a ranking.
    let ranked = Inference::with_spare(|inference| {
        inference.run(&model.network, question, Look::Appealing);
        Vec::from_iter(
            inference
                .probabilities
                .iter()
                .enumerate()
                .map(|(index, &own)| [own, inference.score(index)].map(f64::from)),
        )
    });
    Inquiry::run(model, question, |inquiry| {
        let weighed = inquiry.weigh();
        let explain = |&mv: &Move| {
            let Some(index) = inquiry.inference.place_of(mv) else { return Explanation::default() };
            let [probability, score] = ranked[index];
            let habit = record.as_ref().map(|record| record.reason(mv, probability));
            let mut reasons = Vec::from_iter(weighed.reasons(index, mv).into_iter().map(|(_, reason)| reason));
            if reasons.is_empty() && habit.is_none() {
                let text = UNNAMED[usize::from(score < 0.0)];
                reasons.push(Reason {
                    squares: Bitboard::from_iter(mv.from()).with(mv.to()),
                    text: text.into(),
                    weight: score,
                });
            }
            reasons.truncate(MAX_REASONS - usize::from(habit.is_some()));
            let mut explanation = Explanation::of(score, reasons);
            explanation.reasons.splice(0..0, habit);
            explanation
        };
        moves.iter().map(explain).collect()
    })
}

/// A position that has been looked at, ready to be looked at again without some chunks.
pub(super) struct Inquiry<'a> {
    model: &'a Intuition,
    question: Question<'a>,
    pub inference: &'a Inference,
    scratch: &'a mut Activations,
}

/// What each of [`TOPICS`] adds to each move's log-odds.
pub(super) struct Weighed<'a> {
    stakes: Stakes<'a>,
    weights: [Vec<f32>; TOPICS.len()],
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

impl<'a> Inquiry<'a> {
    pub fn run<T>(model: &Intuition, question: Question<'_>, work: impl FnOnce(&mut Inquiry<'_>) -> T) -> T {
        thread_local!(static SCRATCH: std::cell::RefCell<Activations> = std::cell::RefCell::default());
        let question = question.or_usual(model);
        Inference::with_spare(|inference| {
            inference.run(&model.network, question, Look::All);
            SCRATCH.with_borrow_mut(|scratch| work(&mut Inquiry { model, question, inference, scratch }))
        })
    }

    /// Each chunk with its squares on the real board, in the order of the inference's ids.
    pub fn chunks(&self) -> Vec<(ChunkId, Bitboard)> {
        let mut chunks = chunks_with_squares(self.question);
        chunks.iter_mut().for_each(|(_, squares)| *squares = View(self.question.position.turn()).squares(*squares));
        chunks
    }

    pub fn weigh(&mut self) -> Weighed<'a> {
        let (inference @ Inference { ids, pass, layout, .. }, family) =
            (self.inference, |place: usize| self.inference.ids[place].family(Scope::Move));
        let by_topic = Vec::from_iter((0..layout.moves.len()).map(|index| {
            let present = Vec::from_iter(inference.places(index).map(family));
            Vec::from_iter(
                present.iter().zip(inference.places(index)).map(|(family, place)| (family.topic(&present), ids[place])),
            )
        }));
        let odds = log_odds(&pass.scores);
        let weights = TOPICS.map(|topic| {
            let moves = by_topic.iter().map(|own| own.iter().filter(|(theme, _)| *theme == topic).map(|&(_, id)| id));
            dispatch!(level(), simd => self.scratch.score_without(simd, &self.model.network, pass, moves.enumerate()));
            odds.iter().zip(log_odds(&self.scratch.scores)).map(|(whole, without)| whole - without).collect()
        });
        Weighed { stakes: Stakes::of(self.question), weights }
    }

    /// What each of these chunks of a move adds to its score. They are given as places in the inference's ids.
    pub fn effects(&mut self, index: usize, places: &[usize]) -> Vec<f32> {
        let Inference { ids, pass, .. } = self.inference;
        let moves = places.iter().map(|&place| (index, std::iter::once(ids[place])));
        dispatch!(level(), simd => self.scratch.score_without(simd, &self.model.network, pass, moves));
        self.scratch.scores.iter().map(|without| pass.scores[index] - without).collect()
    }
}

impl Weighed<'_> {
    /// The reasons of the move at `index`, strongest first.
    pub fn reasons(&self, index: usize, mv: Move) -> Vec<(Theme, Reason)> {
        let (mut facts, mut reasons) = (self.stakes.facts(mv), Vec::<(Theme, Reason)>::new());
        let mut topics = Vec::from_iter(TOPICS.into_iter().zip(&self.weights).map(|(topic, all)| (topic, all[index])));
        topics.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        for (topic, weight) in topics {
            let fits = |(theme, fact): &(Theme, Claim)| {
                let is_positional = topic == Theme::Placement
                    && matches!(theme, Theme::Structure | Theme::Activity | Theme::Safety)
                    && (20..200).contains(&fact.worth);
                (*theme == topic || is_positional)
                    && fact.against == (weight < 0.0)
                    && reasons.iter().all(|(_, said)| said.text != fact.clause)
            };
            if let Some(place) = facts.iter().position(fits).filter(|_| weight.abs() >= SLIGHT) {
                let (_, Claim { squares, clause, .. }) = facts.remove(place);
                reasons.push((topic, Reason { squares, text: clause, weight: weight.into() }));
            }
        }

        reasons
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
    /// `None` where there is no choice of moves, or no reason has a name.
    #[cfg(feature = "cli")]
    pub(crate) fn removal(&self, question: Question<'_>) -> Option<Removal> {
        Inquiry::run(self, question, |inquiry| {
            let probabilities = &inquiry.inference.probabilities;
            let best = (0..probabilities.len()).max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]));
            let best = best.filter(|_| probabilities.len() > 1)?;
            let spoken = inquiry.weigh().reasons(best, inquiry.inference.layout.moves[best].mv);
            let reasons =
                Some(Vec::from_iter(spoken.iter().map(|(_, reason)| reason.weight))).filter(|all| !all.is_empty())?;
            let places = Vec::from_iter(inquiry.inference.places(best));
            Some(Removal {
                probability: f64::from(probabilities[best]),
                score: f64::from(inquiry.inference.score(best)),
                reasons,
                chunks: inquiry.effects(best, &places).into_iter().map(f64::from).collect(),
            })
        })
    }
}
