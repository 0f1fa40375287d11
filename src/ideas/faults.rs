//! What speaks against a move: what it allows, and what it misses.

use shakmaty::{Bitboard, KnownOutcome, Move, Position, Role, Square};

use super::{
    analysis::{Analysis, inroad},
    merits::{Prospect, baseline},
    motifs::Combination,
    tactics,
    threats::{Threat, mate_with},
};
use crate::{
    Result,
    games::{Game, Ply, numbered},
    perception::{
        Played, attackers, defenders, material_gain,
        purposes::{Claim, IdeaKind::*, Tense::Failure, listed, piece_on, purposes, side_name},
        worth,
    },
    search::{Line, Tablebases, Value},
};

/// Added to the worth of a fault, so that it comes before any merit.
pub(super) const AGAINST: i32 = 2000;

/// How much worse a move is than the best.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Loss {
    None,
    /// Enough to be worth a word if something concrete shows it.
    Slight,
    Serious,
}

impl Loss {
    /// Both are in Lichess's pawns.
    pub fn between(best: Value, own: Value) -> Self {
        let (points, centipawns) = (best.winning_chance() - own.winning_chance(), best.centipawns() - own.centipawns());
        let is_short = |value: Value| value.mate().is_some_and(|moves| (-5..=6).contains(&moves));
        let is_mate_at_stake = is_short(best) && best.centipawns() > 0 && own.mate().is_none()
            || is_short(own) && own.centipawns() < 0 && best.mate().is_none();
        match () {
            _ if points >= 10.0 => Self::Serious,
            // Where the game is decided, the chances hardly move, and a piece is still a piece.
            _ if points >= 5.0
                || is_mate_at_stake
                || centipawns >= 400 && own.centipawns().abs() < 1700 && best.mate().is_none() =>
            {
                Self::Slight
            }
            _ => Self::None,
        }
    }
}

/// A move's fork, discovered attack or pin, where it is safe and the search has shown that it hurts.
pub(super) fn blow(played: &Played) -> Option<Claim> {
    let (board, targets) = (played.board(), played.targets() & !played.board().pawns());
    let is_prey = |&(slider, prey): &(Square, Square)| {
        worth(board, prey) > worth(board, slider) || worth(board, prey) > 1 && defenders(board, prey).is_empty()
    };
    match played.discoveries().find(is_prey) {
        _ if played.net() < 0 || attackers(board, played.to, !played.side).any() && played.mv.is_capture() => None,
        _ if targets.more_than_one() => Some(Claim::new(
            Fork,
            60,
            targets.with(played.to),
            format!("forks {}", listed(targets.into_iter().map(|square| piece_on(board, square)))),
        )),
        Some((slider, prey)) => Some(Claim::new(
            DiscoveredAttack,
            60,
            Bitboard::from(slider).with(prey),
            format!("uncovers an attack on {}", piece_on(board, prey)),
        )),
        None => purposes(played).into_iter().find(|claim| claim.kind == Pin && claim.worth >= 55),
    }
}

fn against(claim: Claim, clause: String) -> Claim {
    Claim { against: true, clause, worth: claim.worth + AGAINST, target: None, ..claim }
}

/// The opponent's combination, if the best move does not lose as much.
pub(super) fn allowed(
    analysis: &mut Analysis<'_>,
    own: &Prospect,
    best: &Prospect,
    standing: Option<&Threat>,
) -> Result<Vec<Claim>> {
    let mut loss = |Prospect { played, reply, .. }: &Prospect| {
        analysis.forced_gain(&[Some(played.mv)], &reply.moves, reply.value, material_gain(played.mv))
    };
    let Some(gain) = loss(own)? else { return Ok(Vec::new()) };
    if gain.material.is_some() && loss(best)?.is_some_and(|other| other.size() >= gain.size()) {
        return Ok(Vec::new());
    }
    let (played, first) = (&own.played, &gain.line[0]);
    let was_threatened = standing.is_some_and(|(threat, _)| threat.line[0].mv == first.mv);
    let verb = if was_threatened { "does not stop" } else { "allows" };
    let allows = format!("{verb} {}", first.spoken());
    let describe = |(place, claim): (usize, Claim)| {
        let is_plain = place == 0 && gain.line.len() <= 2 && matches!(claim.kind, HangingPiece | WinsMaterial);
        let clause = match claim.clause.split_once(' ') {
            Some(("is", "checkmate")) => allows.clone(),
            Some(("is", name)) => format!("{verb} {}, {name}", first.san()),
            _ if is_plain && gain.line.len() == 1 && !played.mv.is_capture() && first.to != played.to => {
                format!("loses {} to {}", piece_on(played.board(), first.to), first.san())
            }
            _ if is_plain => format!(
                "loses {} to {}",
                super::analysis::spoils(played.before.board(), gain.line[gain.line.len() - 1].board(), first.side),
                first.san()
            ),
            _ => format!("{allows}, which {}", claim.clause),
        };
        let line = [&[played.mv], &claim.line[..]].concat();
        Claim { line, material: claim.material.map(|pawns| -pawns), ..against(claim, clause) }
    };
    Ok(tactics::claims(&gain, played.before.board(), Some(played.mv)).into_iter().enumerate().map(describe).collect())
}

