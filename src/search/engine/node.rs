//! The search of one position.

use std::sync::{LazyLock, atomic::Ordering::Relaxed};

use arrayvec::ArrayVec;
use shakmaty::{Chess, Move, Position};

use super::{
    history::is_noisy,
    picker::Picker,
    table::{Bound, Code, Entry},
    worker::Worker,
};
use crate::{
    perception::wins_at_least,
    search::value::{DECISIVE, INFINITE, MATE, MAX_PLY},
};

/// Reductions are worked out in this many parts of a ply.
const PLY: i32 = 1024;

/// By depth and by how many moves have been tried.
static REDUCTIONS: LazyLock<[[i32; 64]; 64]> = LazyLock::new(|| {
    let log = |number: usize| (number.max(1) as f64).ln();
    std::array::from_fn(|depth| {
        std::array::from_fn(|tried| (f64::from(PLY) * (0.8 + log(depth) * log(tried) / 2.4)) as i32)
    })
});

/// What is asked about a position.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
    pub ply: usize,
    /// Whether some move is expected to reach `beta`.
    pub cuts: bool,
    /// A move to leave out, to see whether it is the only good one.
    pub without: Code,
}

impl Node {
    /// Whether its exact value is wanted, and not only which side of `beta` it is on.
    #[inline(always)]
    pub fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    #[inline(always)]
    pub fn child(self, depth: i32, beta: i32, cuts: bool) -> Self {
        Self { depth, alpha: -beta, beta: -self.alpha, ply: self.ply + 1, cuts, without: Code::NONE }
    }
}

/// What is known of a position before its moves are tried.
#[derive(Clone, Copy)]
struct Outline {
    known: Option<Entry>,
    in_check: bool,
    standing: i32,
    /// Whether the mover stands better than at their last turn.
    improving: bool,
}

/// A move that is about to be tried.
#[derive(Clone, Copy)]
struct Attempt {
    step: Move,
    /// How many moves came before it.
    place: usize,
    merit: i32,
    /// In parts of a ply.
    reduction: i32,
}

