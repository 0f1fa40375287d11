//! Scoring moves by the chunks that a position shares with their collections (chapters 7 and 8).

use std::cell::RefCell;

use arrayvec::ArrayVec;
use shakmaty::{Move, Position};
use statrs::statistics::Statistics;

use super::{
    CASCADE, Clamp, Collection, End, Library, PackedBoard, cascade,
    collection::Index,
    mining::{Extension, Miner},
};
use crate::{
    Error, Result,
    advisor::{Advisor, Candidate, Confidence, Explanation, MAX_REASONS, Question, Reason},
    perception::{Chunk, Placed, ROLE_NAMES, View},
};

/// In a small collection chance alone lifts many rare chunks to the threshold, so the bar is raised by up to this part
/// of a board.
const SMALL_SAMPLE_MARGIN: f64 = 0.6;
/// A move that scores one standard deviation more than another is e to this power times as likely.
const SHARPNESS: f64 = 0.35;

/// What a matching chunk adds to a score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Scoring {
    /// One, as the thesis's text says.
    #[default]
    Count,
    /// The number of boards that it is on, as the thesis's tables show.
    Support,
}

/// Which collections score a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Direction {
    /// Its arrival's.
    #[default]
    To,
    /// Its departure's, so all moves of one piece score alike.
    From,
    /// The product of the two, each as a share of the position's highest (section 8.2).
    Both,
    /// The best arrival that its piece has, so all moves of one piece score alike (section 8.1).
    Best,
}

/// How moves are scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Which chunks count.
    pub library: Library,
    /// What each adds.
    pub scoring: Scoring,
    /// Which collections are asked.
    pub direction: Direction,
    /// Whether an arrival's score is divided by its rareness, in millions of positions (section 7.3).
    pub rareness: bool,
    /// Whether the first library of the cascade that has an answer takes the place of `library`.
    pub cascade: bool,
}

impl Settings {
    /// The settings of the thesis's main results.
    pub const THESIS: Self = Self {
        library: Library::window(8, 4),
        scoring: Scoring::Support,
        direction: Direction::To,
        rareness: true,
        cascade: false,
    };
}

/// CLAMP as an [`Advisor`].
#[derive(Clone, Copy)]
pub struct Prompter<'a> {
    clamp: &'a Clamp,
    settings: Settings,
}

impl Clamp {
    /// An advisor that scores moves in this way.
    ///
    /// # Errors
    ///
    /// If the library is out of range, or the settings need what `.MAP` files did not bring.
    pub fn advisor(&self, settings: Settings) -> Result<Prompter<'_>> {
        settings.library.checked()?;
        if settings.rareness && self.details.positions == 0 {
            return Err(Error::invalid("these collections came from .MAP files, which do not say how rare a move is"));
        }
        let departures = matches!(settings.direction, Direction::From | Direction::Both);
        if departures && self.details.positions == 0 && End::From.moves().all(|step| self.boards(End::From, step) == 0)
        {
            return Err(Error::invalid(
                "these collections came from .MAP files, with no move-from collections among them",
            ));
        }
        Ok(Prompter { clamp: self, settings })
    }
}

/// One collection's verdict on a position.
#[derive(Clone, Copy)]
struct Tally {
    end: End,
    step: Placed,
    chunks: u32,
    score: f64,
}

/// A move's score, and the one or two tallies that it comes from.
struct Scored {
    step: Move,
    score: f64,
    tallies: ArrayVec<Tally, 2>,
}

/// A position in White's view, and the library that answers it.
struct Asked {
    view: View,
    pieces: ArrayVec<Placed, { PackedBoard::MAX_PIECES }>,
    library: Library,
}

