//! From claims to ideas, and from ideas to one or two sentences.

use shakmaty::{Move, Position};

use super::{Idea, Point};
use crate::perception::{
    Played,
    purposes::{Claim, IdeaKind::*, Tense::*, role_name},
};

const MAX_IDEAS: usize = 3;
/// A second idea is worth saying from here on.
pub(super) const NOTABLE: i32 = 30;

/// A claim that is worth more is a combination, which is told alone.
const WHOLE: i32 = 244;

fn words(claim: &Claim) -> String {
    claim.detail.as_ref().map_or(claim.clause.clone(), |detail| format!("{}: {detail}", claim.clause))
}

fn sentence(words: &str, is_against: bool) -> String {
    if is_against { format!("This {words}.") } else { format!("{}{}.", words[..1].to_uppercase(), &words[1..]) }
}

/// Whether the second would only say the first again.
fn repeats(first: &Claim, second: &Claim) -> bool {
    let is_about_same = (first.squares & second.squares).more_than_one();
    match (first.kind, second.kind) {
        _ if first.against != second.against => false,
        _ if first.target.is_some() && first.target == second.target => true,
        (Threat, Threat) => false,
        _ if first.tense == Intention
            && second.tense == Intention
            && second.kind != Threat
            && first.kind != Threat
            && first.line.is_empty() =>
        {
            true
        }
        (Manoeuvre | OpenDiagonal, Threat) if second.worth < 40 => {
            second.target.is_some_and(|next| first.squares.contains(next.to()))
        }
        (Threat, Manoeuvre) if first.worth < 40 => first.target.is_some_and(|next| second.squares.contains(next.to())),
        (one, other) if one == other => true,
        (
            Threat | Defence | Centre | OpenFile | Pin | RookBehindPawn | Blockade | SeventhRank,
            Pressure | WeakPawn | Protection | Centre,
        ) => is_about_same,
        (Development | Outpost | OpenFile | SeventhRank | OpenDiagonal | Blockade | Manoeuvre, Activity)
        | (Development, Castling)
        | (OpenDiagonal, Development)
        | (BadBishop | BishopPair, Exchange | Simplification)
        | (Simplification, BishopPair) => true,
        (PawnStorm | MinorityAttack | Breakthrough, Space | PawnBreak)
        | (Centre, Space)
        | (Opposition | KeySquare | WrongBishop, KingActivity) => true,
        (Blockade, KingActivity) | (KingSafety, Defence) | (Defence, KingSafety) => is_about_same,
        (Lucena | Philidor | RookBehindPawn, OpenFile | CutOff | Check)
        | (Perpetual, Check)
        | (Escape, Prophylaxis) => true,

        _ => false,
    }
}

/// Drops each claim that a weightier one has said already.
pub(super) fn distinct(claims: Vec<Claim>) -> Vec<Claim> {
    claims.into_iter().fold(Vec::new(), |mut kept, claim| {
        // Beside a combination, only its own motifs and threats matter.
        let is_dwarfed = kept.first().is_some_and(|first: &Claim| {
            !first.against
                && !claim.against
                && !first.line.is_empty()
                && first.worth > 250
                && claim.worth < if first.material.is_some() { 50 } else { 250 }
                && claim.kind != Theory
                && !(claim.kind == Threat && claim.worth >= 200)
        });
        if !is_dwarfed && !kept.iter().any(|earlier| repeats(earlier, &claim)) {
            kept.push(claim);
        }
        kept
    })
}

/// Two follow-ups in one sentence are one too many.
fn is_sequel(first: &Claim, second: &Claim) -> bool {
    first.tense == Intention && second.tense == Intention || second.tense == Sequel
}

/// The piece that a threat is against.
fn attacked(claim: &Claim) -> Option<&str> {
    claim.clause.strip_prefix("attacks ").filter(|_| claim.kind == Threat)?.split(',').next()
}

/// The second thing to say of a move, if there is one.
fn companion<'a>(first: &Claim, rest: &'a [Claim]) -> Option<&'a Claim> {
    let is_whole = first.worth > WHOLE;
    let verdict = |claim: &&Claim| claim.against || claim.kind == Theory && (!is_whole || first.material.is_some());
    let is_how = |claim: &&Claim| {
        first.material.is_none() && claim.detail.is_none() && !claim.line.is_empty() && first.detail.is_some()
    };
    let least = NOTABLE.min(first.worth - 10).max(first.worth.min(110) / 2 - 5).max(20);
    let is_notable = |claim: &&Claim| claim.worth >= least && !is_sequel(first, claim);
    let other = || if is_whole { rest.iter().find(is_how) } else { rest.iter().take(2).find(is_notable) };
    rest.iter().rfind(verdict).or_else(other)
}

