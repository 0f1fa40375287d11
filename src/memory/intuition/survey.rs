//! What a model has learned, found by watching it judge many positions.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Chess, Color, Move, Position};

use super::{
    Glance, Intuition, Theme,
    chunks::{ChunkId, Scope},
    explain::Inquiry,
};
use crate::{
    advisor::Question,
    games::{Game, Ply},
    perception::View,
};

/// A chunk must have been seen in this many positions before its average means anything.
const MIN_SEEN: u32 = 15;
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
    /// In how many of the positions it was seen.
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

impl Intuition {
    /// The chunks of White's legal moves in these games, by the size of their average effect.
    pub fn strongest(&self, games: &[Game]) -> Vec<Strength> {
        let watch = |(position, recent): &(Chess, &[Ply])| {
            Inquiry::run(self, Question { position, recent, rating: None }, |inquiry| {
                let mut seen = BTreeMap::new();
                for (index, span) in inquiry.glance.layout.moves.iter().enumerate() {
                    for (place, effect) in inquiry.single_effects(index) {
                        let (id, squares) = inquiry.chunks[place];
                        seen.entry(id).or_insert((effect, span.step, squares));
                    }
                }
                seen
            })
        };
        let mut turns = Vec::new();
        for game in games {
            game.for_each_turn(None, |turn| {
                turns.extend(
                    turn.position.turn().is_white().then(|| (turn.position.clone(), &game.moves[..turn.recent.len()])),
                );
            });
        }
        let mut totals = BTreeMap::new();
        for run in turns.chunks(1024) {
            let watched: Vec<_> = run.par_iter().map(watch).collect();
            for ((position, _), seen) in run.iter().zip(watched) {
                for (id, sighting) in seen {
                    let (sum, count, example) = totals.entry(id).or_insert((0.0, 0, (position, sighting)));
                    (*sum, *count) = (*sum + f64::from(sighting.0), *count + 1);
                    if f64::from(sighting.0 - example.1.0) * *sum > 0.0 {
                        *example = (position, sighting);
                    }
                }
            }
        }
        let describe = |(id, (sum, seen, (position, (_, step, squares)))): (
            ChunkId,
            (f64, u32, (&Chess, (f32, Move, Bitboard))),
        )| Strength {
            text: id.phrase(Scope::Move, View(Color::White)),
            theme: id.family(Scope::Move).theme(),
            weight: sum / f64::from(seen),
            seen,
            example: (position.clone(), step, squares),
        };
        let mut strengths: Vec<Strength> =
            totals.into_iter().filter(|(_, total)| total.1 >= MIN_SEEN).map(describe).collect();
        strengths.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        strengths
    }

    /// The chunks that this model chooses most differently from `others` in these positions.
    pub(super) fn habits(&self, others: &Self, questions: &[Question<'_>]) -> Vec<Habit> {
        let shares = |model: &Self| {
            let (mut glance, mut sums) = (Glance::default(), vec![[0.0_f64; 2]; Scope::Move.chunks()]);
            for &question in questions {
                glance.look(model.level, &model.network, question);
                for (index, &probability) in glance.probabilities.iter().enumerate() {
                    let side = question.position.turn().fold_wb(0, 1);
                    glance
                        .places(index)
                        .for_each(|place| sums[glance.ids[place].index()][side] += f64::from(probability));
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
                if own + usual >= 10.0 && id.family(Scope::Move).voice() >= 1.0 {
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
