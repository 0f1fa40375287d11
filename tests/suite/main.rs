//! Tests through the public interfaces, in one program so that it is linked once.

mod annotations;
mod beauty;
mod cases;
mod clamp;
#[cfg(feature = "cli")]
mod cli;
mod conditions;
mod connectivity;
mod engine;
#[cfg(all(feature = "cli", unix))]
mod hardship;
mod ideas;
mod input;
mod intuition;
mod judgement;
#[cfg(all(feature = "cli", unix))]
mod manual;
mod mates;
mod memories;
mod notation;
#[cfg(all(feature = "cli", unix))]
mod outputs;
#[cfg(all(feature = "cli", unix))]
mod outside;
mod parts;
#[cfg(feature = "cli")]
mod people;
mod pgn;
mod plans;
mod review;
mod scoring;
#[cfg(feature = "cli")]
mod serve;
mod sources;
mod store;
#[cfg(feature = "cli")]
mod studies;
#[cfg(feature = "cli")]
mod types;
mod uci;

use std::sync::LazyLock;

use degroot::{
    games::{Game, Reader, SAMPLE},
    shakmaty::{Chess, Position},
};
use proptest::{prelude::ProptestConfig, test_runner::RngSeed};

static SAMPLE_GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| Reader::new(&[SAMPLE], &()).collect().unwrap().0);

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// A game of random legal moves.
fn random_game(start: Chess, seed: u64, plies: usize) -> Game {
    let (mut random, mut position) = (fastrand::Rng::with_seed(seed), start.clone());
    let step = || random.choice(position.legal_moves()).inspect(|&step| position.play_unchecked(step));
    Game { moves: std::iter::from_fn(step).take(plies).map(Some).collect(), start, ..Game::default() }
}

/// The same position with the colours swapped.
fn mirrored(position: &Chess) -> Chess {
    let setup = position.to_setup(degroot::shakmaty::EnPassantMode::Legal).into_mirrored();
    setup.position(position.castles().mode()).unwrap()
}

/// Some of the sample's games as PGN.
fn sample_pgn(games: std::ops::Range<usize>) -> String {
    SAMPLE_GAMES[games].iter().map(|game| format!("{game}\n")).collect()
}

/// Every position of a game's main line.
fn positions(game: &Game) -> Vec<Chess> {
    let mut all = vec![game.start.clone()];
    for &ply in &game.moves {
        all.push(Game { start: all[all.len() - 1].clone(), moves: vec![ply], ..Game::default() }.end());
    }
    all
}

/// How many inputs a fuzzing test tries.
fn fuzz_cases(usual: u32) -> u32 {
    std::env::var("FUZZ_CASES").map_or(usual, |cases| cases.parse().unwrap())
}
