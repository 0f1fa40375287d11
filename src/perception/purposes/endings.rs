//! The technique of endings.

use shakmaty::{Bitboard, File, Position, Role, Square, attacks};

use super::{Claim, Detector, IdeaKind::*, Setting, force, only_if};

pub(super) const DETECTORS: &[Detector] = &[
    king_activity,
    opposition,
    key_square,
    rook_behind_pawn,
    cut_off,
    lucena,
    philidor,
    wrong_bishop,
    fortress,
    confines,
];

impl Setting<'_> {
    /// Whether the mover, and then the opponent, has just so much in pieces and so many pawns.
    fn has(&self, pieces: [i32; 2], pawns: [usize; 2]) -> Option<()> {
        let sides = [self.side, !self.side];
        only_if(
            sides.map(|side| force(self.board(), side)) == pieces
                && sides.map(|side| self.pawns[side].all.count()) == pawns,
        )
    }

    fn promotion_square(&self, pawn: Square) -> Square {
        Square::from_coords(pawn.file(), self.board().color_at(pawn).unwrap_or(self.side).other().backrank())
    }
}

fn from_centre(square: Square) -> u32 {
    [square.file().to_u32(), square.rank().to_u32()].map(|line| (2 * line).abs_diff(7).pow(2)).iter().sum()
}

fn king_activity(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::King])?;
    only_if(it.is_ending && it.theirs(Role::Queen).is_empty())?;
    let nearer = |goals: Bitboard, reach: u32| {
        let nearest = goals.into_iter().min_by_key(|&goal| goal.distance(it.to))?;
        let was = goals.into_iter().map(|goal| goal.distance(it.from)).min()?;
        Some(nearest).filter(|goal| goal.distance(it.to) < was && goal.distance(it.to) <= reach)
    };
    let (ours, theirs) = (&it.pawns[it.side], &it.pawns[!it.side]);
    let loose =
        theirs.all.into_iter().filter(|&pawn| !attacks::pawn_attacks(it.side, pawn).intersects(theirs.all)).collect();
    let is_bare = force(it.board(), !it.side) == 0 && theirs.all.is_empty() && force(it.board(), it.side) >= 5;
    let holds = |&pawn: &Square| {
        it.rank(pawn) <= 4 && it.rank(it.to) < it.rank(pawn) && it.to.file().distance(pawn.file()) <= 1
    };
    let claim = |worth, goal: Square, clause: String| {
        Some(Claim::new(KingActivity, worth, Bitboard::from(goal).with(it.to), clause))
    };
    match () {
        _ if is_bare => {
            claim(45, nearer(it.theirs(Role::King), 7)?, "brings the king closer, to help with the mate".into())
        }
        _ if let Some(pawn) = nearer(theirs.passed, 3) => {
            claim(47, pawn, format!("brings the king towards the passed pawn on {pawn}"))
        }
        _ if let Some(pawn) = theirs.passed.into_iter().find(holds) => {
            claim(46, pawn, format!("keeps the king in the way of the passed pawn on {pawn}"))
        }
        _ if let Some(pawn) = nearer(ours.passed, 2) => {
            claim(44, pawn, format!("brings the king up to support the passed pawn on {pawn}"))
        }
        _ if let Some(pawn) = nearer(loose, 2) => claim(45, pawn, format!("heads for the pawn on {pawn}")),
        _ if from_centre(it.to) < from_centre(it.from) => claim(43, it.to, "brings the king towards the centre".into()),
        _ if it.rank(it.to) > it.rank(it.from) => claim(30, it.to, "brings the king forward".into()),
        _ if let Some(pawn) = nearer(loose, 4) => claim(28, pawn, format!("heads for the pawn on {pawn}")),
        _ => None,
    }
}

