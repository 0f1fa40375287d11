//! Knowledge in search: what an [`Advisor`] is asked, and what is made of its answers.

use shakmaty::{Chess, Move};

use crate::{
    Result,
    advisor::{Advisor, Candidate, Question, Ranking},
    games::Ply,
};

/// Positions with more legal moves than this get no advice.
const MOST_MOVES: usize = 119;
const REMEMBERED: usize = 1 << 15;
/// A likelihood is a natural logarithm in this many parts.
const STEPS: f64 = 12.0;
const NOT_PROPOSED: i8 = i8::MIN;

/// How an advisor's knowledge is used. The default is what wins matches at equal time with intuition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guidance {
    /// Try its likelier moves first.
    pub order: bool,
    /// Search its unlikely moves less deeply.
    pub reduce: bool,
    /// For ordering and reductions, it is asked only where this many plies are left, or two fewer in the main line.
    pub depth: u32,
    /// Caulfield's bonus: a position is worth a third of a pawn more to the side that reached it by a suggested move.
    pub bonus: bool,
    /// TAL's narrow search: only this many of its moves are searched in each position.
    pub width: Option<usize>,
    /// Caulfield's ChunkQuery: its first move that has at least this many chunks is played without a search.
    pub query: Option<u32>,
    /// The least probability that such a move must have.
    pub query_probability: f64,
}

impl Guidance {
    /// The advisor is never asked.
    pub const NONE: Self =
        Self { order: false, reduce: false, depth: 6, bonus: false, width: None, query: None, query_probability: 0.0 };

    /// The default.
    pub const USUAL: Self = Self { order: true, reduce: true, ..Self::NONE };

    /// Whether the advisor orders or reduces where `depth` plies are left.
    #[inline(always)]
    pub(super) fn steers_at(&self, depth: i32, is_pv: bool) -> bool {
        (self.order || self.reduce) && depth + 2 * i32::from(is_pv) >= self.depth as i32
    }

    #[inline(always)]
    pub(super) fn judges_every_move(&self) -> bool {
        self.bonus || self.width.is_some()
    }

    pub(super) fn needs_advisor(&self) -> bool {
        self.order || self.reduce || self.judges_every_move() || self.query.is_some()
    }

    /// The move that ChunkQuery plays, if it finds one among those `allowed`.
    pub(super) fn queried(
        &self,
        advisor: &dyn Advisor,
        question: Question<'_>,
        allowed: &[Move],
    ) -> Result<Option<Move>> {
        let Some(least) = self.query.map(|least| least.max(1)) else { return Ok(None) };
        let qualifies = |found: &Candidate| {
            found.chunks >= least && found.probability >= self.query_probability && allowed.contains(&found.step)
        };
        Ok(advisor.ranked(question)?.into_iter().find(qualifies).map(|found| found.step))
    }
}

impl Default for Guidance {
    fn default() -> Self {
        Self::USUAL
    }
}

/// An advisor's view of a position's moves, in the order that they are generated.
#[derive(Clone, Copy)]
pub(super) struct Advice {
    key: u64,
    /// How much likelier each move is than one picked at random.
    likelihoods: [i8; MOST_MOVES],
}

impl Advice {
    #[inline(always)]
    pub fn likelihood(&self, index: usize) -> i32 {
        self.likelihoods[index].into()
    }

    /// Whether chunks propose a move, and make it likelier than one picked at random.
    pub fn suggests(&self, index: usize) -> bool {
        self.likelihoods[index] > 0
    }

    /// Whether a narrow search may pass over a move. If no move is proposed, it passes over none.
    pub fn is_outside(&self, index: usize, width: usize) -> bool {
        let own = (self.likelihoods[index], usize::MAX - index);
        let proposed = self.likelihoods.iter().enumerate().filter(|&(_, &other)| other != NOT_PROPOSED);
        let ahead = proposed.filter(|&(place, &other)| (other, usize::MAX - place) > own).count();
        ahead >= if own.0 == NOT_PROPOSED { 1 } else { width }
    }
}

/// The advice that one thread has had. Deepening visits the same positions again and again.
#[derive(Default)]
pub(super) struct AdviceCache {
    pages: Vec<Advice>,
    ranking: Ranking,
}

impl AdviceCache {
    pub fn clear(&mut self) {
        self.pages.clear();
    }

    pub fn recall(&self, key: u64) -> Option<Advice> {
        self.pages.get(key as usize % REMEMBERED).filter(|advice| advice.key == key).copied()
    }

    pub fn ask(
        &mut self,
        advisor: &dyn Advisor,
        position: &Chess,
        recent: &[Ply],
        key: u64,
        moves: &[Move],
    ) -> Result<Option<Advice>> {
        if !(2..=MOST_MOVES).contains(&moves.len()) {
            return Ok(None);
        }
        // The engine wants the moves of the strongest players that the advisor knows.
        advisor.rank(Question { position, recent, rating: Some(2800) }, &mut self.ranking)?;
        let mut advice = Advice { key: 0, likelihoods: [NOT_PROPOSED; _] };
        self.pages.resize(REMEMBERED, advice);
        for (place, candidate) in
            self.ranking.candidates.iter().enumerate().filter(|(_, candidate)| candidate.chunks > 0)
        {
            let in_place = moves.get(place).is_some_and(|&mv| mv == candidate.step).then_some(place);
            let Some(index) = in_place.or_else(|| moves.iter().position(|&mv| mv == candidate.step)) else {
                return Ok(None);
            };
            let likelihood = STEPS * f64::from(((candidate.probability * moves.len() as f64) as f32).ln());
            advice.likelihoods[index] = likelihood.round().max(-127.0) as i8;
        }
        advice.key = key;
        self.pages[key as usize % REMEMBERED] = advice;
        Ok(Some(advice))
    }
}
