//! Chunks of how a move relates to the last few.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Role, Square, attacks};

use super::{Family::*, MoveContext, RECENT_PLIES, Sight, Sink, kind};
use crate::{
    games::Ply,
    perception::{Placed, Scene, View},
};

#[derive(Clone, Copy)]
pub(super) struct Past {
    pub role: Role,
    pub from: Square,
    pub to: Square,
    pub capture: Option<Role>,
}

pub(super) struct History {
    /// The latest first, so the opponent's are at even places.
    pub plies: ArrayVec<Past, RECENT_PLIES>,
    /// What the opponent's and the mover's last moved pieces reach now.
    pub reach: [Bitboard; 2],
    /// What those pieces reached from where they stood.
    left: [Bitboard; 2],
    /// For each square, 1 if the mover's last move ended there, 2 for the move before, and so on, or else 0.
    arrived: [u8; 64],
}

impl History {
    #[inline(always)]
    pub fn new(recent: &[Ply], view: View, scene: &Scene) -> Self {
        let nowhere = [Bitboard::EMPTY; 2];
        let mut history = Self { plies: ArrayVec::new(), reach: nowhere, left: nowhere, arrived: [0; 64] };
        for (ago, played) in recent.iter().rev().take(RECENT_PLIES).map_while(|ply| *ply).enumerate() {
            let (mv, color) = (view.mv(played), Color::from_white(ago % 2 == 1));
            let to = mv.castling_side().map_or(mv.to(), |side| side.king_to(color));
            let past = Past { role: mv.role(), from: Placed::departure(mv).square(), to, capture: mv.capture() };
            if ago < 2 {
                let reach = |square| attacks::attacks(square, past.role.of(color), scene.board.occupied());
                (history.reach[ago], history.left[ago]) = (reach(past.to), reach(past.from));
            }
            if ago % 2 == 1 && history.arrived[to.to_usize()] == 0 {
                history.arrived[to.to_usize()] = ago as u8 / 2 + 1;
            }
            history.plies.push(past);
        }
        history
    }

    /// The mover's latest move that ended on `square`, and how many of their moves ago it was.
    #[inline(always)]
    fn own_move_to(&self, square: Square) -> Option<(usize, &Past)> {
        let ago = usize::from(self.arrived[square.to_usize()].checked_sub(1)?);
        Some((ago, &self.plies[2 * ago + 1]))
    }

    #[inline(always)]
    pub fn recognise_piece(&self, role: Role, from: Square, sink: &mut impl Sink) {
        if let Some((ago, past)) = self.own_move_to(from) {
            sink.see(
                MovesAgain,
                [kind(role), ago, usize::from(past.capture.is_some())],
                Bitboard::from(from).with(past.from),
            );
        }
        if let Some(last) = self.plies.first() {
            sink.see_if(
                self.reach[0].contains(from),
                Chased,
                [kind(role), kind(last.role)],
                Bitboard::from(from).with(last.to),
            );
        }
        if let [last, own, ..] = self.plies[..] {
            sink.see(Succeeds, [kind(role), kind(own.role), kind(last.role)], Bitboard::from(from).with(own.to));
        }
    }
}

#[inline(always)]
pub(super) fn recognise(sight: &Sight, mv: &MoveContext<'_>, sink: &mut impl Sink) {
    let &MoveContext { mv, role, from, to, reach: [left, reached], after } = mv;
    let (history, mover, here) = (&sight.history, kind(role), Bitboard::from(to));
    let Some(last) = history.plies.first() else { return };
    let own = history.own_move_to(from);
    if let Some(victim) = mv.capture() {
        let prize = last.capture.map_or(0, |taken| 1 + usize::from(taken != Role::Pawn));
        sink.see_if(last.to == to, Recaptures, [kind(victim), prize], here.with(from));
        let settled = usize::from(history.plies.get(2).is_none_or(|past| past.to != to));
        let waited = usize::from(own.is_none_or(|(ago, _)| ago > 0));
        sink.see_if(last.to != to, TakesOld, [kind(victim), settled, waited], here.with(from));
    }
    if let Some((ago, past)) = own {
        let shuffling = history.plies.get(2).is_some_and(|earlier| (earlier.from, earlier.to) == (last.to, last.from));
        sink.see_if(past.from == to, Returns, [mover, ago, usize::from(shuffling)], here.with(from));
        sink.see_if(ago == 0 && history.left[1].contains(to), Dawdles, [mover], here.with(past.from));
    }
    let crossed = attacks::between(from, to);
    for (ago, past) in history.plies.iter().enumerate().take(4) {
        let across = crossed.contains(past.from);
        sink.see_if(
            past.from == to || across,
            Follows,
            [mover, usize::from(across), 1 - ago % 2, ago / 2],
            here.with(past.from),
        );
        if ago < 2 {
            sink.see(Near, [ago, to.distance(past.to) as usize, from.distance(past.to) as usize], here.with(past.to));
        }
    }
    let aimed = reached & !left;
    sink.see_if(aimed.contains(last.to), Confronts, [mover, kind(last.role)], here.with(last.to));
    let taken_up = [0, 1].map(|side| history.reach[side] & !history.left[side]);
    let given_up = [0, 1].map(|side| history.left[side] & !history.reach[side]);
    let other = if own.is_some_and(|(ago, _)| ago == 0) { Bitboard::EMPTY } else { Bitboard::FULL };
    for (how, squares) in [given_up[0], taken_up[0], taken_up[1] & other, given_up[1] & other].into_iter().enumerate() {
        sink.see_if(squares.contains(to), Seizes, [mover, how], to);
    }
    let (friends, enemies) = (after.board.white(), after.board.black());
    let own_last = history.plies.get(1).map_or(Bitboard::EMPTY, |past| friends & past.to);
    for (how, squares) in
        [taken_up[1] & enemies & other, taken_up[0] & friends, given_up[0] & enemies, own_last].into_iter().enumerate()
    {
        sink.see_if(squares.intersects(aimed), Joins, [mover, how], (squares & aimed).with(to));
    }
}