fn opposition(it: &Setting<'_>) -> Option<Claim> {
    only_if(
        it.role() == Role::King
            && it.board().occupied() == it.board().kings() | it.board().pawns()
            && it.board().pawns().any(),
    )?;
    let other = it.king(!it.side);
    let between = attacks::between(it.to, other);
    only_if(between.count() % 2 == 1 && !between.intersects(it.board().occupied()))?;
    let (is_straight, is_simple) =
        (it.to.file() == other.file() || it.to.rank() == other.rank(), it.board().pawns().count() <= 2);
    let (worth, sort) = match between.count() {
        1 if is_straight => (if is_simple { 90 } else { 50 }, ""),
        1 => (if is_simple { 55 } else { 26 }, "diagonal "),
        _ => only_if(it.to.file() == other.file() && is_simple).map(|()| (55, "distant "))?,
    };
    Some(Claim::new(Opposition, worth, it.board().kings(), format!("takes the {sort}opposition")))
}

fn key_square(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::King])?;
    it.has([0, 0], [1, 0])?;
    let pawn = it.ours(Role::Pawn).first()?;
    let is_key = |square: Square| match (pawn.file(), it.rank(square) as i32 - it.rank(pawn) as i32) {
        (File::A | File::H, _) => square.file().distance(pawn.file()) == 1 && it.rank(square) >= 7,
        (file, lead) => square.file().distance(file) <= 1 && (lead == 2 || lead == 1 && it.rank(pawn) >= 5),
    };
    only_if(is_key(it.to) && !is_key(it.from) && it.king(!it.side).distance(pawn) >= it.to.distance(pawn))?;
    Some(Claim::new(
        KeySquare,
        95,
        Bitboard::from_iter(Square::ALL.into_iter().filter(|&square| is_key(square))),
        format!("reaches {}, a key square for the pawn", it.to),
    ))
}

fn rook_behind_pawn(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Rook])?;
    let passers = (it.pawns.white.passed | it.pawns.black.passed) & it.reach() & it.to.file();
    let is_behind =
        |&pawn: &Square| it.promotion_square(pawn).distance(it.to) > it.promotion_square(pawn).distance(pawn);
    let pawn = passers.into_iter().find(is_behind).filter(|_| it.from.file() != it.to.file() && it.net() >= 0)?;
    let whose = if it.ours(Role::Pawn).contains(pawn) { "its own" } else { "the enemy's" };
    Some(Claim::new(
        RookBehindPawn,
        if it.is_ending { 69 } else { 40 },
        Bitboard::from(pawn).with(it.to),
        format!("puts the rook behind {whose} passed pawn on {pawn}"),
    ))
}

fn cut_off(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Rook])?;
    only_if(
        force(it.board(), !it.side) <= 5 && it.board().pawns().count() <= 4 && it.net() >= 0 && !it.after.is_check(),
    )?;
    let (king, passers) = (it.king(!it.side), it.pawns.white.passed | it.pawns.black.passed);
    let separates = |rook: Square, pawn: Square, line: fn(Square) -> u32| {
        (line(king) < line(rook)) == (line(rook) < line(pawn)) && line(rook) != line(pawn) && line(rook) != line(king)
    };
    let [file, rank]: [fn(Square) -> u32; 2] = [|square| square.file().to_u32(), |square| square.rank().to_u32()];
    for (line, wall, name) in [
        (file, Bitboard::from(it.to.file()), format!("the {}-file", it.to.file())),
        (rank, it.to.rank().into(), format!("rank {}", it.to.rank())),
    ] {
        let is_cut = |rook| passers.any() && passers.into_iter().all(|pawn| separates(rook, pawn, line));
        if is_cut(it.to) && !is_cut(it.from) && !wall.without(it.to).intersects(it.board().occupied()) {
            return Some(Claim::new(
                CutOff,
                66,
                wall.with(king),
                format!("cuts the king off from the pawn along {name}"),
            ));
        }
    }
    None
}

