//! Learning the engine's evaluation from a teacher's scores.

use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use rayon::prelude::*;
use shakmaty::{Chess, Position};

use super::stockfish_network::{Accumulators, Network};
use crate::{
    Error, Result,
    games::{Game, Reader, Summary, play, polyglot_key},
    memory::nnue::{Details, Sample},
    perception::{is_noisy, see_at_least},
    search::{Evaluation, Limits, Line, Searcher, Searchers},
};

const FEWEST_POSITIONS: usize = 100;
/// One position of a game in this many is scored, since neighbours teach much the same.
const STRIDE: u32 = 6;
/// How many plies a game is played on at random.
const CONTINUED: usize = 24;
/// Each search scores this many moves. Starting a search costs more than a shallow one takes.
const LINES: usize = 5;
/// How many positions one thread scores between looks at the others.
const SCORED_TOGETHER: usize = 1024;

/// Who searches, and how many positions.
#[derive(Clone, Debug)]
pub struct Teacher {
    /// A UCI engine. Without one, our engine teaches itself.
    pub engine: Option<crate::search::EngineCommand>,
    /// The most positions to learn from.
    pub positions: usize,
}

pub(super) fn require_enough(positions: usize) -> Result<()> {
    if positions < FEWEST_POSITIONS {
        return Err(Error::Invalid(format!(
            "too few positions: at least {FEWEST_POSITIONS} are needed, and there are {positions}"
        )));
    }
    Ok(())
}

impl Teacher {
    /// Learns an evaluation from the scores that searches of `depth` plies give to positions of the first games.
    /// It starts from an evaluation, or else from nothing with a width.
    ///
    /// # Errors
    ///
    /// If the games cannot be read or are too few, or an outside engine fails.
    pub fn evaluation(
        &self,
        reader: &Reader<'_>,
        start: (Option<&Evaluation>, Option<usize>),
        depth: u32,
        epochs: u32,
    ) -> Result<(Evaluation, Summary)> {
        let searchers = Searchers::new(self.engine.as_ref())?;
        let (mut samples, mut games) = (Vec::new(), 0);
        let summary = reader.read(Vec::push, |run: Vec<Game>| {
            let mut positions = Vec::new();
            for game in run {
                if samples.len() + LINES * positions.len() < self.positions {
                    games += 1;
                    positions.extend(varied_positions(&game, games));
                }
            }
            let score_all = |positions: &[Chess]| {
                searchers.with(|searcher| {
                    searcher.new_game()?;
                    let scored = positions.iter().map(|position| score(searcher, position, depth));
                    Ok(scored.collect::<Result<Vec<_>>>()?.concat())
                })
            };
            samples.extend(
                positions.par_chunks(SCORED_TOGETHER).map(score_all).collect::<Result<Vec<Vec<_>>>>()?.concat(),
            );
            Ok(())
        })?;
        samples.truncate(self.positions);
        require_enough(samples.len())?;
        let (teacher, positions) = (searchers.with(|searcher| Ok(searcher.name()))?, samples.len() as u64);
        let details = Details { teacher, depth, positions, epochs, error: 0.0, error_of_material: 0.0 };
        Ok((Evaluation::fit(samples, games, details, start, reader.progress())?, summary))
    }

    /// Learns an evaluation from the scores that a network of Stockfish's gives to positions around the first games.
    ///
    /// # Errors
    ///
    /// If the network or the games cannot be read, or the games are too few.
    pub fn evaluation_from(
        &self,
        network: &Path,
        reader: &Reader<'_>,
        start: (Option<&Evaluation>, Option<usize>),
        epochs: u32,
    ) -> Result<(Evaluation, Summary)> {
        let (network, mut samples, mut games, is_full) =
            (Network::open(network)?, Vec::new(), 0, AtomicBool::new(false));
        let gather = |(accumulators, run, games): &mut (Option<Accumulators>, Vec<Sample>, u64), game: Game| {
            if !is_full.load(Relaxed) {
                let accumulators = accumulators.get_or_insert_with(|| network.accumulators());
                visit_quiet_positions(&game, |position| {
                    run.push(Sample::new(position, network.evaluate(position.board(), position.turn(), accumulators)));
                });
                *games += 1;
            }
        };
        let summary = reader.read(gather, |(_, run, more)| {
            if samples.len() < self.positions {
                samples.extend(run);
                games += more;
            }
            is_full.store(samples.len() >= self.positions, Relaxed);
            Ok(())
        })?;
        samples.truncate(self.positions);
        require_enough(samples.len())?;
        let (teacher, positions) = ("Stockfish's network".into(), samples.len() as u64);
        let details = Details { teacher, depth: 0, positions, epochs, error: 0.0, error_of_material: 0.0 };
        Ok((Evaluation::fit(samples, games, details, start, reader.progress())?, summary))
    }
}

