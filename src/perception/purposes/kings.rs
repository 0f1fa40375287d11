//! Shelter for one king, and attacks on the other.

use shakmaty::{Bitboard, Board, Color, File, Position, Role, Square, attacks};

use super::{Claim, Detector, IdeaKind::*, Setting, only_if, piece_on, role_name};
use crate::perception::{attackers, x_rays};

pub(super) const DETECTORS: &[Detector] =
    &[castling, luft, king_safety, pawn_storm, king_attack, opens_king, king_defence];

fn castling(it: &Setting<'_>) -> Option<Claim> {
    let wing = it.mv.castling_side()?;
    let cover = (attacks::king_attacks(it.to) | attacks::king_attacks(it.ahead(it.to))) & it.ours(Role::Pawn);
    let (rook, enemy) = (wing.rook_to(it.side), it.king(!it.side).file());
    let is_opposite = enemy.distance(it.to.file()) >= 4;
    let clause = match () {
        _ if is_opposite && it.theirs(Role::Queen).any() => "castles on the opposite wing from the enemy king".into(),
        _ if !it.pawns[it.side].files.contains(rook) => {
            format!("castles, and brings the rook to the {}-file", rook.file())
        }
        _ if cover.count() >= 2 && !it.is_ending => "castles the king into safety".into(),
        _ => "castles, and brings the rook into play".to_owned(),
    };
    Some(Claim::new(Castling, 68, cover.with(it.to).with(rook), clause))
}

fn luft(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Pawn])?;
    let king = it.king(it.side);
    let exits = |board: &Board| {
        let off_rank = attacks::king_attacks(king) & !Bitboard::from(king.rank()) & !board.by_color(it.side);
        off_rank.into_iter().find(|&square| attackers(board, square, !it.side).is_empty())
    };
    only_if(
        it.rank(it.to) == 3
            && it.rank(king) == 1
            && king.file().distance(File::E) >= 2
            && exits(it.before.board()).is_none(),
    )?;
    only_if((it.theirs(Role::Rook) | it.theirs(Role::Queen)).any())?;
    let (exit, has_open_file) = (exits(it.board())?, !(it.pawns.white.files | it.pawns.black.files) != Bitboard::EMPTY);
    let worth = if has_open_file && it.board().occupied().count() <= 24 { 49 } else { 19 };
    Some(Claim::new(Luft, worth, Bitboard::from(king).with(exit), format!("gives the king an escape square on {exit}")))
}

fn king_safety(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::King])?;
    only_if(!it.is_ending && !it.before.is_check())?;
    let aiming = |board: &Board, king: Square| {
        let snipers = attacks::bishop_attacks(king, Bitboard::EMPTY) & board.bishops_and_queens()
            | attacks::rook_attacks(king, Bitboard::EMPTY) & board.rooks_and_queens();
        (snipers & board.by_color(!it.side))
            .into_iter()
            .find(|&sniper| !(attacks::between(sniper, king) & board.occupied()).more_than_one())
    };
    if let (Some(sniper), None) = (aiming(it.before.board(), it.from), aiming(it.board(), it.to)) {
        let name = it.board().role_at(sniper).map_or("piece", role_name);
        let is_pin = x_rays(it.before.board(), !it.side).any(|line| line.back == it.from);
        return Some(Claim::new(
            KingSafety,
            if is_pin { 39 } else { 32 },
            attacks::between(sniper, it.from).with(sniper),
            format!("steps out of the line of the {name} on {sniper}"),
        ));
    }
    let from_middle = |square: Square| (2 * square.file().to_u32()).abs_diff(7);
    only_if(from_middle(it.to) > from_middle(it.from) && it.rank(it.to) <= 2)?;
    Some(Claim::new(KingSafety, 20, it.to, "tucks the king away"))
}

fn pawn_storm(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Pawn])?;
    let (ours, theirs) = (it.king(it.side), it.king(!it.side));
    only_if(it.ours(Role::Queen).any() && !it.is_ending && it.rank(it.to) >= 4 && it.rank(theirs) >= 7)?;
    only_if(
        !matches!(theirs.file(), File::D | File::E)
            && !matches!(it.to.file(), File::D | File::E)
            && it.to.file().distance(theirs.file()) <= 1,
    )?;
    only_if(
        ours.file().distance(theirs.file()) >= 3 || ours.file().distance(it.to.file()) >= 3 || it.rank(it.to) >= 5,
    )?;
    let is_lever = it.reach().intersects(it.theirs(Role::Pawn));
    let clause = if is_lever {
        "attacks the pawns in front of the king".into()
    } else {
        format!("sends the {}-pawn against the enemy king", it.to.file())
    };
    Some(Claim::new(PawnStorm, if is_lever { 64 } else { 53 }, Bitboard::from(it.to).with(theirs), clause))
}