/// What speaks for a move: a sentence without its capital and full stop, and perhaps a whole second one.
fn praise(merits: &[Claim]) -> Option<(String, Option<String>)> {
    let (first, rest) = merits.split_first().filter(|(first, _)| first.tense != Sequel)?;
    let Some(second) = companion(first, rest) else { return Some((words(first), None)) };
    if first.worth > WHOLE && second.kind != Theory && !second.against {
        return Some((format!("{}, and {}", second.clause, words(first)), None));
    }
    let (first, second) =
        if second.tense == Deed && first.tense != Deed && (first.worth < 200 || second.kind != PawnBreak) {
            (second, first)
        } else {
            (first, second)
        };
    let is_long = first.detail.is_some() || first.clause.contains(',') || second.clause.contains(", and");
    Some(match () {
        _ if let [Some(one), Some(other)] = [first, second].map(attacked) => {
            (format!("attacks {one} and {other}"), None)
        }
        _ if is_long && second.tense == Failure => (words(first), Some(format!("But it {}.", words(second)))),
        _ if is_long => (words(first), Some(format!("It also {}.", words(second)))),
        _ => (
            format!("{}, {} {}", first.clause, if second.tense == Failure { "but" } else { "and" }, words(second)),
            None,
        ),
    })
}

/// `better` is the best move with its own merits, where the move falls short of it.
pub(super) fn compose(
    faults: Vec<Claim>,
    merits: Vec<Claim>,
    better: Option<(&Played, &[Claim])>,
    played: &Played,
) -> Point {
    let own = &merits;
    let instead = |verb: &str| {
        better.map(|(best, merits)| {
            match merits.first().filter(|first| {
                first.worth >= NOTABLE
                    && first.kind != Check
                    && !(first.tense == Deed && played.before.is_check())
                    && faults.iter().chain(own).all(|other| other.clause != first.clause)
                    && first.target.is_none_or(|stopped| {
                        faults.iter().all(|fault| fault.line.get(1) != Some(&stopped)) || first.worth < 200
                    })
            }) {
                Some(first) => format!("{} was {verb}: it {}.", best.san(), first.clause),
                None => format!("{} was {verb}.", best.san()),
            }
        })
    };
    let is_missed = |fault: &Claim| better.is_some() && fault.line.first().is_some_and(|&first| first != played.mv);
    let sentences = match (faults.first(), praise(&merits)) {
        (Some(fault), _) if !is_missed(fault) => [Some(sentence(&words(fault), true)), instead("better")],
        (Some(fault), _) if fault.worth > 1240 => [Some(sentence(&words(fault), true)), None],
        (_, Some((first, _))) if better.is_some() => {
            [Some(sentence(&first, false)), instead("stronger").map(|text| format!("But {text}"))]
        }
        (_, Some((first, second))) => [Some(sentence(&first, false)), second],
        (_, None) => {
            [instead("stronger").or(Some(format!("Moves the {} to {}.", role_name(played.role()), played.to))), None]
        }
    };
    let uci = |mv: &Move| mv.to_uci(played.before.castles().mode()).to_string();
    let idea = |claim: Claim| Idea {
        is_decisive: claim.material.is_some()
            || claim.kind == Repetition && claim.worth > 100
            || matches!(
                claim.kind,
                Mate | BackRankMate
                    | SmotheredMate
                    | Sacrifice
                    | Breakthrough
                    | Zugzwang
                    | Stalemate
                    | Perpetual
                    | FiftyMoves
            ),
        kind: claim.kind,
        text: sentence(&words(&claim), claim.against),
        squares: claim.squares,
        against: claim.against,
        line: claim.line.iter().map(uci).collect(),
        target: claim.target.as_ref().map(uci),
        material: claim.material,
    };
    let mut all = Vec::from_iter(faults.into_iter().chain(merits));
    // What comes next tells more than a third small merit.
    if let Some(place) = all
        .iter()
        .position(|claim| claim.kind == Threat)
        .filter(|&place| place >= MAX_IDEAS && all[MAX_IDEAS - 1].worth < 60)
    {
        all.swap(MAX_IDEAS - 1, place);
    }
    let ideas = all.into_iter().take(MAX_IDEAS).map(idea).collect();
    Point { point: Vec::from_iter(sentences.into_iter().flatten()).join(" "), ideas }
}
