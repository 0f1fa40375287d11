//! Trades, made or offered, and what they change.

use shakmaty::{Bitboard, Board, Color, File, Position, Role, Square};

use super::{Claim, Detector, IdeaKind::*, Setting, Tense::Deed, only_if, role_name, side_name};
use crate::perception::{Pawns, Played, material, value};

pub(super) const DETECTORS: &[Detector] = &[trade, bishop_pair, bad_bishop, weak_pawn, mends_pawns];

impl Setting<'_> {
    /// The enemy piece that it takes in an even trade, or offers itself to.
    fn counterpart(&self) -> Option<Role> {
        only_if(self.role() != Role::King && self.net() == 0)?;
        let offered = (self.reach() & self.board().by_color(!self.side))
            .into_iter()
            .filter(|&other| self.board().attacks_from(other).contains(self.to));
        let role = self
            .mv
            .capture()
            .or(offered.filter_map(|other| self.board().role_at(other)).find(|&role| role == self.role()))?;
        Some(role).filter(|&role| value(role) == value(self.role()))
    }
}

fn trade(it: &Setting<'_>) -> Option<Claim> {
    let (other, takes) = (it.counterpart()?, it.mv.is_capture());
    only_if(takes || other != Role::Pawn)?;
    let what = if other == it.role() {
        format!("{}s", it.name)
    } else {
        format!("the {} for the {}", it.name, role_name(other))
    };
    let clause = if takes { format!("trades {what}") } else { format!("offers to trade {what}") };
    Some(match material(it.before.board(), it.side) {
        lead @ 1.. if other != Role::Pawn && (lead > 1 || other == Role::Queen || it.is_ending) => Claim::new(
            Simplification,
            if takes { 80 } else { 67 },
            it.to,
            format!("{clause}, which suits the side that is ahead"),
        ),
        _ if other == Role::Pawn => Claim::new(Exchange, 56, it.to, format!("{clause} on {}", it.to)).in_tense(Deed),
        _ if takes => Claim::new(Exchange, 75, it.to, clause).in_tense(Deed),
        _ => Claim::new(Exchange, 46, it.to, clause),
    })
}

fn has_pair(board: &Board, side: Color) -> bool {
    [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES]
        .into_iter()
        .all(|shade| board.by_piece(side.bishop()).intersects(shade))
}

fn bishop_pair(it: &Setting<'_>) -> Option<Claim> {
    only_if(
        it.role() == Role::Knight
            && it.mv.capture() == Some(Role::Bishop)
            && has_pair(it.before.board(), !it.side)
            && it.net() == 0,
    )?;
    let clause = if has_pair(it.board(), it.side) {
        "gains the bishop pair".into()
    } else {
        format!("breaks up {}'s bishop pair", side_name(!it.side))
    };
    Some(Claim::new(
        BishopPair,
        77,
        it.ours(Role::Bishop).with(it.to),
        format!("trades the knight for a bishop, and {clause}"),
    ))
}

/// A bishop on the colour of its own centre pawns, of which one at least is blocked.
fn bad_bishop(it: &Setting<'_>) -> Option<Claim> {
    only_if(it.role() == Role::Bishop)?;
    let shade = if it.from.is_light() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES };
    let central = it.ours(Role::Pawn) & (Bitboard::from(File::D) | File::E);
    let is_fixed = |pawn: Square| it.theirs(Role::Pawn).contains(it.ahead(pawn));
    let fixed = Bitboard::from_iter(central.into_iter().filter(|&pawn| is_fixed(pawn)));
    only_if(fixed.any() && fixed.is_subset(shade) && (central & shade).count() >= 2 && it.rank(it.from) <= 2)?;
    let clause = match it.counterpart() {
        Some(_) if it.mv.is_capture() => "trades off the bad bishop, which its own pawns hem in",
        Some(_) => "offers to trade off the bad bishop, which its own pawns hem in",
        None => only_if(it.rank(it.to) >= 4).map(|()| "gets the bad bishop outside its pawn chain")?,
    };
    Some(Claim::new(BadBishop, 78, (central & shade).with(it.to), clause))
}

/// Every sound recapture spoils the enemy's pawns.
fn weak_pawn(it: &Setting<'_>) -> Option<Claim> {
    only_if(it.mv.is_capture() && it.net() == 0)?;
    let replies = it
        .after
        .capture_moves()
        .into_iter()
        .filter(|reply| reply.to() == it.to)
        .map(|reply| Played::new(&it.after, reply));
    let was = &it.was[!it.side];
    let harm = |reply: Played| {
        let is = Pawns::of(reply.board())[!it.side];
        let (isolated, doubled) = (is.isolated & !was.isolated, is.all & it.to.file());
        match () {
            _ if is.doubled.count() > was.doubled.count() => {
                Some((doubled, format!("doubles {}'s {}-pawns", side_name(!it.side), it.to.file())))
            }
            _ if is.isolated.count() > was.isolated.count() => {
                Some((isolated, format!("leaves {} an isolated pawn on {}", side_name(!it.side), isolated.first()?)))
            }
            _ => None,
        }
    };
    let all = replies.filter(|reply| reply.net() >= value(it.role())).map(harm).collect::<Option<Vec<_>>>()?;
    let (squares, clause) = all.first().filter(|first| all.iter().all(|other| other.1 == first.1))?.clone();
    Some(Claim::new(WeakPawn, 60, squares, clause))
}

fn mends_pawns(it: &Setting<'_>) -> Option<Claim> {
    only_if(it.role() == Role::Pawn && it.pawns[it.side].doubled.count() < it.was[it.side].doubled.count())?;
    Some(Claim::new(WeakPawn, 32, it.to, format!("undoubles the {}-pawns", it.from.file())))
}
