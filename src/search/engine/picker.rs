//! Move ordering, in stages: the TT move, good captures, and then the killer move and the rest by history.

use arrayvec::ArrayVec;
use shakmaty::{Move, Position, Role};

use super::{
    guidance::Advice,
    history::{Context, History},
    movegen::Generator,
};
use crate::{
    games::PackedMove,
    perception::{is_noisy, see_at_least, value},
};

/// What these count for beside a history score: a pawn's worth of capture, a step of likelihood, and getting out of
/// the way of a cheaper piece.
const PER_PAWN: i32 = 4000;
const PER_LIKELIHOOD: i32 = 800;
const SAFETY: i32 = 14_000;
const KILLER: i32 = 40_000;
/// Captures that lose material come after the quiet moves whose history is no worse than this.
const BAD_CAPTURE: i32 = 16_000;
/// The bit of a waiting move that marks a capture or a promotion.
const NOISY: i32 = 1 << 16;
/// Room for the moves of fifteen queens.
const MAX_MOVES: usize = 448;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    Noisy,
    GoodCaptures,
    Rest,
}

pub(super) struct Picker<'a> {
    generator: Generator<'a>,
    /// The move that was best when this position was last searched.
    tt_move: PackedMove,
    /// The quiet move that last refuted a position at this ply.
    pub killer: PackedMove,
    /// Whether quiet moves are still wanted.
    pub quiets: bool,
    stage: Stage,
    /// Each has a score in its upper half, and a packed move in the lower.
    waiting: ArrayVec<i32, MAX_MOVES>,
    /// How many are captures that lose material. Until the last stage, they are at the front.
    bad_captures: usize,
}

#[inline(always)]
fn scored(mv: Move, score: i32) -> i32 {
    (score >> 4) << 17 | (NOISY * i32::from(is_noisy(mv))) | i32::from(PackedMove::of(mv).0)
}

#[inline(always)]
fn advised(advice: Option<&Advice>, mv: Move) -> i32 {
    advice.map_or(0, |advice| PER_LIKELIHOOD * advice.likelihood(mv))
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub fn new(generator: Generator<'a>, tt_move: PackedMove) -> Self {
        let waiting = ArrayVec::new();
        Self {
            generator,
            tt_move,
            killer: PackedMove::NONE,
            quiets: true,
            stage: Stage::TtMove,
            waiting,
            bad_captures: 0,
        }
    }

    /// Starts again.
    pub fn rewind(&mut self) {
        self.waiting.clear();
        (self.stage, self.bad_captures, self.quiets) = (Stage::TtMove, 0, true);
    }

    /// The TT move, and then each capture or promotion that wins at least so many pawns.
    #[inline(always)]
    pub fn next_obvious(&mut self, history: &History, pawns: i32) -> Option<Move> {
        let (board, mover) = (self.generator.position.board(), self.generator.position.turn());
        if self.stage == Stage::TtMove {
            self.stage = Stage::Noisy;
            if self.tt_move != PackedMove::NONE
                && let Some(mv) = self.generator.checked(self.tt_move).filter(|&mv| self.generator.is_legal(mv))
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::Noisy {
            self.stage = Stage::GoodCaptures;
            self.generator.visit(
                true,
                #[inline(always)]
                |mv| {
                    let gain = mv.capture().map_or(0, value) + mv.promotion().map_or(0, value);
                    self.waiting.push(scored(mv, history.capture_score(mover, mv) + PER_PAWN * gain));
                },
            );
        }
        while self.stage == Stage::GoodCaptures {
            let mv = self.best_from(self.bad_captures)?;
            if mv.promotion().is_none_or(|role| role == Role::Queen) && see_at_least(board, mover, mv, pawns) {
                self.waiting.swap_remove(self.bad_captures);
                if self.is_new(mv) {
                    return Some(mv);
                }
            } else {
                self.bad_captures += 1;
            }
        }
        None
    }

    /// Each other move, once there is no obvious one.
    #[inline(always)]
    pub fn next_other(&mut self, history: &History, context: &Context, advice: Option<&Advice>) -> Option<Move> {
        if self.stage != Stage::Rest {
            self.stage = Stage::Rest;

            for (place, waiting) in self.waiting.iter_mut().enumerate() {
                // An advisor may know a sacrifice when it sees one.
                let mv = self.generator.unpack(PackedMove(*waiting as u16));
                *waiting = scored(mv, advised(advice, mv) - BAD_CAPTURE - 8 * place as i32);
            }
            if self.quiets {
                let for_killer = if advice.is_some() { KILLER / 4 } else { KILLER };
                self.generator.visit(
                    false,
                    #[inline(always)]
                    |mv| {
                        let packed = PackedMove::of(mv);
                        let safety = SAFETY * context.threats.safety(mv.role(), packed.from(), packed.to());
                        let score = history.quiet_score(context, mv)
                            + safety
                            + advised(advice, mv)
                            + for_killer * i32::from(packed == self.killer);
                        self.waiting.push(scored(mv, score));
                    },
                );
            }
        }
        if !self.quiets && self.bad_captures < self.waiting.len() {
            let mut kept = 0;
            for place in 0..self.waiting.len() {
                self.waiting[kept] = self.waiting[place];
                kept += usize::from(self.waiting[place] & NOISY != 0);
            }
            self.waiting.truncate(kept);
        }
        loop {
            let mv = self.best_from(0)?;
            self.waiting.swap_remove(0);
            self.bad_captures -= usize::from(is_noisy(mv));
            if self.is_new(mv) {
                return Some(mv);
            }
        }
    }

    #[inline(always)]
    fn is_new(&self, mv: Move) -> bool {
        PackedMove::of(mv) != self.tt_move && self.generator.is_legal(mv)
    }

    /// Brings the best of the moves from a place on to that place.
    #[inline(always)]
    fn best_from(&mut self, first: usize) -> Option<Move> {
        let rest = &mut self.waiting[first..];
        let best = rest.iter().copied().max()?;
        let displaced = rest[0];
        rest.iter_mut().for_each(|waiting| *waiting = if *waiting == best { displaced } else { *waiting });
        rest[0] = best;
        Some(self.generator.unpack(PackedMove(best as u16)))
    }
}