/// The pieces of `side` that bear on the squares around the other king.
fn besiegers(board: &Board, side: Color, king: Square) -> Bitboard {
    let all = attacks::king_attacks(king)
        .into_iter()
        .fold(Bitboard::EMPTY, |all, square| all | attackers(board, square, side));
    all & !board.pawns() & !board.kings()
}

fn king_attack(it: &Setting<'_>) -> Option<Claim> {
    let king = it.king(!it.side);
    let (was, is) = (besiegers(it.before.board(), it.side, king), besiegers(it.board(), it.side, king));
    only_if(
        it.ours(Role::Queen).any()
            && !it.mv.is_capture()
            && is.contains(it.to)
            && !was.contains(it.from)
            && it.net() >= 0,
    )?;
    let (eyed, is_castled) = (it.reach() & attacks::king_attacks(king), !matches!(king.file(), File::D | File::E));
    only_if(is.count() > was.count() && (is_castled || is.count() > 2 && it.before.fullmoves().get() > 12))?;
    let spot =
        (eyed & !it.after.them()).into_iter().max_by_key(|&square| attackers(it.board(), square, it.side).count())?;
    match is.count() {
        1 => only_if(it.role() == Role::Queen || it.theirs(Role::Pawn).contains(spot)).map(|()| {
            Claim::new(KingAttack, 24, eyed.with(it.to), format!("aims the {} at {spot}, beside the king", it.name))
        }),
        count => Some(Claim::new(
            KingAttack,
            26 + 9 * count as i32,
            is | eyed,
            format!("brings the {} into the attack on the king, aiming at {spot}", it.name),
        )),
    }
}

/// A move that shuts an attacker out from the king, or brings a defender to it.
fn king_defence(it: &Setting<'_>) -> Option<Claim> {
    only_if(
        !it.is_ending
            && !it.mv.is_capture()
            && it.role() != Role::King
            && !it.before.is_check()
            && it.theirs(Role::Queen).any()
            && it.net() >= 0,
    )?;
    let (king, before) = (it.king(it.side), it.before.board());
    let (zone, foes) = (attacks::king_attacks(king), besiegers(before, !it.side, king));
    let shut_out = |foe: Square| {
        Some((foe, (zone & before.attacks_from(foe) & !it.board().attacks_from(foe) & before.pawns()).first()?))
    };
    if let Some((foe, spot)) = foes.into_iter().find_map(shut_out) {
        let is_battery = (attacks::ray(foe, spot) & it.after.us() & before.sliders() & before.attacks_from(foe)).any();
        let worth = if is_battery || foes.more_than_one() { 53 } else { 36 };
        return Some(Claim::new(
            KingSafety,
            worth,
            Bitboard::from(foe).with(spot),
            format!("shields {spot} from {}", piece_on(before, foe)),
        ));
    }
    let is_sore = |&spot: &Square| {
        (attackers(before, spot, !it.side) & foes).any()
            && attackers(before, spot, !it.side).count() >= attackers(before, spot, it.side).count()
    };
    let spot = (it.new_reach() & zone)
        .into_iter()
        .find(is_sore)
        .filter(|_| foes.more_than_one() && it.role() != Role::Pawn)?;
    Some(Claim::new(
        KingSafety,
        40,
        Bitboard::from(spot).with(it.to),
        format!("brings the {} to the king's defence, guarding {spot}", it.name),
    ))
}

fn opens_king(it: &Setting<'_>) -> Option<Claim> {
    let king = it.king(!it.side);
    only_if(
        it.mv.capture() == Some(Role::Pawn) && it.ours(Role::Queen).any() && it.rank(king) >= 7 && it.rank(it.to) >= 6,
    )?;
    only_if(
        it.to.file().distance(king.file()) <= 1
            && it.to.distance(king) <= 2
            && !matches!(king.file(), File::D | File::E),
    )?;
    Some(Claim::new(KingAttack, 72, Bitboard::from(it.to).with(king), "breaks open the king's shelter"))
}
