//! What a model has learned, found by watching it judge many positions.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Chess, Color, Move, Position};

use super::{
    Inference, Intuition, Look, Theme,
    chunks::{ChunkId, Scope},
    explain::Inquiry,
    in_general,
};
use crate::{
    advisor::{Question, Reason},
    games::{Game, Ply},
    perception::View,
};

/// A chunk must have been seen on this many moves before its average means anything.
const MIN_SEEN: u32 = 15;

/// How many reasons of one theme are listed for moves, and how many against.
const LISTED_OF_A_THEME: usize = 3;
const HABITS: usize = 12;
const HABITS_OF_A_THEME: usize = 3;

/// A chunk, and what it does to the moves that have it.
#[derive(Clone, Debug)]
pub struct Strength {
    /// The chunk in words, for a mover who has White.
    pub text: String,
    /// What it is about.
    pub theme: Theme,
    /// What it adds to a move's score or log-odds, on average.
    pub weight: f64,
    /// On how many moves it was seen.
    pub seen: u32,
    /// A position in which it counts most, the move that has it, and the squares it covers.
    pub example: (Chess, Move, Bitboard),
}

/// A chunk that one player's moves have more or less often than other players' would in the same positions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habit {
    /// The chunk in words.
    pub text: String,
    /// The share of the player's moves that have it, in percent, by the adapted model.
    pub player: f64,
    /// The same by the model that it started from.
    pub others: f64,
}

/// One chunk's effects, added up.
#[derive(Clone, Copy, Default)]
struct Sightings<'a> {
    sum: f64,
    count: u32,
    /// Where it was weakest and strongest: its effect, the position, the move and the squares.
    extremes: Option<[(f64, &'a Chess, Move, Bitboard); 2]>,
}

/// Every move's reasons, without their squares.
fn reasons_of(inquiry: &mut Inquiry<'_>) -> Vec<(Theme, Move, Reason)> {
    let (weighed, moves) = (inquiry.weigh(), inquiry.inference.layout.moves.iter().map(|span| span.mv));
    let all =
        moves.enumerate().flat_map(|(index, mv)| weighed.reasons(index, mv).into_iter().map(move |own| (mv, own)));
    all.filter_map(|(mv, (theme, reason))| Some((theme, mv, Reason { text: in_general(&reason.text)?, ..reason })))
        .collect()
}

/// Every move's chunks of one theme.
fn chunks_of(inquiry: &mut Inquiry<'_>, theme: Theme) -> Vec<(Theme, Move, Reason)> {
    let (chunks, mut seen) = (inquiry.chunks(), Vec::new());
    for (index, span) in inquiry.inference.layout.moves.iter().enumerate() {
        let is_wanted = |&place: &usize| chunks[place].0.family(Scope::Move).theme() == theme;
        let places = Vec::from_iter(inquiry.inference.places(index).filter(is_wanted));
        seen.extend(places.iter().zip(inquiry.effects(index, &places)).map(|(&place, effect)| {
            let (id, squares) = chunks[place];
            (
                theme,
                span.mv,
                Reason { squares, text: id.phrase(Scope::Move, View(Color::White)), weight: effect.into() },
            )
        }));
    }
    seen
}

impl Intuition {
    /// The reasons for and against White's legal moves in these games, by the size of their average weight. With a theme,
    /// it is that theme's chunks one by one, as the network has them.
    pub fn strongest(&self, games: &[Game], theme: Option<Theme>) -> Vec<Strength> {
        let mut turns = Vec::new();
        for game in games {
            game.for_each_turn(None, |turn| {
                turns.extend(
                    turn.position.turn().is_white().then(|| (turn.position.clone(), &game.moves[..turn.recent.len()])),
                );
            });
        }
        let watch = |(position, recent): &(Chess, &[Ply])| {
            Inquiry::run(self, Question::new(position).after(recent), |inquiry| match theme {
                Some(theme) => chunks_of(inquiry, theme),
                None => reasons_of(inquiry),
            })
        };
        let mut totals = BTreeMap::<String, (Theme, Sightings<'_>)>::new();
        for run in turns.chunks(256) {
            for ((position, _), seen) in run.iter().zip(run.par_iter().map(watch).collect::<Vec<_>>()) {
                for (theme, mv, Reason { squares, text, weight }) in seen {
                    let ((_, total), here) =
                        (totals.entry(text).or_insert((theme, Sightings::default())), (weight, position, mv, squares));
                    let [least, most] = total.extremes.unwrap_or([here; 2]);
                    let extremes =
                        Some([if weight < least.0 { here } else { least }, if weight > most.0 { here } else { most }]);
                    *total = Sightings { sum: total.sum + weight, count: total.count + 1, extremes };
                }
            }
        }
        let describe = |(text, (theme, total)): (String, (Theme, Sightings<'_>))| {
            let (_, position, mv, squares) =
                total.extremes.filter(|_| total.count >= MIN_SEEN)?[usize::from(total.sum > 0.0)];
            let (weight, example) = (total.sum / f64::from(total.count), (position.clone(), mv, squares));
            Some(Strength { text, theme, weight, seen: total.count, example })
        };
        let mut found = Vec::from_iter(totals.into_iter().filter_map(describe));
        found.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        let mut listed = BTreeMap::new();
        found.retain(|own| {
            theme.is_some()
                || *listed.entry((own.theme, own.weight > 0.0)).and_modify(|count| *count += 1).or_insert(1)
                    <= LISTED_OF_A_THEME
        });
        found
    }

    /// The chunks that this model chooses most differently from `others` in these positions.
    pub(super) fn habits(&self, others: &Self, questions: &[Question<'_>]) -> Vec<Habit> {
        let shares = |model: &Self| {
            let (mut inference, mut sums) = (Inference::default(), vec![[0.0_f64; 2]; Scope::Move.chunks()]);
            for &question in questions {
                inference.run(&model.network, question, Look::All);
                for (index, &probability) in inference.probabilities.iter().enumerate() {
                    let side = question.position.turn().fold_wb(0, 1);
                    inference
                        .places(index)
                        .for_each(|place| sums[inference.ids[place].index()][side] += f64::from(probability));
                }
            }
            sums
        };
        let (own, usual) = rayon::join(|| shares(self), || shares(others));
        let mut differences = Vec::new();
        for (side, color) in Color::ALL.into_iter().enumerate() {
            let turns = questions.iter().filter(|question| question.position.turn() == color).count() as f64;
            for (id, (own, usual)) in (0..).map(ChunkId).zip(own.iter().zip(&usual)) {
                let (own, usual) = (own[side], usual[side]);
                if own + usual >= 10.0 && (own - usual).abs() > 0.01 * usual && id.is_plain() {
                    // The difference in standard errors, so that common and rare chunks compare.
                    differences.push((
                        (own - usual).abs() / (own + usual).sqrt(),
                        id,
                        color,
                        [own, usual].map(|sum| 100.0 * sum / turns),
                    ));
                }
            }
        }
        differences.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut told = BTreeMap::new();
        differences.retain(|(_, id, ..)| {
            *told.entry(id.family(Scope::Move).theme()).and_modify(|count| *count += 1).or_insert(1)
                <= HABITS_OF_A_THEME
        });
        let describe = |(_, id, color, [player, others]): (f64, ChunkId, Color, [f64; 2])| Habit {
            text: format!("as {}, {}", color.fold_wb("White", "Black"), id.phrase(Scope::Move, View(color))),
            player,
            others,
        };
        differences.into_iter().take(HABITS).map(describe).collect()
    }
}
