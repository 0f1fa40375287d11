//! Scoring moves by the chunks that a position shares with their collections (chapters 7 and 8).

use std::cell::RefCell;

use arrayvec::ArrayVec;
use shakmaty::{Move, Position};
use statrs::statistics::Statistics;

use super::{
    CASCADE, Clamp, Collection, Direction, End, Library, PackedBoard, Scoring, Settings, cascade,
    collection::Index,
    mining::{Extension, Miner},
};
use crate::{
    Error, Result,
    advisor::{Advisor, Candidate, Confidence, Explanation, Question, Ranking},
    perception::{Placed, View},
};

/// In a small collection chance alone lifts many rare chunks to the threshold, so the bar is raised by up to this part
/// of a board.
const SMALL_SAMPLE_MARGIN: f64 = 0.6;
/// How many unseen chunks one that was seen once stands for, with each factor of e that a collection is too small.
const UNSEEN_CHUNKS: f64 = 0.65;
/// The most that support adds to a refined count.
const TIE_BREAK: f64 = 0.1;
/// A move that scores one standard deviation more than another is e to this power times as likely.
const SHARPNESS: f64 = 0.35;

/// CLAMP as an [`Advisor`].
#[derive(Clone, Copy)]
pub struct Scorer<'a> {
    pub(super) clamp: &'a Clamp,
    settings: Settings,
}

impl<'a> From<&'a Clamp> for Scorer<'a> {
    fn from(clamp: &'a Clamp) -> Self {
        Self { clamp, settings: Settings::default() }
    }
}

impl Clamp {
    /// An advisor that scores moves in this way.
    ///
    /// # Errors
    ///
    /// If the library is out of range, or the settings need what `.MAP` files did not bring.
    pub fn advisor(&self, settings: Settings) -> Result<Scorer<'_>> {
        settings.library.checked()?;
        if settings.rareness && self.details.positions == 0 {
            return Err(Error::invalid("these collections came from .MAP files, which do not say how rare a move is"));
        }
        let departures = matches!(settings.direction, Direction::From | Direction::Both);
        if departures && self.details.positions == 0 && End::From.moves().all(|mv| self.boards(End::From, mv) == 0) {
            return Err(Error::invalid(
                "these collections came from .MAP files, with no move-from collections among them",
            ));
        }
        Ok(Scorer { clamp: self, settings })
    }
}

/// One collection's verdict on a position.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub end: End,
    pub mv: Placed,
    pub chunks: u32,
    pub score: f64,
}

/// A move's score, and the one or two tallies that it comes from.
pub(super) struct Scored {
    pub mv: Move,
    pub score: f64,
    pub tallies: ArrayVec<Tally, 2>,
}

/// A position in White's view, and the library that answers it.
pub(super) struct Asked {
    pub view: View,
    pub pieces: ArrayVec<Placed, { PackedBoard::MAX_PIECES }>,
    library: Library,
}

impl Asked {
    /// Visits the chunks of the position that are in a collection's library.
    pub(super) fn mine(&self, collection: &Collection, mut visit: impl FnMut(&Index, &[u16], &[Extension])) {
        thread_local!(static MINER: RefCell<Miner> = RefCell::default());
        let index = collection.index();
        let mut slots: ArrayVec<u16, { PackedBoard::MAX_PIECES }> =
            self.pieces.iter().filter_map(|&piece| index.slot(piece)).collect();
        slots.sort_unstable();
        let defences = self.library.defensive.then(|| collection.defences());
        MINER.with_borrow_mut(|miner| {
            miner.mine(index, defences, self.library, &slots, |first, last| visit(index, first, last))
        });
    }
}

