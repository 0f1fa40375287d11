//! Where a piece goes, and what it does there.

use shakmaty::{Bitboard, File, Position, Role, Square, attacks};

use super::{Claim, Detector, IdeaKind::*, Setting, listed, only_if, piece_on};
use crate::perception::{Played, XRay, attackers, defenders, passed, winning_capture, worth, x_rays};

pub(super) const DETECTORS: &[Detector] = &[
    development,
    open_file,
    seventh_rank,
    long_diagonal,
    outpost,
    pin,
    unpin,
    blockade,
    pressure,
    protection,
    activity,
    rook_support,
];

const LONG_DIAGONALS: [Bitboard; 2] = [Bitboard(0x8040_2010_0804_0201), Bitboard(0x0102_0408_1020_4080)];

impl Setting<'_> {
    pub(super) fn is_quiet(&self, roles: &[Role]) -> Option<()> {
        only_if(roles.contains(&self.role()) && !self.mv.is_capture() && !self.mv.is_castle())
    }

    /// The squares among these that hold no piece of the mover's and that no enemy pawn guards.
    fn room(&self, reach: Bitboard) -> usize {
        let is_free = |&square: &Square| !attacks::pawn_attacks(self.side, square).intersects(self.theirs(Role::Pawn));
        (reach & !self.after.them()).into_iter().filter(is_free).count()
    }

    /// The first pawn up a square's file.
    pub(super) fn pawn_up_file(&self, square: Square) -> Option<Square> {
        let pawns =
            (self.board().pawns() & square.file()).into_iter().filter(|&pawn| self.rank(pawn) > self.rank(square));
        pawns.min_by_key(|&pawn| self.rank(pawn))
    }

    /// "isolated", "backward" or "doubled", of an enemy pawn that no pawn defends.
    pub(super) fn weakness(&self, pawn: Square) -> Option<&'static str> {
        let theirs = &self.pawns[!self.side];
        only_if(theirs.all.contains(pawn))?;
        let stop = pawn.offset(self.side.fold_wb(-8, 8))?;
        let is_held = attacks::pawn_attacks(!self.side, stop).intersects(self.ours(Role::Pawn));
        match () {
            _ if theirs.isolated.contains(pawn) => Some("isolated"),
            _ if !theirs.span.contains(stop) && is_held && !self.pawns[self.side].files.contains(pawn) => {
                Some("backward")
            }
            _ => None,
        }
    }
}

fn development(it: &Setting<'_>) -> Option<Claim> {
    let home = match it.role() {
        Role::Knight => [File::B, File::G],
        Role::Bishop => [File::C, File::F],
        Role::Queen => [File::D; 2],
        _ => return None,
    };
    only_if(it.rank(it.from) == 1 && it.rank(it.to) > 1 && home.contains(&it.from.file()) && !it.is_ending)?;
    only_if(it.before.fullmoves().get() <= 20 && it.board().occupied().count() >= 24)?;
    let castles = |position: &shakmaty::Chess| position.legal_moves().into_iter().find(|mv| mv.is_castle());
    let rooks = it.ours(Role::Rook) & it.side.backrank();
    let connects =
        rooks.more_than_one() && rooks.first().is_some_and(|rook| it.board().attacks_from(rook).intersects(rooks));
    let weak_spot = it.reach() & it.theirs(Role::Pawn) & File::F & attacks::king_attacks(it.king(!it.side));
    let centre = it.reach() & Bitboard::CENTER & !it.after.them();
    let (more, squares) = match () {
        _ if castles(&it.before).is_none() && passed(&it.after).and_then(|next| castles(&next)).is_some() => {
            (", ready to castle".into(), Bitboard::EMPTY)
        }
        _ if connects => (", connecting the rooks".into(), rooks),
        _ if it.role() == Role::Queen => (String::new(), Bitboard::EMPTY),
        _ if weak_spot.any() => (format!(", aiming at {}", listed(weak_spot)), weak_spot),
        _ if centre.any() => (format!(", eyeing {}", listed(centre)), centre),
        _ => (String::new(), Bitboard::EMPTY),
    };
    let is_fianchetto = it.role() == Role::Bishop && it.rank(it.to) == 2 && matches!(it.to.file(), File::B | File::G);
    let worth = if it.mv.is_capture() {
        28
    } else if it.role() == Role::Queen {
        30
    } else {
        50
    };
    Some(Claim::new(
        Development,
        worth,
        squares.with(it.to),
        format!("{} the {}{more}", if is_fianchetto { "fianchettoes" } else { "develops" }, it.name),
    ))
}

