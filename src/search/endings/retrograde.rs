//! Retrograde analysis of one slice. A capture or a pawn's move is an exit, into a slice that is solved first.

use shakmaty::{Bitboard, ByColor, Color, File, Piece, Role, Square, attacks};

use super::{
    Verdict,
    slice::{Key, Layout, Men, Metric, Slice, Symmetry, Word},
};

/// Some positions: the side to move, a word's index, and its bits.
type Positions = (Color, u32, Bitboard);

/// Positions to look at in the next round, gathered by word.
struct Queue {
    bits: ByColor<Vec<Bitboard>>,
    /// A bit for each word that has any.
    marks: ByColor<Vec<u64>>,
}

impl Queue {
    fn new(words: usize) -> Self {
        Self {
            bits: ByColor::new_with(|_| vec![Bitboard::EMPTY; words]),
            marks: ByColor::new_with(|_| vec![0; words.div_ceil(64)]),
        }
    }

    #[inline(always)]
    fn push(&mut self, mover: Color, index: usize, bits: Bitboard) {
        // Without a branch, which would be hard to predict.
        self.bits[mover][index] |= bits;
        self.marks[mover][index / 64] |= u64::from(bits.any()) << (index % 64);
    }

    fn drain(&mut self) -> Vec<Positions> {
        let mut all = Vec::new();
        for mover in Color::ALL {
            for (group, marks) in self.marks[mover].iter_mut().enumerate() {
                let indices = Bitboard(std::mem::take(marks)).into_iter().map(|bit| 64 * group + bit.to_usize());
                all.extend(indices.map(|index| (mover, index as u32, std::mem::take(&mut self.bits[mover][index]))));
            }
        }
        all
    }
}

/// The squares that are a king's step from any of these.
#[inline(always)]
fn spread(squares: Bitboard) -> Bitboard {
    let sideways = (squares & !Bitboard::from(File::H)).shift(1) | (squares & !Bitboard::from(File::A)).shift(-1);
    sideways | (sideways | squares).shift(8) | (sideways | squares).shift(-8)
}

struct Solver {
    layout: Layout,
    metric: Metric,
    /// The legal positions that are not yet known to be won for the side to move, and those that have no verdict at all.
    not_won: ByColor<Vec<Bitboard>>,
    open: ByColor<Vec<Bitboard>>,
    /// The slices that exits have led to.
    others: Vec<(Key, &'static Slice)>,
}

impl Solver {
    /// Visits each move within the slice but those of Black's king, until `visit` says no more. It is told the word that
    /// the move leads to, that word's symmetry, and where Black's king is out of the way. Such a move is its own reverse.
    #[inline(always)]
    fn moves(&self, mover: Color, index: usize, mut visit: impl FnMut(usize, Symmetry, Bitboard) -> bool) {
        let (layout, (king, men)) = (&self.layout, self.layout.position(index));
        let occupied = men.occupied(king);
        for to in if mover.is_white() { attacks::king_attacks(king) & !occupied } else { Bitboard::EMPTY } {
            let symmetry = layout.symmetry(to);
            // With the king on the diagonal, a position is stored twice.
            let is_twice = layout.is_symmetric && symmetry.square(to) == symmetry.twin().square(to);
            if !visit(layout.index(to, &men, symmetry), symmetry, Bitboard::FULL)
                || is_twice && !visit(layout.index(to, &men, symmetry.twin()), symmetry.twin(), Bitboard::FULL)
            {
                return;
            }
        }
        for (place, &(piece, from)) in
            men[..layout.pieces].iter().enumerate().filter(|(_, (piece, _))| piece.color == mover)
        {
            for to in attacks::attacks(from, piece, occupied) & !occupied {
                if !visit(
                    index ^ (from.to_usize() ^ to.to_usize()) << layout.shift(place),
                    Symmetry::NONE,
                    !attacks::between(from, to),
                ) {
                    return;
                }
            }
        }
    }

    fn word(&mut self, mover: Color, king: Square, men: &Men) -> Word {
        let key = men.key();
        let slice = self.others.iter().find(|(own, _)| *own == key).map(|&(_, slice)| slice).unwrap_or_else(|| {
            self.others.push((key, super::slice(key, Metric::Mate)));
            self.others[self.others.len() - 1].1
        });
        slice.word(mover, king, men)
    }