/// Some of a game's positions, about half of them after a few random moves: a search meets mostly such positions.
fn varied_positions(game: &Game, seed: u64) -> Vec<Chess> {
    let (mut random, mut position, mut kept) = (fastrand::Rng::with_seed(seed), game.start.clone(), Vec::new());
    for &ply in &game.moves {
        play(&mut position, ply);
        let is_opening = position.fullmoves().get() < 8;
        if random.u32(..STRIDE * if is_opening { 3 } else { 1 }) == 0 {
            let mut varied = position.clone();
            for _ in 0..[0, 0, 0, 1, 1, 2, 3, 6][random.usize(..8)] {
                random.choice(varied.legal_moves()).into_iter().for_each(|mv| varied.play_unchecked(mv));
            }
            kept.push(varied);
        }
    }
    kept.extend(game.moves.is_empty().then_some(position));
    kept
}

/// What a search of a game would evaluate: its positions, others a few random moves away, and how it might have gone
/// on, since people resign before the ending. Each is taken once nothing is left to win by a capture.
fn visit_quiet_positions(game: &Game, mut visit: impl FnMut(&Chess)) {
    let (mut random, mut position) = (fastrand::Rng::with_seed(polyglot_key(&game.end())), game.start.clone());
    let capture = |position: &Chess, pawns: i32| {
        let captures = position
            .capture_moves()
            .into_iter()
            .filter(|&mv| see_at_least(position.board(), position.turn(), mv, pawns));
        captures.max_by_key(|mv| mv.capture())
    };
    let sound = |position: &Chess, random: &mut fastrand::Rng| {
        let moves = position.legal_moves();
        let mut tries = std::iter::repeat_with(|| random.choice(&moves).copied()).take(4).flatten().peekable();
        let first = tries.peek().copied();
        tries.find(|&mv| see_at_least(position.board(), position.turn(), mv, 0)).or(first)
    };
    for ply in 0..game.moves.len() + CONTINUED {
        match game.moves.get(ply) {
            Some(&mv) => play(&mut position, mv),
            None => match capture(&position, random.i32(0..2)).or_else(|| sound(&position, &mut random)) {
                Some(mv) => position.play_unchecked(mv),
                None => return,
            },
        }
        // The openings of many games are the same.
        let (is_real, is_opening) = (ply < game.moves.len(), ply < 14);
        for detour in
            [0, random.usize(1..5)].into_iter().skip(usize::from(is_opening)).take(if is_real { 2 } else { ply % 2 })
        {
            let mut varied = position.clone();
            for _ in 0..detour {
                let mv =
                    if random.u8(..4) == 0 { random.choice(varied.legal_moves()) } else { sound(&varied, &mut random) };
                mv.into_iter().for_each(|mv| varied.play_unchecked(mv));
            }
            let mut is_changed = false;
            while let Some(mv) = capture(&varied, 1) {
                varied.play_unchecked(mv);
                is_changed = true;
            }
            // A game's own captures come up with its next moves.
            if !varied.is_check() && (detour > 0 || !is_changed) {
                visit(&varied);
            }
        }
    }
}

/// Scores the positions after the best few moves.
fn score(searcher: &mut dyn Searcher, position: &Chess, depth: u32) -> Result<Vec<Sample>> {
    let (game, mut samples) = (Game { start: position.clone(), ..Game::default() }, [None; LINES]);
    searcher.search(&game, &Limits { lines: LINES, ..Limits::depth(depth) }, &mut |line| {
        samples.get_mut(line.place).into_iter().for_each(|sample| *sample = settled(position, line));
    })?;
    Ok(samples.into_iter().flatten().collect())
}

/// The first quiet position after a line's first move, with its score.
fn settled(position: &Chess, line: &Line) -> Option<Sample> {
    let (mut position, mut value) = (position.clone(), line.value);
    for (ply, &mv) in line.moves.iter().enumerate() {
        if ply > 0 && !position.is_check() && !is_noisy(mv) {
            break;
        }
        position.play_unchecked(mv);
        value = -value;
    }
    (value.mate().is_none() && !position.is_check()).then(|| Sample::new(&position, value.centipawns()))
}
