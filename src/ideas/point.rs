//! From claims to ideas, and from ideas to one or two sentences.

use shakmaty::{Move, Position};

use super::{Idea, Point};
use crate::perception::{
    Played,
    purposes::{Claim, IdeaKind::*, role_name},
};

const MAX_IDEAS: usize = 3;
/// A second idea is worth saying from here on.
const NOTABLE: i32 = 30;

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
        _ if [first, second].iter().all(|claim| claim.clause.starts_with("prepares"))
            && first.kind != Threat
            && first.line.is_empty() =>
        {
            true
        }
        _ if first.target.is_some() && first.target == second.target => true,
        (Threat, Threat) => false,
        (Manoeuvre | OpenDiagonal, Threat) if second.worth < 40 => {
            second.target.is_some_and(|next| first.squares.contains(next.to()))
        }
        (Threat, Manoeuvre) if first.worth < 40 => first.target.is_some_and(|next| second.squares.contains(next.to())),
        (one, other) if one == other => true,
        (
            Threat | Defence | Centre | OpenFile | Pin | RookBehindPawn | Blockade | SeventhRank,
            Pressure | WeakPawn | Protection | Centre,
        ) => is_about_same,
        (Development | Outpost | OpenFile | SeventhRank | OpenDiagonal | Blockade, Activity)
        | (Development, Castling)
        | (OpenDiagonal, Development)
        | (BadBishop | BishopPair, Exchange | Simplification)
        | (Simplification, BishopPair) => true,
        (PawnStorm | MinorityAttack | Breakthrough, Space | PawnBreak)
        | (Centre, Space)
        | (Opposition | KeySquare | WrongBishop, KingActivity) => true,
        (Blockade, KingActivity) => is_about_same,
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
    let looks_ahead =
        |claim: &Claim| ["prepares", "can be", "threatens"].iter().any(|verb| claim.clause.starts_with(verb));
    looks_ahead(first) && looks_ahead(second) || second.clause.starts_with("can be")
}

/// The piece that a threat is against.
fn attacked(claim: &Claim) -> Option<&str> {
    claim.clause.strip_prefix("attacks ").filter(|_| claim.kind == Threat)?.split(',').next()
}

/// What speaks for a move, without a capital or a full stop.
fn praise(merits: &[Claim]) -> Option<(String, Option<String>)> {
    let (first, rest) = merits.split_first().filter(|(first, _)| !first.clause.starts_with("can be"))?;
    let is_whole = first.worth > 244;
    let second =
        rest.iter().find(|claim| claim.kind == Theory && (!is_whole || first.material.is_some())).or_else(|| {
            let is_how = |claim: &&Claim| {
                first.material.is_none() && claim.detail.is_none() && !claim.line.is_empty() && first.detail.is_some()
            };
            if is_whole {
                rest.iter().find(is_how)
            } else {
                rest.first().filter(|claim| {
                    claim.worth >= NOTABLE.min(first.worth - 10).max(first.worth.min(110) / 2 - 5)
                        && !is_sequel(first, claim)
                })
            }
        });
    Some(match second {
        None => (words(first), None),
        Some(how) if is_whole && how.kind != Theory => (format!("{}, and {}", how.clause, words(first)), None),
        Some(second) if let [Some(one), Some(other)] = [first, second].map(attacked) => {
            (format!("attacks {one} and {other}"), None)
        }
        Some(second)
            if second.clause.starts_with("cannot") && !first.clause.contains(',') && first.detail.is_none() =>
        {
            (format!("{}, but {}", first.clause, second.clause), None)
        }
        Some(second) if first.detail.is_some() || first.clause.contains(',') || second.clause.contains(", and") => {
            (words(first), Some(words(second)))
        }
        Some(second) => (format!("{}, and {}", first.clause, words(second)), None),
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
                    && faults.iter().chain(own).all(|other| other.clause != first.clause)
            }) {
                Some(first) => format!("{} was {verb}: it {}.", best.san(), first.clause),
                None => format!("{} was {verb}.", best.san()),
            }
        })
    };
    let is_missed = |fault: &Claim| better.is_some_and(|(best, _)| fault.line.first() == Some(&best.mv));
    let sentences = match (faults.first(), praise(&merits)) {
        (Some(fault), _) if !is_missed(fault) => [Some(sentence(&words(fault), true)), instead("better")],
        (Some(fault), _) if fault.worth > 1240 => [Some(sentence(&words(fault), true)), None],
        (_, Some((first, _))) if better.is_some() => {
            [Some(sentence(&first, false)), instead("stronger").map(|text| format!("But {text}"))]
        }
        (_, Some((first, second))) => [
            Some(sentence(&first, false)),
            second.map(|second| {
                format!(
                    "It {}{second}.",
                    if second.starts_with("cannot") || second.starts_with("can be") { "" } else { "also " }
                )
            }),
        ],
        (_, None) => {
            [instead("stronger").or(Some(format!("Moves the {} to {}.", role_name(played.role()), played.to))), None]
        }
    };
    let uci = |mv: &Move| mv.to_uci(played.before.castles().mode()).to_string();
    let idea = |claim: Claim| Idea {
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
