//! A fixed workload on the bundled sample. Its counts change only when behaviour does.

use web_time::Instant;

use serde::Serialize;

use super::{Score, Selection};
use crate::{
    Result,
    games::{Reader, SAMPLE},
    memory::{
        cases::Cases,
        clamp::{Clamp, Library, Options, Settings},
        intuition::Intuition,
    },
    perception::ConnectivityPoint,
    search::{
        Engine, Limits, Searcher, Signals,
        mate::{Problem, Solver},
    },
};

const RANKED_GAMES: usize = 500;
const SEARCHED_GAMES: usize = 8;
const SOLVED_GAMES: usize = 100;

/// One part of the workload.
#[derive(Clone, Debug, Serialize)]
pub struct Stage {
    /// What was done, and what its nodes are.
    pub name: &'static str,
    /// How much of it.
    pub nodes: u64,
    /// How long it took.
    pub seconds: f64,
}

/// Reads, learns, mines, predicts, searches, solves and measures.
///
/// # Errors
///
/// Never, unless the program is broken.
pub fn bench() -> Result<Vec<Stage>> {
    let (mut stages, mut began) = (Vec::new(), Instant::now());
    let mut finish = |name, nodes| {
        stages.push(Stage {
            name,
            nodes,
            seconds: std::mem::replace(&mut began, Instant::now()).elapsed().as_secs_f64(),
        })
    };
    let reader = Reader::new(&[SAMPLE], &());
    let (games, summary) = reader.collect()?;
    finish("plies read", summary.plies);
    let (clamp, summary) = Clamp::learn(&reader, Options::default())?;
    finish("plies learned by CLAMP", summary.plies);
    finish("chunks of 4 pieces mined", clamp.count(Library::window(8, 4), &())?);
    let ranked = |advisor| {
        Score::of_games(&games[..RANKED_GAMES], &Selection::default(), advisor, None)
            .map(|score| score.accuracy.positions)
    };
    let scorer = clamp.advisor(Settings::default())?;
    finish("positions ranked by CLAMP", ranked(&scorer)?);
    finish("positions ranked by intuition", ranked(Intuition::built_in())?);
    let (mut engine, mut nodes) = (Engine::new(), 0);
    for game in games.iter().filter(|game| game.moves.len() > 100).take(SEARCHED_GAMES) {
        for plies in [20, 50, 90] {
            nodes += engine.search(&game.first(plies), &Limits::depth(10), &mut |_| ())?.effort.nodes;
        }
    }
    finish("nodes searched", nodes);
    let (mut solver, signals) = (Solver::new(16)?, Signals::default());
    let attacks = games.iter().filter(|game| game.moves.len() > 40).take(SOLVED_GAMES).map(|game| game.first(40).end());
    finish(
        "nodes solved for mate",
        attacks.map(|position| solver.start(None, &signals).solve(&Problem::new(&position, Some(4))).nodes).sum(),
    );
    let (library, _) = Cases::learn(&reader, Default::default(), None)?;
    finish("positions put in a library", library.details().positions);
    let mut positions = 0;
    games[..RANKED_GAMES * 4].iter().for_each(|game| {
        ConnectivityPoint::for_each(game, |_, moment| positions += u64::from(std::hint::black_box(moment).ply > 0))
    });
    finish("positions' connectivity", positions);
    Ok(stages)
}