/// A line that picks something up, though not by force. `verb` says what the move has to do with it.
fn unforced(line: &[Played], previous: Option<Move>, verb: &str) -> Claim {
    let (first, last, moves) = (&line[0], &line[line.len() - 1], Vec::from_iter(line.iter().map(|own| own.mv)));
    let written = numbered(&first.before, moves.iter().copied().map(Some));
    let motif = Combination { line, previous }.motifs().into_iter().find(|(at, motif)| *at == 0 && motif.worth >= 50);
    let prize = if last.mv.is_capture() {
        format!("takes {}", piece_on(last.before.board(), last.to))
    } else {
        "promotes".into()
    };
    let plain = Claim::new(
        if last.mv.is_capture() { WinsMaterial } else { Promotion },
        0,
        Bitboard::from(first.to).with(last.to),
        "",
    );
    let (claim, clause) = match motif {
        Some((_, motif)) => (
            Claim { detail: (line.len() > 1).then_some(written), ..motif.clone() },
            format!("{verb} {}, which {}", first.san(), motif.clause),
        ),
        None if line.len() == 1 => (plain, format!("{verb} {}, which {prize}", first.san())),
        None => (plain, format!("{verb} {written}, which {prize}")),
    };
    Claim { line: moves, worth: 200 + AGAINST, ..against(claim, clause) }
}

/// Where nothing is forced: what the opponent picks up in the best line after the move, or else the best move in its own.
pub(super) fn shown(analysis: &mut Analysis<'_>, own: &Prospect, best: &Prospect) -> Result<Option<Claim>> {
    let mut inroads = |Prospect { played, reply, .. }: &Prospect| -> Result<_> {
        let lost = |reply: &[Move]| inroad(&played.after, reply, material_gain(played.mv));
        let won = |reply: &[Move]| inroad(&played.before, &[&[played.mv], reply].concat(), 0);
        let longer = analysis.lengthened(&[Some(played.mv)], &reply.moves)?;
        Ok([lost(&reply.moves).or(lost(&longer)), won(&reply.moves).or(won(&longer))])
    };
    let ([lost, won], [lost_anyway, won_by_best]) = (inroads(own)?, inroads(best)?);
    let differs = |line: &[Played], other: &Option<Vec<Played>>| {
        let prize = |line: &[Played]| {
            line.last().map(|last| {
                (last.mv.capture(), last.mv.capture().filter(|&role| role == Role::Pawn).map(|_| last.to.file()))
            })
        };
        other.as_ref().is_none_or(|other| prize(other) != prize(line))
    };
    let (is_allowed, is_missed) =
        (|line: &Vec<Played>| differs(line, &lost_anyway), |line: &Vec<Played>| line.len() <= 7 && differs(line, &won));
    let (mut allowed, mut missed) = (lost.filter(is_allowed), won_by_best.filter(is_missed));
    // An engine is in no hurry to cash in. A short line that keeps most of the difference shows the fault as well as its first choice.
    let slack = (own.reply.value.centipawns() - best.reply.value.centipawns()).clamp(0, 400) / 3;
    let mut others = |plies: &[Ply], least: i32| -> Result<Vec<Line>> {
        Ok(Vec::from_iter(
            analysis.lines(plies, 16.0, 4)?.into_iter().filter(|line| line.value.centipawns() >= least - slack),
        ))
    };
    if allowed.is_none() && missed.is_none() {
        let (played, shortest) = (&own.played, Vec::len);
        let (replies, choices) =
            (others(&[Some(played.mv)], own.reply.value.centipawns())?, others(&[], -best.reply.value.centipawns())?);
        allowed = replies
            .iter()
            .filter_map(|line| inroad(&played.after, &line.moves, material_gain(played.mv)))
            .filter(|line| line.len() <= 3 && is_allowed(line))
            .min_by_key(shortest);
        let choices = choices.iter().filter(|line| line.moves.first() != Some(&played.mv));
        missed = choices
            .filter_map(|line| inroad(&played.before, &line.moves, 0))
            .filter(|line| line.len() <= 3 && is_missed(line))
            .min_by_key(shortest);
    }
    let missed = missed.filter(|line| allowed.as_ref().is_none_or(|other| line.len() + 2 < other.len()));
    let previous = analysis.game.moves.last().copied().flatten();
    Ok(missed.map(|line| unforced(&line, previous, "misses")).or_else(|| {
        let claim = unforced(&allowed?, Some(own.played.mv), "allows");
        Some(Claim { line: [&[own.played.mv], &claim.line[..]].concat(), ..claim })
    }))
}