impl Asked {
    /// Visits the chunks of the position that are in a collection's library.
    fn mine(&self, collection: &Collection, mut visit: impl FnMut(&Index, &[u16], &[Extension])) {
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

impl Prompter<'_> {
    /// What one chunk adds to a collection's score, scaled to a full collection.
    fn worth(&self, collection: &Collection, support: u32) -> f64 {
        let (exact, marginal) = (collection.exact_threshold(), support == collection.index().threshold);
        let bar = exact + SMALL_SAMPLE_MARGIN * (1.0 - collection.fullness());
        let counted = if marginal { (f64::from(support) + 1.0 - bar).min(1.0) } else { 1.0 };
        match self.settings.scoring {
            Scoring::Support => counted * f64::from(support) / collection.fullness(),
            // A tiny collection misses most chunks altogether, and those that it has seen once stand in for them.
            Scoring::Count if marginal => counted + (-exact.ln()).max(0.0) * (1.0 - collection.fullness()),
            Scoring::Count => counted,
        }
    }

    fn tally(&self, asked: &Asked, end: End, step: Placed) -> Tally {
        let collection = self.clamp.collection(end, step);
        let (mut chunks, mut marginal, mut support) = (0, 0, 0);
        asked.mine(collection, |index, _, last| {
            chunks += last.len() as u32;
            for last in last {
                marginal += u32::from(last.support == index.threshold);
                support += u64::from(last.support);
            }
        });
        let threshold = collection.index().threshold;
        let clear = match self.settings.scoring {
            Scoring::Count => f64::from(chunks - marginal),
            Scoring::Support => (support - u64::from(marginal) * u64::from(threshold)) as f64 / collection.fullness(),
        };
        let score = if chunks == 0 { 0.0 } else { clear + f64::from(marginal) * self.worth(collection, threshold) };
        Tally { end, step, chunks, score }
    }

    fn score(&self, asked: &Asked, legal: &[Move]) -> Vec<Scored> {
        let mut known: Vec<Tally> = Vec::with_capacity(legal.len() + 16);
        let mut tally = |end: End, step: Placed| {
            known.iter().find(|tally| (tally.end, tally.step) == (end, step)).copied().unwrap_or_else(|| {
                known.push(self.tally(asked, end, step));
                known[known.len() - 1]
            })
        };
        let adjusted = |tally: &Tally| match self.clamp.rareness(tally.step) {
            Some(rareness) if self.settings.rareness && tally.end == End::To => tally.score / (rareness / 1e6),
            _ => tally.score,
        };
        let ends: &[End] = match self.settings.direction {
            Direction::To | Direction::Best => &[End::To],
            Direction::From => &[End::From],
            Direction::Both => &[End::To, End::From],
        };
        let score_move = |&step: &Move| {
            let turned = asked.view.step(step);
            let place = |end| if end == End::To { Placed::arrival(turned) } else { Placed::departure(turned) };
            let tallies: ArrayVec<Tally, 2> = ends.iter().map(|&end| tally(end, place(end))).collect();
            Scored { step, score: tallies.iter().map(adjusted).product(), tallies }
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
                let best = |step: Move| {
                    let same_piece = scored.iter().filter(|other| other.step.from() == step.from());
                    same_piece.max_by(|a, b| a.score.total_cmp(&b.score)).map(|best| Scored {
                        step,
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
    fn answer(&self, question: Question<'_>) -> (Asked, Vec<Scored>, Option<usize>) {
        let (view, legal) = (View(question.position.turn()), question.position.legal_moves());
        let pieces = Placed::all_on(&view.board(question.position.board())).take(PackedBoard::MAX_PIECES).collect();
        let mut asked = Asked { view, pieces, library: self.settings.library };
        let mut scored = Vec::new();
        if !self.settings.cascade {
            scored = self.score(&asked, &legal);
            return (asked, scored, None);
        }
        for (step, &(library, _)) in CASCADE.iter().enumerate() {
            asked.library = library;
            scored = self.score(&asked, &legal);
            if scored.iter().any(|scored| scored.score > 0.0) {
                return (asked, scored, Some(step));
            }
        }
        (asked, scored, None)
    }

    /// Which step of the cascade answers a position, from 0.
    pub fn cascade_step(&self, question: Question<'_>) -> Option<usize> {
        self.settings.cascade.then(|| self.answer(question).2).flatten()
    }

    /// A tally's most telling chunks: those most frequent before this move, compared with before the other moves.
    fn reasons(&self, asked: &Asked, tally: Tally, share_of_score: f64, usual: &[f64]) -> Vec<Reason> {
        let collection = self.clamp.collection(tally.end, tally.step);
        let boards = collection.boards.len();
        let mut best: Vec<(f64, u32, Chunk)> = Vec::new();
        asked.mine(collection, |index, first, last| {
            let usual = |slot: u16| usual[index.pieces[usize::from(slot)].index()];
            let expected: f64 = first.iter().map(|&slot| usual(slot)).product();
            for last in last {
                let share = f64::from(last.support) / boards as f64;
                let telling = share * (share / (expected * usual(last.slot))).ln();
                let place = best.partition_point(|other| other.0 >= telling);
                if place < MAX_REASONS {
                    best.insert(place, (telling, last.support, index.chunk(first, last.slot)));
                    best.truncate(MAX_REASONS);
                }
            }
        });
        let (role, square) = (tally.step.piece().role, asked.view.square(tally.step.square()));
        let verb = if tally.end == End::To { "went to" } else { "left" };
        let reason = |(_, support, chunk): (f64, u32, Chunk)| {
            let chunk: Chunk = chunk.pieces().iter().map(|&placed| asked.view.placed(placed)).collect();
            let text = format!(
                "{chunk} was on {support} of {boards} boards before a {} {verb} {square}",
                ROLE_NAMES[role as usize - 1]
            );
            Reason {
                squares: chunk.squares(),
                text,
                weight: share_of_score * self.worth(collection, support) / tally.score,
            }
        };
        best.into_iter().map(reason).collect()
    }

    /// How often each piece of the position is on the boards of its moves' collections, by [`Placed::index`].
    fn usual_shares(&self, asked: &Asked, scored: &[Scored]) -> Vec<f64> {
        let (mut shares, mut boards) = (vec![0.0; Placed::COUNT], 0.0);
        for tally in scored.iter().flat_map(|scored| &scored.tallies) {
            let collection = self.clamp.collection(tally.end, tally.step);
            boards += collection.boards.len() as f64;
            for &piece in &asked.pieces {
                let index = collection.index();
                shares[piece.index()] +=
                    index.slot(piece).map_or(0.0, |slot| f64::from(index.supports[usize::from(slot)]));
            }
        }
        shares.iter().map(|share| share / boards).collect()
    }
}

impl Advisor for Prompter<'_> {
    fn rank(&self, question: Question<'_>, candidates: &mut Vec<Candidate>) {
        let (_, scored, _) = self.answer(question);
        let spread = scored.iter().map(|scored| scored.score).population_std_dev().max(f64::MIN_POSITIVE);
        let best = scored.iter().map(|scored| scored.score).fold(0.0, f64::max);
        let odds = |scored: &Scored| (SHARPNESS * (scored.score - best) / spread).exp();
        let total: f64 = scored.iter().map(odds).sum();
        candidates.clear();
        candidates.extend(scored.iter().map(|scored| Candidate {
            step: scored.step,
            score: scored.score,
            probability: odds(scored) / total,
            chunks: if scored.score > 0.0 { scored.tallies.iter().map(|tally| tally.chunks).sum() } else { 0 },
        }));
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Vec<Explanation> {
        let (asked, scored, _) = self.answer(question);
        let usual = self.usual_shares(&asked, &scored);
        let explain = |&step: &Move| {
            let Some(scored) = scored.iter().find(|scored| scored.step == step && scored.score > 0.0) else {
                return Explanation::default();
            };
            // A product of two tallies is shared equally between them, and so are the places for reasons.
            let (share, places) =
                (scored.score / scored.tallies.len() as f64, MAX_REASONS.div_ceil(scored.tallies.len()));
            let reasons = scored
                .tallies
                .iter()
                .flat_map(|&tally| self.reasons(&asked, tally, share, &usual).into_iter().take(places));
            Explanation::of(scored.score, reasons.collect())
        };
        moves.iter().map(explain).collect()
    }

    fn confidence(&self, question: Question<'_>) -> Option<Confidence> {
        self.cascade_step(question).map(|step| cascade::confidence(self.clamp, step))
    }
}
