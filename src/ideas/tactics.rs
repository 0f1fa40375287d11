//! A gain in words: what is won, and by which motifs.

use shakmaty::{Board, Move, Position};

use super::{
    analysis::{Gain, spoils},
    motifs::{Combination, mate_pattern},
};
use crate::{
    games::numbered,
    perception::{
        Played, material,
        purposes::{Claim, IdeaKind::*, Tense::*, role_name},
    },
};

/// "after Kxf7, Ng5+ forks the king and the queen", of a line whose first move has been named.
fn later(line: &[Played], at: usize, clause: &str) -> String {
    let between = numbered(&line[1].before, line[1..at].iter().map(|played| Some(played.mv)));
    format!("after {}, {} {clause}", if at == 2 { line[1].san() } else { between }, line[at].san())
}

/// What the first move of a gain does. The first claim says it all, and the others name its further motifs. Material
/// is counted from `baseline`.
pub(super) fn claims(gain: &Gain, baseline: &Board, previous: Option<Move>) -> Vec<Claim> {
    let (line, first, last) = (&gain.line[..], &gain.line[0], &gain.line[gain.line.len() - 1]);
    let (mut motifs, written) =
        (Combination { line, previous }.motifs(), numbered(&first.before, gain.moves().into_iter().map(Some)));
    let mut head = match gain.material {
        None => {
            let pattern = mate_pattern(last);

            match line.len().div_ceil(2) {
                1 if pattern.kind == Mate => Claim { clause: "is checkmate".into(), ..pattern },
                1 => Claim { clause: format!("is {}", pattern.clause), ..pattern },
                // The defence in a long line is not always the most stubborn.
                5.. => Claim { clause: format!("forces {}", pattern.clause), ..pattern }
                    .with(format!("{} and so on", numbered(&first.before, line[..5].iter().map(|own| Some(own.mv))))),
                moves => Claim { clause: format!("forces {} in {moves}", pattern.clause), ..pattern }.with(written),
            }
        }
        Some(pawns) => {
            let promoted = line.iter().step_by(2).find_map(|played| played.mv.promotion());
            let is_recovery = material(last.board(), first.side) <= material(baseline, first.side);
            let won = spoils(if is_recovery { first.before.board() } else { baseline }, last.board(), first.side);
            let wins = match first.mv.promotion() {
                Some(role) if line.len() == 1 => format!("promotes to a {}", role_name(role)),
                _ if won == "a new queen" => "gets a new queen".into(),
                _ if is_recovery => format!("wins back {won}"),
                _ => format!("wins {won}"),
            };
            let taken = line.iter().step_by(2).filter(|played| played.mv.is_capture()).map(|played| played.to);
            let plain = Claim::new(
                if promoted.is_some() { Promotion } else { WinsMaterial },
                0,
                taken.chain([first.to]).collect::<shakmaty::Bitboard>(),
                &wins,
            );
            let (now, then) = (
                motifs.iter().position(|(at, _)| *at == 0),
                motifs.iter().find(|(at, motif)| {
                    *at > 0 && matches!(motif.kind, Fork | Pin | Skewer | DiscoveredAttack | DoubleCheck | TrappedPiece)
                }),
            );
            let is_plain = line.len() <= 2
                || now.is_some_and(|now| line.len() <= 4 && matches!(motifs[now].1.kind, Fork | Skewer | TrappedPiece));
            let detail = then.map(|(at, motif)| later(line, *at, &motif.clause)).or((!is_plain).then_some(written));
            let clause = match now.map(|now| &motifs[now].1) {
                Some(motif) if motif.kind == HangingPiece && line.len() == 1 && !wins.contains(" for ") => {
                    motif.clause.clone()
                }
                Some(motif) if motif.kind == Sacrifice => format!("{} and comes out with {won}", motif.clause),
                Some(motif) if motif.kind != HangingPiece => format!("{}, and {wins}", motif.clause),
                _ if line.len() == 1 && won == "a pawn" && first.before.board().pawns().contains(first.to) => {
                    format!("wins the pawn on {}", first.to)
                }
                _ => wins,
            };
            let named =
                if motifs.first().is_some_and(|(_, motif)| motif.worth >= 45) { motifs.remove(0).1 } else { plain };
            Claim { clause, detail, worth: 250 + 20 * pawns, material: Some(pawns), ..named }
        }
    };
    head.line = gain.moves();
    let mut claims = vec![head];
    let in_variations = gain.variations.iter().map(|line| (&line[..], Combination { line, previous }.motifs()));
    for (line, motifs) in [(line, motifs)].into_iter().chain(in_variations) {
        for (at, motif) in motifs {
            let clause = if at == 0 { motif.clause.clone() } else { format!("prepares {}", line[at].san()) };
            let (detail, moves) =
                ((at > 0).then(|| later(line, at, &motif.clause)), line.iter().map(|played| played.mv).collect());
            if at <= 6 && claims.iter().all(|earlier| earlier.kind != motif.kind) {
                claims.push(Claim {
                    tense: if at == 0 { Effect } else { Intention },
                    clause,
                    detail,
                    worth: claims[0].worth - 100 + motif.worth,
                    line: moves,
                    ..motif
                });
            }
        }
    }
    claims
}