fn open_file(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Rook, Role::Queen])?;
    let (file, seen) = (it.to.file(), it.reach() & it.to.file());
    only_if(it.from.file() != file && !it.pawns[it.side].files.contains(it.to) && it.board().pawns().count() >= 5)?;
    let (is_open, partner) = (!it.pawns[!it.side].files.contains(it.to), seen & it.ours(Role::Rook));
    let target = it.pawn_up_file(it.to).filter(|&pawn| seen.contains(pawn));
    let (worth, clause) = match () {
        _ if partner.any() && it.role() == Role::Rook => (55, format!("doubles the rooks on the {file}-file")),
        _ if partner.any() => (35, format!("lines the queen up with the rook on the {file}-file")),
        _ if it.role() == Role::Queen || it.rank(it.to) > 4 => return None,
        _ if is_open && seen.intersects(it.theirs(Role::Rook)) => (48, format!("contests the open {file}-file")),
        _ if is_open && seen.count() >= 4 => (52, format!("takes the open {file}-file")),
        _ if is_open => (36, format!("puts the rook on the open {file}-file")),
        _ => match target {
            Some(pawn) => (42, format!("takes the half-open {file}-file, bearing on the pawn on {pawn}")),
            None => (33, format!("puts the rook on the half-open {file}-file")),
        },
    };
    Some(Claim::new(OpenFile, worth, seen.with(it.to), clause))
}

/// A rook on a closed file, for what it will do when the file opens.
fn rook_support(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Rook])?;
    let (file, pawn) = (it.to.file(), it.pawn_up_file(it.to));
    if it.from.file() == file {
        let sideways = it.reach() & it.to.rank() & !it.board().occupied();
        only_if(it.rank(it.from) == 1 && matches!(it.rank(it.to), 3 | 4) && sideways.count() >= 3 && !it.is_ending)?;
        return Some(Claim::new(
            Manoeuvre,
            30,
            sideways.with(it.to),
            "lifts the rook, so that it can swing along the rank",
        ));
    }
    only_if(it.rank(it.to) <= 2 && it.pawns[it.side].files.contains(it.to))?;
    let queen = it.theirs(Role::Queen) & file;
    match pawn.filter(|&pawn| it.ours(Role::Pawn).contains(pawn))? {
        _ if queen.any() => Some(Claim::new(
            Pressure,
            27,
            queen.with(it.to),
            format!("puts the rook opposite the queen on the {file}-file"),
        )),
        pawn if it.reach().contains(pawn) => Some(Claim::new(
            Centre,
            21,
            Bitboard::from(pawn).with(it.to),
            format!("puts the rook behind the {file}-pawn"),
        )),
        _ => only_if(matches!(file, File::D | File::E))
            .map(|()| Claim::new(Centre, 18, it.to, "brings the rook to a central file")),
    }
}

fn seventh_rank(it: &Setting<'_>) -> Option<Claim> {
    only_if(it.role() == Role::Rook && it.rank(it.to) == 7 && it.rank(it.from) != 7 && it.net() >= 0)?;
    let (pawns, partner) = (it.theirs(Role::Pawn) & it.to.rank(), it.reach() & it.ours(Role::Rook) & it.to.rank());
    let is_confined = it.rank(it.king(!it.side)) == 8;
    only_if(pawns.any() || is_confined && it.board().pawns().count() > 2)?;
    let rank = it.side.fold_wb("seventh", "second");
    let clause = if partner.any() {
        format!("doubles the rooks on the {rank} rank")
    } else {
        format!("brings the rook to the {rank} rank")
    };
    Some(Claim::new(SeventhRank, 64, (pawns | partner).with(it.to), clause))
}

