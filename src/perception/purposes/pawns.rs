//! What a pawn move does.

use shakmaty::{Bitboard, File, Position, Role, Square, attacks};

use super::{Claim, Detector, IdeaKind::*, Setting, Tense::*, listed, only_if, side_name};
use crate::perception::{Pawns, Played, passed};

pub(super) const DETECTORS: &[Detector] =
    &[centre, space, pawn_break, passed_pawn, minority_attack, frees_bishop, opens_file, restraint];

fn centre(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Pawn])?;
    only_if(!it.is_ending)?;
    let guarded = it.reach() & Bitboard::CENTER;
    if Bitboard::CENTER.contains(it.to) && it.rank(it.to) == 4 {
        let pair = it.ours(Role::Pawn) & Bitboard::CENTER & it.to.rank();
        let clause = if pair.more_than_one() { "builds a full pawn centre" } else { "takes a share of the centre" };
        return Some(Claim::new(Centre, 47, pair | guarded, clause));
    }
    let square = guarded.first()?;
    let (squares, is_advance) =
        (guarded.with(it.to), |mv: &shakmaty::Move| mv.role() == Role::Pawn && mv.to() == square);
    let advance = passed(&it.after)
        .and_then(|next| next.legal_moves().into_iter().find(is_advance).map(|mv| Played::new(&next, mv)));
    Some(match advance.filter(|advance| it.rank(square) == 4 && !advance.mv.is_capture() && advance.net() >= 0) {
        _ if it.ours(Role::Pawn).contains(square) => {
            Claim::new(Centre, 40, squares, format!("supports the centre pawn on {square}"))
        }
        _ if it.board().occupied().contains(square) => return None,
        Some(_) if it.rank(it.to) == 3 => {
            Claim::new(Centre, 39, squares, format!("prepares {square}, to build a centre")).in_tense(Intention)
        }
        _ => Claim::new(Centre, 30, squares, format!("fights for the central square {square}")),
    })
}

fn space(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Pawn])?;
    only_if(it.net() >= 0 && it.rank(it.to) >= 4 && !it.pawns[it.side].passed.contains(it.to))?;
    only_if(!it.reach().intersects(it.theirs(Role::Pawn)))?;
    let wing = match it.to.file() {
        File::D | File::E => only_if(it.rank(it.to) >= 5 || it.is_ending).map(|()| "in the centre")?,
        file if file < File::D => "on the queenside",
        _ => "on the kingside",
    };
    Some(Claim::new(
        Space,
        if it.rank(it.to) >= 5 { 37 } else { 23 },
        it.reach().with(it.to),
        format!("gains space {wing}"),
    ))
}

fn pawn_break(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Pawn])?;
    let off_centre = |pawn: &Square| (2 * pawn.file().to_u32()).abs_diff(7);
    let target = (it.reach() & it.theirs(Role::Pawn)).into_iter().min_by_key(off_centre)?;
    let supported = attacks::pawn_attacks(!it.side, target) & it.theirs(Role::Pawn);
    let is_supported = attacks::pawn_attacks(it.side, target).intersects(it.theirs(Role::Pawn));
    let (worth, clause) = match () {
        _ if supported.any() && !is_supported => (63, format!("strikes at {target}, the base of the pawn chain")),
        _ if off_centre(&target) == 1 => (61, format!("challenges the centre pawn on {target}")),
        _ => (45, format!("challenges the pawn on {target}")),
    };
    Some(Claim::new(PawnBreak, worth, supported.with(target).with(it.to), clause).in_tense(Deed))
}

fn passed_pawn(it: &Setting<'_>) -> Option<Claim> {
    let (was, is) = (it.was[it.side].passed, it.pawns[it.side].passed);
    only_if(!it.mv.is_promotion() && it.net() >= it.mv.capture().map_or(0, |_| 1))?;
    if it.role() == Role::Pawn && was.contains(it.from) && is.contains(it.to) {
        let goal = Square::from_coords(it.to.file(), (!it.side).backrank());
        let is_alone = super::force(it.board(), !it.side) == 0
            && !attacks::between(it.to, goal).with(goal).intersects(it.board().occupied());
        let (worth, clause) = match it.rank(it.to) {
            _ if is_alone && it.king(!it.side).distance(goal) > it.to.distance(goal) + 1 => {
                (120, "pushes the passed pawn, which the king cannot catch")
            }
            7 => (85, "pushes the passed pawn to within a step of promotion"),
            _ => (if it.is_ending { 62 } else { 48 }, "pushes the passed pawn"),
        };
        return Some(Claim::new(PassedPawn, worth, Bitboard::from(it.to).with(goal), clause));
    }
    let new = (is & !was).first().filter(|_| is.count() > was.count() && it.role() == Role::Pawn)?;
    Some(Claim::new(PassedPawn, 65, new, format!("makes a passed pawn on {new}")))
}