impl Worker<'_> {
    pub fn search(&mut self, position: &Chess, mut node: Node) -> i32 {
        let (ply, in_check) = (node.ply, position.is_check());
        if node.depth <= 0 && !in_check || ply >= MAX_PLY {
            return self.quiesce(position, node);
        }
        node.depth = node.depth.clamp(1, MAX_PLY as i32);
        self.frames[ply].line.clear();
        if ply > 0 {
            if self.stopped || self.is_drawn(position, ply) {
                return 0;
            }
            // No mate from here can beat a shorter one that has been found.
            if ply as i32 - MATE >= node.beta || MATE - ply as i32 - 1 <= node.alpha {
                return if node.alpha > 0 { node.alpha } else { node.beta };
            }
        }
        let is_whole = node.without == Code::NONE;
        let known = self.shared.table.get(self.key(), ply).filter(|_| is_whole);
        if let Some(known) = known
            && !node.is_principal()
            && known.depth >= node.depth
            && known.settles(node.beta)
            && position.halfmoves() < 90
        {
            return known.value;
        }
        if let Some(value) = self.shared.tablebases.probe(position, ply).filter(|_| ply > 0) {
            self.shared.counters.tablebase_hits.fetch_add(1, Relaxed);
            return value;
        }
        let standing = match (in_check, is_whole) {
            (true, _) => -INFINITE,
            (_, true) => self.evaluate(position, ply),
            (_, false) => self.frames[ply].standing,
        };
        self.frames[ply].standing = standing;
        self.frames[ply + 1].killer = Code::NONE;
        let outline =
            Outline { known, in_check, standing, improving: ply >= 2 && standing > self.frames[ply - 2].standing };
        if !self.shared.is_selective {
            return self.try_moves(position, node, outline);
        }
        if !node.is_principal()
            && !in_check
            && is_whole
            && let Some(value) = self.foregone(position, node, outline)
        {
            return value;
        }
        // A position that no earlier depth found a move in is probably not important.
        let is_new = is_whole && known.is_none_or(|known| known.step == Code::NONE);
        node.depth -= i32::from(is_new && ply > 0 && node.depth >= 4 && (node.cuts || node.is_principal()));
        self.try_moves(position, node, outline)
    }

    /// The value of a position that is so far above or below `beta` that its moves need not be tried.
    #[inline(always)]
    fn foregone(&mut self, position: &Chess, node: Node, outline: Outline) -> Option<i32> {
        let Node { depth, beta, ply, .. } = node;
        let better_guess =
            outline.known.filter(|known| known.settles(outline.standing) && known.value.abs() < DECISIVE);
        let guess = better_guess.map_or(outline.standing, |known| known.value);
        let board = position.board();
        // With king and pawns alone, having to move is often the loss, or the stalemate.
        let has_pieces = position.us().intersects(!board.pawns() & !board.kings());
        if beta.abs() >= DECISIVE || !position.us().more_than_one() {
            return None;
        }
        if depth <= 8 && guess - super::tune(9, 55) * (depth - i32::from(outline.improving)) >= beta {
            return Some((guess + beta) / 2);
        }
        if depth <= 3 && guess + 220 * depth < beta && beta < 2000 {
            return Some(self.quiesce(position, node)).filter(|&value| value < beta);
        }
        if depth >= 3 && guess >= beta && has_pieces && self.frames[ply].arrival.is_some() {
            let reduction = 4 + depth / 3 + ((guess - beta) / 150).min(3);
            let passed = self.enter(position, None, ply, false);
            let value = -self.search(&passed, node.child(depth - reduction, beta, !node.cuts));
            self.leave();
            return (value >= beta).then_some(if value >= DECISIVE { beta } else { value });
        }
        None
    }

    #[inline(always)]
    fn try_moves(&mut self, position: &Chess, mut node: Node, outline: Outline) -> i32 {
        let (Node { depth, beta, ply, .. }, mover, guidance) = (node, position.turn(), self.shared.guidance);
        let (is_principal, moves) = (node.is_principal(), position.legal_moves());
        if moves.is_empty() {
            return if outline.in_check { ply as i32 - MATE } else { 0 };
        }
        let hint = if ply == 0 { self.root.hint } else { outline.known.map_or(Code::NONE, |known| known.step) };
        let mut advice = guidance.judges_every_move().then(|| self.advice(position, &moves)).flatten();
        let steers = guidance.steers_at(depth + super::tune(13, 2) * i32::from(is_principal));
        let mut picker = Picker::new(position, &moves, hint);
        (picker.killer, picker.lead) = (self.frames[ply].killer, self.lead(ply));
        let (mut best, mut best_move, mut failed, mut place) = (-INFINITE, None, ArrayVec::<Move, 32>::new(), 0);
        let is_given = ply == 0 && !self.shared.limits.moves.is_empty();
        let width = guidance.width.filter(|_| advice.is_some() && !is_given);
        let (mut widened, selects) = (false, ply > 0 && self.shared.is_selective);
        loop {
            let next = picker.next_obvious(&self.memory.history).or_else(|| {
                // Where an obvious move refutes the position, the advisor is never asked.
                if steers && advice.is_none() {
                    advice = self.advice(position, &moves);
                }
                picker.next_other(&self.memory.history, advice.as_ref().filter(|_| steers && guidance.order))
            });
            let Some(index) = next else {
                // A narrow search that finds only mates, or no move at all, looks at the other moves too.
                if width.is_none() || widened || best > -DECISIVE {
                    break;
                }
                (picker, widened) = (Picker::new(position, &moves, Code::NONE), true);
                continue;
            };
            let step = moves[index];
            if Code::from(step) == node.without
                || ply == 0 && !self.root.moves.contains(&step)
                || advice.as_ref().zip(width).is_some_and(|(advice, width)| advice.is_outside(index, width) != widened)
            {
                continue;
            }
            let merit = self.memory.history.merit(mover, step, picker.lead);
            let mut reduction = REDUCTIONS[depth.min(63) as usize][(place + 1).min(63)];
            reduction -= if is_noisy(step) { PLY + merit / 8 } else { merit / 10 };
            reduction -= advice
                .as_ref()
                .filter(|_| steers && guidance.reduce)
                .map_or(0, |advice| super::tune(1, 24) * (advice.likelihood(index) + super::tune(2, 0)).max(-72));
            let attempt = Attempt { step, place, merit, reduction };
            place += 1;
            if selects && best > -DECISIVE && is_futile(position, node, outline, attempt, &mut picker.quiets) {
                continue;
            }
            let extension = match outline.known.filter(|_| Code::from(step) == hint && selects) {
                None => 0,
                Some(known) => match self.singularity(position, node, known) {
                    Ok(extension) => extension,
                    Err(value) => return value,
                },
            };
            let nodes = self.nodes;
            let after = self.enter(
                position,
                Some(step),
                ply,
                guidance.bonus && advice.as_ref().is_some_and(|advice| advice.suggests(index)),
            );
            let value =
                self.try_move(&after, Node { depth: depth + extension, ..node }, is_principal, outline, attempt);
            self.leave();
            if self.stopped {
                return 0;
            }
            if ply == 0 && attempt.place == 0 {
                self.root.first_nodes += self.nodes - nodes;
            }
            best = best.max(value);
            if value > node.alpha {
                best_move = Some(step);
                if is_principal {
                    self.extend_line(ply, step);
                }
                if ply == 0 {
                    self.root.best = Some((value, self.frames[0].line.to_vec()));
                }
                if value >= beta {
                    self.memory.history.learn(
                        mover,
                        step,
                        &failed,
                        picker.lead,
                        depth + i32::from(outline.standing <= node.alpha),
                    );
                    self.frames[ply].killer = if is_noisy(step) { picker.killer } else { step.into() };
                    break;
                }
                node.alpha = value;
            } else {
                let _ = failed.try_push(step);
            }
        }
        if node.without != Code::NONE {
            return if place == 0 { node.alpha } else { best };
        }
        self.remember(position, node, outline, best, best_move);
        best
    }

    /// Searches a move as cheaply as will show that it is no better than `alpha`, and properly if it is.
    #[inline(always)]
    fn try_move(&mut self, after: &Chess, node: Node, is_principal: bool, outline: Outline, attempt: Attempt) -> i32 {
        let (depth, scout) = (node.depth - 1, node.alpha + 1);
        if attempt.place == 0 {
            return -self.search(after, node.child(depth, node.beta, !is_principal && !node.cuts));
        }
        let mut reduced = depth;
        if self.shared.is_selective && depth >= 2 && attempt.place > usize::from(node.ply == 0) {
            let more = i32::from(!is_principal) + i32::from(node.cuts) + i32::from(!outline.improving);
            let less = super::tune(12, 1)
                + i32::from(after.is_check())
                + i32::from(attempt.merit > 0 && is_noisy(attempt.step));
            reduced = (depth - (attempt.reduction + PLY * (more - less)) / PLY).clamp(1, depth);
        }
        let mut value = -self.search(after, node.child(reduced, scout, reduced < depth || !node.cuts));
        if value > node.alpha && reduced < depth {
            value = -self.search(after, node.child(depth, scout, !node.cuts));
        }
        if value > node.alpha && is_principal {
            // The window is kept open even when alpha has come within 1 of beta, so that the line is recorded.
            value = -self.search(after, node.child(depth, node.beta.max(scout + 1), false));
        }
        value
    }

    /// How much deeper to search the stored move, by how far the others fall short of it. If another also reaches
    /// `beta`, the error is the position's value.
    fn singularity(&mut self, position: &Chess, node: Node, known: Entry) -> Result<i32, i32> {
        let is_reliable = known.depth >= node.depth - 3 && known.bound != Bound::AtMost && known.value.abs() < DECISIVE;
        if node.depth < 7 || !is_reliable || node.ply as i32 >= 2 * self.root.depth {
            return Ok(0);
        }
        let bar = known.value - node.depth;
        let others = Node { depth: (node.depth - 1) / 2, alpha: bar - 1, beta: bar, without: known.step, ..node };
        match self.search(position, others) {
            value if value < bar => Ok(1 + i32::from(!node.is_principal() && value < bar - 20)),
            _ if bar >= node.beta => Err(bar),
            _ => Ok(-i32::from(known.value >= node.beta || node.cuts)),
        }
    }

    #[inline(always)]
    fn remember(&mut self, position: &Chess, node: Node, outline: Outline, value: i32, step: Option<Move>) {
        let bound = match step {
            None => Bound::AtMost,
            Some(_) if value >= node.beta => Bound::AtLeast,
            Some(_) => Bound::Exact,
        };
        let entry = Entry { step: step.map_or(Code::NONE, Code::from), value, depth: node.depth, bound };
        // The root may have been searched with only some of its moves.
        if node.ply > 0 {
            self.shared.table.put(self.key(), node.ply, entry);
        }
        if !outline.in_check && !step.is_some_and(is_noisy) && entry.settles(outline.standing) && value.abs() < 2000 {
            self.memory.history.correct(position, value - outline.standing, node.depth);
        }
    }
}

/// Whether a late move near the leaves can be passed over. Clears `quiets` if all quiet moves after it can too.
#[inline(always)]
fn is_futile(position: &Chess, node: Node, outline: Outline, attempt: Attempt, quiets: &mut bool) -> bool {
    let (Attempt { step, place, merit, reduction }, depth) = (attempt, node.depth);
    let loses = |pawns: i32| !wins_at_least(position.board(), position.turn(), step, -pawns);
    if is_noisy(step) {
        return depth <= 8 && loses(depth);
    }
    let reduced = (depth - reduction / PLY).clamp(0, depth);
    let is_late = place as i32 >= (4 + depth * depth) / (2 - i32::from(outline.improving));
    if is_late
        || !outline.in_check
            && reduced <= 7
            && node.alpha < 2000
            && outline.standing + super::tune(10, 90) + super::tune(11, 80) * reduced <= node.alpha
    {
        *quiets = false;
        return true;
    }
    depth <= 4 && merit < -4000 * depth || reduced <= 7 && loses(reduced * reduced / 4)
}