fn long_diagonal(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Bishop])?;
    let diagonal =
        LONG_DIAGONALS.into_iter().find(|diagonal| diagonal.contains(it.to) && !diagonal.contains(it.from))?;
    let seen = it.reach() & diagonal;
    only_if(!it.is_ending && (seen & !it.after.them()).count() >= 4)?;
    Some(Claim::new(
        OpenDiagonal,
        51,
        seen.with(it.to),
        if development(it).is_some() {
            "develops the bishop on the long diagonal"
        } else {
            "puts the bishop on the long diagonal"
        },
    ))
}

fn is_outpost(played: &Played, span_of_enemy: Bitboard) -> bool {
    let is_supported = attacks::pawn_attacks(!played.side, played.to).intersects(played.ours(Role::Pawn));
    let is_inner = !matches!(played.to.file(), File::A | File::H);
    (4..=6).contains(&played.rank(played.to)) && is_inner && is_supported && !span_of_enemy.contains(played.to)
}

fn outpost(it: &Setting<'_>) -> Option<Claim> {
    only_if(matches!(it.role(), Role::Knight | Role::Bishop) && it.theirs(Role::Pawn).count() >= 3 && it.net() >= 0)?;
    only_if(
        is_outpost(it, it.pawns[!it.side].span) && (it.role() == Role::Knight || it.rank(it.to) >= 5 && !it.is_ending),
    )?;
    let worth = if it.role() == Role::Knight && it.rank(it.to) >= 5 { 66 } else { 44 };
    Some(Claim::new(Outpost, worth, it.to, format!("posts the {} on {}, where no pawn can attack it", it.name, it.to)))
}

/// A pin matters if it holds a piece that cannot strike back along the line.
fn restrains(board: &shakmaty::Board, line: XRay) -> bool {
    let is_pawn = board.pawns().contains(line.front);
    line.is_pin(board)
        && worth(board, line.back) >= 5
        && !is_pawn
        && !board.attacks_from(line.front).contains(line.slider)
}

fn pin(it: &Setting<'_>) -> Option<Claim> {
    let was_pinned =
        |line: &XRay| x_rays(it.before.board(), it.side).any(|old| (old.front, old.back) == (line.front, line.back));
    let line = it.x_rays().find(|&line| restrains(it.board(), line) && it.net() >= 0)?;
    let [front, back] = [line.front, line.back].map(|square| piece_on(it.board(), square));
    Some(match was_pinned(&line) {
        true => Claim::new(Pin, 40, line.squares(), format!("keeps {front} pinned")),
        false => Claim::new(
            Pin,
            if worth(it.board(), line.back) > 5 { 58 } else { 35 },
            line.squares(),
            format!("pins {front} to {back}"),
        ),
    })
}

fn unpin(it: &Setting<'_>) -> Option<Claim> {
    let line = x_rays(it.before.board(), !it.side)
        .find(|&line| restrains(it.before.board(), line) && line.front != it.from)?;
    let is_kept = x_rays(it.board(), !it.side).any(|now| now.front == line.front && restrains(it.board(), now));
    only_if(!is_kept && it.to != line.slider)?;
    Some(Claim::new(Unpin, 54, line.squares(), format!("unpins {}", piece_on(it.board(), line.front))))
}

fn blockade(it: &Setting<'_>) -> Option<Claim> {
    let (pawn, theirs) = (it.ahead(it.to), &it.pawns[!it.side]);
    only_if(it.role() != Role::Pawn && it.net() >= 0 && it.rank(pawn) <= 6)?;
    let is_isolani =
        theirs.isolated.contains(pawn) && !it.pawns[it.side].files.contains(pawn) && it.role() <= Role::Bishop;
    let (worth, sort) =
        if theirs.passed.contains(pawn) { (60, "passed") } else { only_if(is_isolani).map(|()| (46, "isolated"))? };
    Some(Claim::new(Blockade, worth, Bitboard::from(pawn).with(it.to), format!("blockades the {sort} pawn on {pawn}")))
}