    /// Visits each exit from some positions: those that have it, and the opponent's verdicts after it.
    fn exits(&mut self, (mover, index, bits): Positions, mut visit: impl FnMut(Bitboard, &Word)) {
        let (king, men) = self.layout.position(index as usize);
        let (occupied, all) = (men.occupied(king), || men.iter().copied());
        let without = |squares: Bitboard| all().filter(move |(_, square)| !squares.contains(*square));
        for (_, victim) in all().filter(|(piece, _)| piece.color != mover) {
            let rest = Men::sorted(without(victim.into()));
            if mover.is_white() && attacks::king_attacks(king).contains(victim) {
                visit(bits & rest.legal(!mover, victim), &self.word(!mover, victim, &rest));
            } else if mover.is_black()
                && bits.intersects(attacks::king_attacks(victim))
                && rest.legal(!mover, king).contains(victim)
            {
                let mut same: Word = bytemuck::Zeroable::zeroed();
                same.set(Bitboard::FULL, self.word(!mover, king, &rest).verdict(victim));
                visit(bits & attacks::king_attacks(victim), &same);
            }
        }
        let enemies = Bitboard::from_iter(all().filter(|(piece, _)| piece.color != mover).map(|(_, square)| square));
        for (piece, from) in all().filter(|(piece, _)| piece.color == mover) {
            let step = |square: Bitboard| square.shift(mover.fold_wb(8, -8)) & !occupied;
            let single = if piece.role == Role::Pawn { step(from.into()) } else { Bitboard::EMPTY };
            let double = step(single) & mover.relative_rank(shakmaty::Rank::Fourth);
            for to in attacks::attacks(from, piece, occupied) & enemies | single | double {
                let promotes = piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
                for &role in if promotes { &Role::ALL[1..5] } else { std::slice::from_ref(&piece.role) } {
                    let next = Men::sorted(without(Bitboard::from(from).with(to)).chain([(role.of(mover), to)]));
                    let possible = bits & !attacks::between(from, to) & next.legal(!mover, king);
                    let mut word = self.word(!mover, king, &next);
                    let taker = all().find(|&(other, square)| {
                        other == (!mover).pawn()
                            && double.contains(to)
                            && attacks::pawn_attacks(!mover, square).intersects(single)
                    });
                    if let Some(((taker, _), passed)) = taker.zip(single.first()) {
                        word = self.with_en_passant(word, king, (taker, passed));
                    }
                    visit(possible, &word);
                }
            }
        }
    }

    /// The verdicts of a side that may also take en passant, and so be left with this pawn alone.
    fn with_en_passant(&mut self, word: Word, king: Square, pawn: (Piece, Square)) -> Word {
        let (left, mut better): (_, Word) = (Men::sorted([pawn].into_iter()), bytemuck::Zeroable::zeroed());
        let taken = self.word(!pawn.0.color, king, &left);
        for square in Square::ALL {
            let capture = left.legal(!pawn.0.color, king).contains(square).then(|| taken.verdict(square).before());
            better.set(
                square.into(),
                capture
                    .filter(|capture| capture.value(0) > word.verdict(square).value(0))
                    .unwrap_or(word.verdict(square)),
            );
        }
        better
    }

    /// Those of some positions whose every move loses within `plies`. Those that an exit holds up are put off.
    fn lost(&mut self, (mover, index, mut bits): Positions, plies: u8, later: &mut [[Vec<Positions>; 2]]) -> Bitboard {
        let (at, escapes, metric) = (index as usize, &self.not_won[!mover], self.metric);
        bits &= self.open[mover][at] & if mover.is_black() { !spread(escapes[at]) } else { Bitboard::FULL };
        if bits.any() {
            self.moves(
                mover,
                at,
                #[inline(always)]
                |next, symmetry, clear| {
                    bits &= !(symmetry.undo(escapes[next]) & clear);
                    bits.any()
                },
            );
        }
        if bits.any() {
            self.exits((mover, index, bits), |possible, word| {
                word.split(possible & bits, |some, verdict| match verdict.before_reset(metric) {
                    Verdict::Loss(length) if length <= plies => {}
                    verdict => {
                        bits &= !some;
                        if let Verdict::Loss(length) = verdict {
                            later[usize::from(length)][0].push((mover, index, some));
                        }
                    }
                });
            });
        }
        // With no move at all, it is mate or stalemate.
        if plies == 0 { bits & !self.not_won[!mover][at] } else { bits }
    }