fn lucena(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Rook])?;
    it.has([5, 5], [1, 0])?;
    let (pawn, king, enemy) = (it.ours(Role::Pawn).first()?, it.king(it.side), it.king(!it.side));
    only_if(
        it.ours(Role::Rook).any()
            && it.rank(pawn) == 7
            && !matches!(pawn.file(), File::A | File::H)
            && enemy.file().distance(pawn.file()) >= 2,
    )?;
    let claim = |clause| Claim::new(Lucena, 110, Bitboard::from_iter([it.to, pawn, king]), clause);
    match () {
        _ if it.before.is_check() => Some(claim("completes the bridge, so that the checks run out")),
        _ if king != it.ahead(pawn) => None,
        _ if it.after.is_check() => Some(claim("drives the king a file further off, before building Lucena's bridge")),
        _ => only_if(it.rank(it.to) == 4).map(|()| {
            claim("builds Lucena's bridge").with("the rook will shield the king from checks as it comes out")
        }),
    }
}

fn philidor(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Rook])?;
    it.has([5, 5], [0, 1])?;
    let (pawn, king, enemy) = (it.theirs(Role::Pawn).first()?, it.king(it.side), it.king(!it.side));
    only_if(king.distance(it.promotion_square(pawn)) <= 1 && it.rank(enemy) >= 4 && it.net() >= 0)?;
    let claim = |clause| Claim::new(Philidor, 110, Bitboard::from(it.to.rank()).with(pawn), clause);
    match (it.rank(pawn), it.rank(it.to)) {
        (4.., 3) => Some(
            claim("sets up Philidor's defence").with("the rook keeps the king off this rank until the pawn advances"),
        ),
        (3, 7..) if it.rank(it.from) == 3 => Some(
            claim("goes to check from behind, as in Philidor's defence")
                .with("the king has no shelter in front of its pawn"),
        ),
        _ => None,
    }
}

fn wrong_bishop(it: &Setting<'_>) -> Option<Claim> {
    let (pawns, bishop) = (it.theirs(Role::Pawn), it.theirs(Role::Bishop).single_square()?);
    let corner = it.promotion_square(pawns.first()?);
    only_if(
        force(it.board(), !it.side) == 3
            && Bitboard::CORNERS.contains(corner)
            && pawns.is_subset(corner.file())
            && bishop.is_light() != corner.is_light(),
    )?;
    let distance = it.king(it.side).distance(corner);
    only_if(
        distance <= 1
            || it.role() == Role::King
                && distance < it.from.distance(corner)
                && distance <= it.king(!it.side).distance(corner),
    )?;
    let clause = match () {
        _ if it.role() != Role::King => "leaves the opponent the wrong bishop",
        _ if it.from.distance(corner) <= 1 => "stays by the corner",
        _ => "heads for the corner",
    };
    Some(
        Claim::new(WrongBishop, 110, Bitboard::from(corner).with(bishop), clause)
            .with(format!("the bishop does not control {corner}, where the pawn would promote")),
    )
}

/// A bishop holds against a rook in the corner that it cannot reach.
fn fortress(it: &Setting<'_>) -> Option<Claim> {
    it.has([3, 5], [0, 0])?;
    let (bishop, king) = (it.ours(Role::Bishop).first()?, it.king(it.side));
    let corner = Bitboard::CORNERS
        .into_iter()
        .find(|corner| corner.is_light() != bishop.is_light() && corner.distance(king) <= 1)?;
    Some(Claim::new(
        Fortress,
        80,
        Bitboard::from(corner).with(bishop),
        format!("keeps the fortress around {corner}, the safe corner for this bishop"),
    ))
}

/// A rook or queen shrinks the box of a king that has no pieces left.
fn confines(it: &Setting<'_>) -> Option<Claim> {
    it.is_quiet(&[Role::Rook, Role::Queen])?;
    let king = it.king(!it.side);
    only_if(force(it.board(), !it.side) == 0 && it.net() >= 0 && !it.after.is_check())?;
    let side = |wall: u32, king: u32| {
        if king < wall {
            wall
        } else if king > wall {
            7 - wall
        } else {
            8
        }
    };
    let area = |wall: Square| {
        side(wall.file().to_u32(), king.file().to_u32()) * side(wall.rank().to_u32(), king.rank().to_u32())
    };
    only_if(area(it.to) < area(it.from) && it.board().pawns().count() <= 2)?;
    Some(Claim::new(CutOff, 48, Bitboard::from(it.to).with(king), "shuts the king into a smaller box"))
}