/// Two pawns against three, with the half-open c-file between them and the centre.
fn minority_attack(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Pawn])?;
    let own = |square: Square| it.side.fold_wb(square, square.flip_vertical());
    let (ours, theirs) = (it.ours(Role::Pawn), it.theirs(Role::Pawn));
    only_if(theirs.contains(own(Square::C6)) && theirs.contains(own(Square::D5)) && ours.contains(own(Square::D4)))?;
    only_if(!ours.intersects(File::C) && theirs.intersects(File::B) && !theirs.intersects(File::E))?;
    let (target, lever, enemy) = (own(Square::C6), own(Square::B5), side_name(!it.side));
    let claim = |clause| Claim::new(MinorityAttack, 70, Bitboard::from_iter([it.to, lever, target]), clause);
    match own(it.to) {
        Square::B4 => Some(
            claim("starts the minority attack")
                .with(format!("{lever} is meant to leave {enemy} a weak pawn on {target}")),
        ),
        Square::A4 if ours.contains(own(Square::B4)) => {
            Some(claim("supports the minority attack").with(format!("{lever} comes next")))
        }
        Square::B5 => Some(
            claim("carries out the minority attack")
                .with(format!("an exchange on {target} will leave {enemy} a weak pawn")),
        ),
        _ => None,
    }
}

fn frees_bishop(it: &Setting<'_>) -> Option<Claim> {
    only_if(it.role() != Role::Bishop && !it.mv.is_capture() && !it.is_ending)?;
    let opened =
        |bishop: Square| it.board().attacks_from(bishop) & !it.before.board().attacks_from(bishop) & !it.after.them();
    let bishop = it.ours(Role::Bishop).into_iter().max_by_key(|&bishop| opened(bishop).count())?;
    if it.role() == Role::Pawn
        && it.rank(bishop) == 1
        && it.rank(it.to) == 3
        && matches!(it.from.file(), File::B | File::G)
        && bishop.distance(it.from) == 1
        && bishop.file() != it.from.file()
        && !matches!(bishop.file(), File::A | File::H)
    {
        return Some(
            Claim::new(
                OpenDiagonal,
                43,
                Bitboard::from(bishop).with(it.from),
                format!("prepares to fianchetto the bishop on {}", it.from),
            )
            .in_tense(Intention),
        );
    }
    only_if(opened(bishop).count() >= 3)?;
    let worth = if it.rank(bishop) == 1 && it.role() == Role::Pawn { 35 } else { 26 };
    Some(Claim::new(
        OpenDiagonal,
        worth,
        opened(bishop).with(bishop),
        format!("opens a diagonal for the bishop on {bishop}"),
    ))
}

/// A pawn's capture takes it off a file, on which rooks can then work.
fn opens_file(it: &Setting<'_>) -> Option<Claim> {
    only_if(it.role() == Role::Pawn && it.mv.is_capture() && !it.pawns[it.side].files.contains(it.from))?;
    let (file, rooks) = (it.from.file(), it.ours(Role::Rook));
    let rook = (rooks & file).into_iter().find(|&rook| it.board().attacks_from(rook).contains(it.from));
    Some(match rook {
        Some(rook) => Claim::new(
            OpenFile,
            40,
            (it.board().attacks_from(rook) & file).with(rook),
            format!("opens the {file}-file for the rook"),
        ),
        None => {
            only_if(rooks.any() && it.mv.capture() == Some(Role::Pawn) && it.board().pawns().count() >= 8)?;
            let is_open = !it.pawns[!it.side].files.contains(it.from);
            let clause =
                if is_open { format!("opens the {file}-file") } else { format!("gets the half-open {file}-file") };
            Claim::new(OpenFile, 31, file, clause)
        }
    })
}

/// A pawn takes squares from enemy pieces that could go there.
fn restraint(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Pawn])?;
    let before = passed(&it.before)?;
    let guarded_by = |pawns: &Pawns, square| attacks::pawn_attacks(!it.side, square).intersects(pawns.all);
    let uses = |mv: &shakmaty::Move| {
        let is_taken = it.reach().contains(mv.to()) && !guarded_by(&it.was[it.side], mv.to()) && !mv.is_capture();
        is_taken
            && matches!(mv.role(), Role::Knight | Role::Bishop | Role::King)
            && !mv.is_castle()
            && Played::new(&before, *mv).net() >= 0
    };
    let denied = Vec::from_iter(before.legal_moves().into_iter().filter(uses));
    let (first, squares) = (*denied.first()?, Bitboard::from_iter(denied.iter().map(|mv| mv.to())));
    let who = if denied.iter().all(|mv| mv.from() == first.from()) { super::role_name(first.role()) } else { "pieces" };
    Some(
        Claim::new(
            Prophylaxis,
            29,
            squares,
            format!("keeps {}'s {who} out of {}", side_name(!it.side), listed(squares)),
        )
        .aimed_at(first),
    )
}
