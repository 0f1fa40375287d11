//! What a model has learned, found by watching it judge many positions.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Chess, Color, Move, Position};

use super::{
    Family, Inference, Intuition, Theme,
    chunks::{ChunkId, Scope},
    explain::Inquiry,
};
use crate::{
    advisor::Question,
    games::{Game, Ply},
    perception::View,
};

/// A chunk must have been seen on this many moves before its average means anything.
const MIN_SEEN: u32 = 15;
const LISTED_OF_A_FAMILY: usize = 3;
const HABITS: usize = 12;
const HABITS_OF_A_THEME: usize = 3;

/// A chunk, and what it does to the moves that have it.
#[derive(Clone, Debug)]
pub struct Strength {
    /// The chunk in words, for a mover who has White.
    pub text: String,
    /// What it is about.
    pub theme: Theme,
    /// What it adds to a move's score, on average.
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
    extremes: Option<[(f32, &'a Chess, Move, Bitboard); 2]>,
}

impl Intuition {
    /// The chunks of White's legal moves in these games, by the size of their average effect. With a theme, that is
    /// all of its chunks; without, the few strongest of each family that a player would name.
    pub fn strongest(&self, games: &[Game], theme: Option<Theme>) -> Vec<Strength> {
        let mut turns = Vec::new();
        for game in games {
            game.for_each_turn(None, |turn| {
                turns.extend(
                    turn.position.turn().is_white().then(|| (turn.position.clone(), &game.moves[..turn.recent.len()])),
                );
            });
        }
        let is_listed =
            |id: ChunkId| theme.map_or_else(|| id.voice() >= 1.0, |theme| theme == id.family(Scope::Move).theme());
        let watch = |(position, recent): &(Chess, &[Ply])| {
            Inquiry::run(self, Question { position, recent, rating: None }, |inquiry| {
                let mut seen = Vec::new();
                for (index, span) in inquiry.inference.layout.moves.iter().enumerate() {
                    let is_wanted = |&place: &usize| is_listed(inquiry.chunks[place].0);
                    let places = Vec::from_iter(inquiry.inference.places(index).filter(is_wanted));
                    let effects = places.iter().zip(inquiry.effects(index, places.chunks(1)));
                    seen.extend(effects.map(|(&place, effect)| (inquiry.chunks[place], span.mv, effect)));
                }
                seen
            })
        };
        let mut totals = vec![Sightings::default(); Scope::Move.chunks()];
        for run in turns.chunks(256) {
            for ((position, _), seen) in run.iter().zip(run.par_iter().map(watch).collect::<Vec<_>>()) {
                for ((id, squares), mv, effect) in seen {
                    let (total, here) = (&mut totals[id.index()], (effect, position, mv, squares));
                    let [least, most] = total.extremes.unwrap_or([here; 2]);
                    let extremes =
                        Some([if effect < least.0 { here } else { least }, if effect > most.0 { here } else { most }]);
                    *total = Sightings { sum: total.sum + f64::from(effect), count: total.count + 1, extremes };
                }
            }
        }
        let mut found: Vec<_> = (0..).map(ChunkId).zip(totals).filter(|(_, total)| total.count >= MIN_SEEN).collect();
        let mean = |total: &Sightings<'_>| total.sum / f64::from(total.count);
        found.sort_by(|a, b| mean(&b.1).abs().total_cmp(&mean(&a.1).abs()));
        let mut listed = vec![0; Family::ALL.len()];
        found.retain(|(id, _)| {
            let family = id.family(Scope::Move);
            listed[family as usize] += 1;
            theme.is_some() || listed[family as usize] <= LISTED_OF_A_FAMILY
        });
        let describe = |(id, total): (ChunkId, Sightings<'_>)| {
            let (_, position, mv, squares) = total.extremes?[usize::from(total.sum > 0.0)];
            let (text, theme) = (id.phrase(Scope::Move, View(Color::White)), id.family(Scope::Move).theme());
            Some(Strength {
                text,
                theme,
                weight: mean(&total),
                seen: total.count,
                example: (position.clone(), mv, squares),
            })
        };
        found.into_iter().filter_map(describe).collect()
    }

    /// The chunks that this model chooses most differently from `others` in these positions.
    pub(super) fn habits(&self, others: &Self, questions: &[Question<'_>]) -> Vec<Habit> {
        let shares = |model: &Self| {
            let (mut inference, mut sums) = (Inference::default(), vec![[0.0_f64; 2]; Scope::Move.chunks()]);
            for &question in questions {
                inference.run(&model.network, question);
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
                if own + usual >= 10.0 && (own - usual).abs() > 0.01 * usual && id.voice() >= 1.0 {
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