impl Scorer<'_> {
    /// What each of a tally's `chunks` adds to its score, if it has this support. Above the threshold, that is linear.
    pub(super) fn worth(&self, collection: &Collection, support: f64, chunks: u32) -> f64 {
        let (exact, unfilled) = (collection.exact_threshold(), 1.0 - collection.fullness());
        let marginal = support == f64::from(collection.index().threshold);
        let counted = if marginal { (support + 1.0 - exact - SMALL_SAMPLE_MARGIN * unfilled).min(1.0) } else { 1.0 };
        // A tiny collection misses most chunks altogether, and those that it has seen once stand in for them.
        let count = counted + if marginal { UNSEEN_CHUNKS * (-exact.ln()).max(0.0) * unfilled } else { 0.0 };
        match self.settings.scoring {
            Scoring::Refined => count + TIE_BREAK * support / collection.boards.len() as f64 / f64::from(chunks),
            Scoring::Count => count,
            Scoring::Support => counted * support / collection.fullness(),
        }
    }

    fn tally(&self, asked: &Asked, end: End, mv: Placed) -> Tally {
        let collection = self.clamp.collection(end, mv);
        let (mut chunks, mut marginal, mut support) = (0, 0, 0);
        asked.mine(collection, |index, _, last| {
            chunks += last.len() as u32;
            for last in last {
                marginal += u32::from(last.support == index.threshold);
                support += u64::from(last.support);
            }
        });
        let at_threshold = u64::from(marginal) * u64::from(collection.index().threshold);
        let groups = [(marginal, at_threshold), (chunks - marginal, support - at_threshold)]
            .into_iter()
            .filter(|&(count, _)| count > 0);
        let score = groups.fold(0.0, |score, (count, support)| {
            score + f64::from(count) * self.worth(collection, support as f64 / f64::from(count), chunks)
        });
        // Rounding undoes the division above, so that whole scores stay whole and ties stay ties.
        Tally { end, mv, chunks, score: (score * 1e7).round() / 1e7 }
    }

    fn score(&self, asked: &Asked, legal: &[Move]) -> Vec<Scored> {
        let mut known: Vec<Tally> = Vec::with_capacity(legal.len() + 16);
        let mut tally = |end: End, mv: Placed| {
            known.iter().find(|tally| (tally.end, tally.mv) == (end, mv)).copied().unwrap_or_else(|| {
                known.push(self.tally(asked, end, mv));
                known[known.len() - 1]
            })
        };
        let adjusted = |tally: &Tally| match self.clamp.rareness(tally.mv) {
            Some(rareness) if self.settings.rareness && tally.end == End::To => tally.score / (rareness / 1e6),
            _ => tally.score,
        };
        let ends: &[End] = match self.settings.direction {
            Direction::To | Direction::Best => &[End::To],
            Direction::From => &[End::From],
            Direction::Both => &[End::To, End::From],
        };
        let score_move = |&mv: &Move| {
            let turned = asked.view.mv(mv);
            let place = |end| if end == End::To { Placed::arrival(turned) } else { Placed::departure(turned) };
            let tallies: ArrayVec<Tally, 2> = ends.iter().map(|&end| tally(end, place(end))).collect();
            Scored { mv, score: tallies.iter().map(adjusted).product(), tallies }
        };
        let mut scored: Vec<Scored> = legal.iter().map(score_move).collect();
        match self.settings.direction {
            Direction::Both => {
                let highest =
                    |end: usize| scored.iter().map(|scored| adjusted(&scored.tallies[end])).fold(0.0, f64::max);
                let whole = (highest(0) * highest(1)).max(f64::MIN_POSITIVE);
                scored.iter_mut().for_each(|scored| scored.score = 100.0 * (scored.score / whole));
            }
            Direction::Best => {
                let best = |mv: Move| {
                    let same_piece = scored.iter().filter(|other| other.mv.from() == mv.from());
                    same_piece.max_by(|a, b| a.score.total_cmp(&b.score)).map(|best| Scored {
                        mv,
                        score: best.score,
                        tallies: best.tallies.clone(),
                    })
                };
                return legal.iter().copied().filter_map(best).collect();
            }
            Direction::To | Direction::From => {}
        }
        scored
    }

    /// Scores every legal move. Also returns the step of the cascade that answered, if one did.
    pub(super) fn answer(&self, question: Question<'_>) -> (Asked, Vec<Scored>, Option<usize>) {
        let (view, legal) = (View(question.position.turn()), question.position.legal_moves());
        let pieces = Placed::all_on(&view.board(question.position.board())).take(PackedBoard::MAX_PIECES).collect();
        let mut asked = Asked { view, pieces, library: self.settings.library };
        let mut scored = Vec::new();
        if !self.settings.cascade {
            scored = self.score(&asked, &legal);
            return (asked, scored, None);
        }
        for (stage, &(library, _)) in CASCADE.iter().enumerate() {
            asked.library = library;
            scored = self.score(&asked, &legal);
            if scored.iter().any(|scored| scored.score > 0.0) {
                return (asked, scored, Some(stage));
            }
        }
        (asked, scored, None)
    }

    /// Which step of the cascade answers a position, from 0.
    pub fn cascade_step(&self, question: Question<'_>) -> Option<usize> {
        self.settings.cascade.then(|| self.answer(question).2).flatten()
    }
}

impl Advisor for Scorer<'_> {
    fn rank(&self, question: Question<'_>, ranking: &mut Ranking) -> Result<()> {
        let (_, scored, _) = self.answer(question);
        let spread = scored.iter().map(|scored| scored.score).population_std_dev().max(f64::MIN_POSITIVE);
        let best = scored.iter().map(|scored| scored.score).fold(0.0, f64::max);
        let odds = |scored: &Scored| (SHARPNESS * (scored.score - best) / spread).exp();
        let total: f64 = scored.iter().map(odds).sum();
        ranking.candidates.clear();
        ranking.candidates.extend(scored.iter().map(|scored| Candidate {
            step: scored.mv,
            score: scored.score,
            probability: odds(scored) / total,
            chunks: if scored.score > 0.0 { scored.tallies.iter().map(|tally| tally.chunks).sum() } else { 0 },
        }));
        Ok(())
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Result<Vec<Explanation>> {
        Ok(self.explanations(question, moves))
    }

    fn confidence(&self, question: Question<'_>) -> Option<Confidence> {
        self.cascade_step(question).map(|stage| cascade::confidence(self.clamp, stage))
    }
}
