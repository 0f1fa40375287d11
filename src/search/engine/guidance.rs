//! Knowledge in search: what an [`Advisor`] is asked, and what is made of its answers.

use shakmaty::{Chess, Move, Position};

use crate::{
    Result,
    advisor::{Advisor, Candidate, Question, Ranking},
    games::{PackedMove, Ply},
};

/// Positions with more legal moves than this get no advice.
const MOST_MOVES: usize = 119;
const REMEMBERED: usize = 1 << 12;
/// A likelihood is a natural logarithm in this many parts.
const STEPS: f64 = 12.0;
const NOT_PROPOSED: i8 = i8::MIN;

/// How an advisor's knowledge is used. The default uses none, which wins matches at equal time.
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
        Self { order: false, reduce: false, depth: 8, bonus: false, width: None, query: None, query_probability: 0.0 };

    /// It orders and reduces, far from the leaves.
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
        Self::NONE
    }
}

/// An advisor's view of a position's moves.
#[derive(Clone, Copy)]
pub(super) struct Advice {
    key: u64,
    moves: [PackedMove; MOST_MOVES],
    /// How much likelier each move is than one picked at random.
    likelihoods: [i8; MOST_MOVES],
}

impl Advice {
    #[inline(always)]
    fn place(&self, mv: Move) -> Option<usize> {
        self.moves.iter().position(|&known| known == PackedMove::of(mv))
    }

    #[inline]
    pub fn likelihood(&self, mv: Move) -> i32 {
        self.place(mv).map_or(NOT_PROPOSED, |place| self.likelihoods[place]).into()
    }

    /// Whether chunks propose a move, and make it likelier than one picked at random.
    pub fn suggests(&self, mv: Move) -> bool {
        self.likelihood(mv) > 0
    }

    /// Whether a narrow search may pass over a move. If no move is proposed, it passes over none.
    pub fn is_outside(&self, mv: Move, width: usize) -> bool {
        let Some(own) = self.place(mv) else { return self.likelihoods[0] != NOT_PROPOSED };
        let rank = |place: usize| (self.likelihoods[place], usize::MAX - place);
        (0..MOST_MOVES).filter(|&place| rank(place) > rank(own)).count() >= width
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

    pub fn ask(&mut self, advisor: &dyn Advisor, position: &Chess, recent: &[Ply], key: u64) -> Result<Option<Advice>> {
        let legal = position.legal_moves().len();
        if !(2..=MOST_MOVES).contains(&legal) {
            return Ok(None);
        }
        // The engine wants the moves of the strongest players that the advisor knows.
        advisor.rank(Question::new(position).after(recent).rated(2800), &mut self.ranking)?;
        let mut advice = Advice { key: 0, moves: [PackedMove::NONE; _], likelihoods: [NOT_PROPOSED; _] };
        self.pages.resize(REMEMBERED, advice);
        let proposed = self.ranking.candidates.iter().filter(|candidate| candidate.chunks > 0);
        for (place, candidate) in proposed.take(MOST_MOVES).enumerate() {
            let likelihood = STEPS * f64::from(((candidate.probability * legal as f64) as f32).ln());
            (advice.moves[place], advice.likelihoods[place]) =
                (PackedMove::of(candidate.step), likelihood.round().max(-127.0) as i8);
        }
        advice.key = key;
        self.pages[key as usize % REMEMBERED] = advice;
        Ok(Some(advice))
    }
}