/// A new attack that ties a defender down.
fn pressure(it: &Setting<'_>) -> Option<Claim> {
    only_if(it.role() != Role::Pawn && !it.mv.is_castle() && it.net() >= 0)?;
    let board = it.board();
    let describe = |target: Square| {
        let (count, squares) = (attackers(board, target, it.side).count(), Bitboard::from(target).with(it.to));
        let is_solid = defenders(board, target).intersects(board.pawns()) && worth(board, target) < worth(board, it.to);
        match it.weakness(target) {
            Some(sort) => Some(Claim::new(WeakPawn, 41, squares, format!("attacks the {sort} pawn on {target}"))),
            None if is_solid || board.attacks_from(target).contains(it.to) => None,
            None if count > 1 => {
                Some(Claim::new(Pressure, 34, squares, format!("adds pressure on {}", piece_on(board, target))))
            }
            None => Some(Claim::new(Pressure, 22, squares, format!("puts pressure on {}", piece_on(board, target)))),
        }
    };
    (it.new_reach() & it.after.us() & !board.kings()).into_iter().filter_map(describe).max_by_key(|claim| claim.worth)
}

/// A new defender for what is attacked, or has none.
fn protection(it: &Setting<'_>) -> Option<Claim> {
    only_if(!it.mv.is_capture() && !it.mv.is_castle())?;
    let board = it.board();
    let describe = |friend: Square| {
        let (attacks, guards) =
            (attackers(board, friend, !it.side).count(), defenders(it.before.board(), friend).count());
        only_if(defenders(board, friend).count() > guards && winning_capture(&it.after, friend).is_none())?;
        let (worth, verb) = match (attacks, guards) {
            (1.., 0) => (38, "defends"),
            (1.., _) if attacks >= guards => (33, "adds a defender to"),
            (0, 0) if it.rank(friend) > 2 && !board.queens().contains(friend) => (17, "protects"),
            (0, _)
                if it.role() == Role::Pawn
                    && it.rank(friend) >= 4
                    && !board.queens().contains(friend)
                    && !defenders(it.before.board(), friend).intersects(board.pawns()) =>
            {
                (20, "supports")
            }
            _ => return None,
        };
        Some(Claim::new(
            Protection,
            worth,
            Bitboard::from(friend).with(it.to),
            format!("{verb} {}", piece_on(board, friend)),
        ))
    };
    (it.new_reach() & it.after.them() & !board.kings()).into_iter().filter_map(describe).max_by_key(|claim| claim.worth)
}

fn activity(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Knight, Role::Bishop, Role::Rook, Role::Queen])?;
    only_if(it.net() >= 0)?;
    let (was, is) = (it.room(it.before.board().attacks_from(it.from)), it.room(it.reach()));
    let is_central = Bitboard::CENTER.contains(it.to) && !Bitboard::CENTER.contains(it.from) && it.role() != Role::Rook;
    let is_buried = was <= 2 && it.role() != Role::Rook;
    let is_on_rim = it.role() == Role::Knight && matches!(it.from.file(), File::A | File::H);
    let (worth, clause) = match () {
        _ if is_central => (31, format!("centralises the {}", it.name)),
        _ if is_on_rim && is > was => (29, "brings the knight back from the edge".into()),
        _ if is_buried && is >= was + 3 => {
            (27, format!("frees the {}, which had {} squares", it.name, if was == 0 { "no" } else { "few" }))
        }
        _ if is >= was + 2 && 2 * is >= 3 * was => (19, format!("gives the {} more scope", it.name)),
        _ => return None,
    };
    Some(Claim::new(Activity, worth, it.to, clause))
}