    /// Queues the open positions from which a move leads to these.
    fn queue_earlier(&self, (mover, index, bits): Positions, queue: &mut Queue) {
        let (at, open) = (index as usize, &self.open[!mover]);
        if mover.is_white() {
            queue.push(!mover, at, spread(bits) & open[at]);
        }
        self.moves(
            !mover,
            at,
            #[inline(always)]
            |earlier, symmetry, clear| {
                queue.push(!mover, earlier, symmetry.apply(bits & clear) & open[earlier]);
                true
            },
        );
    }
}

/// Solves side by side the slices that a pawn can promote into. These threads are not the pool's, since one of those
/// might take up work that waits for the very slice that it is solving.
#[cfg(native)]
fn solve_promotions(key: Key) {
    let is_due = |(piece, square): (Piece, Square)| {
        piece.role == Role::Pawn && piece.color.relative_rank(square.rank()) == shakmaty::Rank::Seventh
    };
    let Some(place) = key
        .iter()
        .position(|man| man.is_some_and(is_due))
        .filter(|_| key[1].is_some() && rayon::current_num_threads() > 1)
    else {
        return;
    };
    std::thread::scope(|scope| {
        for role in [Role::Queen, Role::Rook, Role::Bishop, Role::Knight] {
            let men = key
                .into_iter()
                .flatten()
                .enumerate()
                .map(|(own, (piece, square))| (if own == place { role.of(piece.color) } else { piece }, square));
            let promoted = Men::sorted(men).key();
            if super::cell(promoted, Metric::Mate).get().is_none() {
                // If no thread can start, the slice is solved when an exit leads to it.
                drop(std::thread::Builder::new().spawn_scoped(scope, move || super::slice(promoted, Metric::Mate)));
            }
        }
    });
}

/// Round `n` finds the wins and losses in `n` plies, from those of the round before and from the exits.
pub(super) fn solve(key: Key, metric: Metric) -> Slice {
    let (layout, mut later) = (Layout::of(key), vec![[Vec::<Positions>::new(), Vec::new()]; 128]);
    #[cfg(native)]
    solve_promotions(key);
    let count = layout.words();
    let legal = ByColor::new_with(|mover| {
        Vec::from_iter((0..count).map(|index| layout.position(index)).map(|(king, men)| men.legal(mover, king)))
    });
    let mut words = ByColor::new_with(|_| bytemuck::zeroed_vec::<Word>(count));
    let mut solver = Solver { layout, metric, not_won: legal.clone(), open: legal, others: Vec::new() };
    let [mut losing, mut winning] = [(); 2].map(|()| Queue::new(count));
    for (mover, index) in Color::ALL.into_iter().flat_map(|mover| (0..count).map(move |index| (mover, index))) {
        let bits = solver.open[mover][index];
        if bits.any() {
            losing.push(mover, index, bits);
            solver.exits((mover, index as u32, bits), |possible, word| {
                word.split(possible & word.losses(), |some, verdict| {
                    if let Verdict::Win(length) = verdict.before_reset(metric) {
                        later[usize::from(length)][1].push((mover, index as u32, some));
                    }
                });
            });
        }
    }
    for plies in 0..126 {
        for (queue, due) in [&mut losing, &mut winning].into_iter().zip(std::mem::take(&mut later[usize::from(plies)]))
        {
            due.into_iter().for_each(|(mover, index, bits)| queue.push(mover, index as usize, bits));
        }
        let (mut lost, mut won) = (losing.drain(), winning.drain());
        lost.iter_mut().for_each(|own| own.2 = solver.lost(*own, plies, &mut later));
        for (found, verdict) in [(&mut lost, Verdict::Loss(plies)), (&mut won, Verdict::Win(plies))] {
            found.retain_mut(|(mover, index, bits)| {
                let (open, at) = (&mut solver.open[*mover], *index as usize);
                *bits &= open[at];
                open[at] ^= *bits;
                words[*mover][at].set(*bits, verdict);
                bits.any()
            });
        }
        for &(mover, index, bits) in &won {
            solver.not_won[mover][index as usize] ^= bits;
            solver.queue_earlier((mover, index, bits), &mut losing);
        }
        lost.iter().for_each(|&own| solver.queue_earlier(own, &mut winning));
    }
    Slice { layout: solver.layout, words }
}