/// What the opponent's best reply does, where it wins nothing by force and the best move would not have allowed it.
pub(super) fn conceded(analysis: &mut Analysis<'_>, own: &Prospect, best: &Prospect) -> Result<Option<Claim>> {
    let line = own.line();
    let Some(reply) = line.get(1).filter(|reply| best.reply.moves.first() != Some(&reply.mv)) else { return Ok(None) };
    let held = |claim: Claim| {
        let clause =
            format!("allows {}, which {}", reply.san(), claim.clause.split(", which").next().unwrap_or_default());
        Claim { line: vec![own.played.mv, reply.mv], detail: None, ..against(claim, clause) }
    };
    if let Some(claim) = blow(reply) {
        return Ok(Some(held(claim)));
    }
    let game = Game {
        start: analysis.game.start.clone(),
        moves: [&analysis.game.moves[..], &[Some(own.played.mv)]].concat(),
        ..Game::default()
    };
    let mut next =
        Analysis { engine: analysis.engine, game: &game, position: reply.before.clone(), nodes: analysis.nodes };
    let answer = next.search(&[Some(reply.mv)], 1.0)?;
    let merits = Prospect { played: reply.clone(), reply: answer, gain: None }.merits(&mut next, None, None)?;
    let is_telling = |claim: &Claim| {
        claim.worth >= 55
            && !matches!(
                claim.kind,
                Recapture | Escape | Defence | Castling | Theory | Development | Exchange | Simplification
            )
    };
    Ok(merits.into_iter().find(is_telling).map(held))
}

/// The best move's combination, if the move wins less.
pub(super) fn missed(analysis: &Analysis<'_>, own: &Prospect, best: &Prospect) -> Vec<Claim> {
    let gain = best.gain.as_ref().filter(|gain| {
        gain.size() > own.gain.as_ref().map_or(0, |own| own.size())
            && (gain.size() > 1 || best.played.mv.is_capture() || best.played.after.is_check())
    });
    let claims =
        gain.map(|gain| tactics::claims(gain, &baseline(analysis.game), analysis.game.moves.last().copied().flatten()));
    claims.into_iter().flatten().map(|claim| passed_over(&best.played, claim)).collect()
}

/// What a better move does, held against the move that was played.
pub(super) fn passed_over(better: &Played, claim: Claim) -> Claim {
    let clause = match claim.clause.split_once(' ') {
        Some(("is", "checkmate")) => format!("misses {}", better.spoken()),
        _ => format!("misses {}, which {}", better.san(), claim.clause),
    };
    let line = if claim.line.is_empty() { vec![better.mv] } else { claim.line.clone() };
    Claim { material: None, line, worth: claim.worth + 1000, ..against(claim, clause) }
}

/// A short mate that is passed over for a much longer one.
pub(super) fn slower_mate(own: &Prospect, best: &Line) -> Option<Claim> {
    let (quick, slow) = (best.value.mate().filter(|moves| (1..=3).contains(moves))?, 1 - own.reply.value.mate()?);
    let first = Played::new(&own.played.before, *best.moves.first().filter(|_| slow >= quick + 2)?);
    let claim = Claim::new(Mate, 28, first.to, format!("misses {}", mate_with(&first, quick as usize)));
    Some(Claim { against: true, line: best.moves.clone(), ..claim.in_tense(Failure) })
}

/// A draw by the rules, where more was to be had.
pub(super) fn drawn(analysis: &Analysis<'_>, own: &Prospect) -> Option<Claim> {
    let draw = own.draw(analysis.game).filter(|draw| draw.worth > 100 || draw.kind == Perpetual)?;
    Some(against(Claim { worth: draw.worth + 1000, ..draw.clone() }, draw.clause.replace("holds a draw", "only draws")))
}

/// The worth of a known result to the side that has just moved.
pub(super) fn known_value(tables: &Tablebases, played: &Played) -> Option<i32> {
    tables
        .result(&played.after)
        .map(|result| result.winner().map_or(0, |winner| if winner == played.side { 1 } else { -1 }))
}

/// A known result that the move spoils, with the reply that shows why.
pub(super) fn spoilt(tables: &Tablebases, own: &Played, best: &Played) -> Option<Claim> {
    let is = known_value(tables, own)
        .filter(|&is| known_value(tables, best).is_some_and(|could| could > is) && !own.after.is_stalemate())?;
    let keeps = |reply: &Played| known_value(tables, reply) == Some(-is);
    let replies = own.after.legal_moves().into_iter().map(|reply| Played::new(&own.after, reply)).filter(keeps);
    let aims = replies.filter_map(|reply| Some((purposes(&reply).into_iter().next()?, reply)));
    let clause = if tables.result(&own.after) == Some(KnownOutcome::Draw) {
        "throws away the win".into()
    } else {
        format!("lets {} win", side_name(!own.side))
    };
    Some(match aims.max_by_key(|(aim, _)| aim.worth).filter(|(aim, _)| aim.worth >= 50) {
        Some((aim, reply)) => Claim {
            line: vec![own.mv, reply.mv],
            ..against(aim.clone(), clause).with(format!("{} {}", reply.san(), aim.clause))
        },
        None => against(Claim::new(Theory, 100, own.board().occupied(), ""), clause),
    })
}
