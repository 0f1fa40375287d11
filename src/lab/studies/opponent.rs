//! Whether the human opponent is as strong as its rating says, moves as people do, and finishes its games.

use rayon::prelude::*;
use shakmaty::{Board, CastlingMode, Chess, Color, FromSetup, Position, Role, Setup, Square};

use super::{
    Inputs, Report,
    contender::{STANDING_COLUMNS, cells},
};
use crate::{
    Result,
    advisor::Advisor,
    games::Game,
    judgement::rewound,
    lab::{
        Selection,
        matches::{Entrant, Match, Program, Rules},
        stats::Mean,
        trial::Trial,
    },
    memory::intuition::Intuition,
    render::{Mark, Plot, Table, row},
    search::Limits,
};

const RATINGS: [u16; 4] = [1200, 1600, 2000, 2400];
/// Stockfish 15 takes no lower `UCI_Elo`.
const LOWEST_OUTSIDE: u16 = 1350;

fn limited(engine: Option<&crate::search::EngineCommand>, rating: u16) -> Program {
    let mut options = engine.map(|engine| engine.options.clone()).unwrap_or_default();
    options.extend([("UCI_LimitStrength".into(), "true".into()), ("UCI_Elo".into(), rating.to_string())]);
    Program { path: engine.map(|engine| engine.path.clone()), options }
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let mut table = Table::new(format!("rating | against | {STANDING_COLUMNS}"));
    let (mut ladder, mut total) = (vec![(f64::from(RATINGS[0]), 0.0)], 0.0);
    for [lower, higher] in RATINGS.array_windows().copied() {
        let standing = inputs.standing([&limited(None, higher), &limited(None, lower)], Limits::default())?;
        table.push(row![higher, format!("ours at {lower}"), ..cells(&standing)]);
        total += standing.elo;
        ladder.push((f64::from(higher), total));
    }
    for (path, rating) in inputs.engine.into_iter().flat_map(|path| RATINGS.map(|rating| (path, rating))) {
        let theirs = rating.max(LOWEST_OUTSIDE);
        let standing =
            inputs.standing([&limited(None, rating), &limited(Some(path), theirs)], Limits::time(inputs.think))?;
        table.push(row![rating, format!("the other engine at {theirs}"), ..cells(&standing)]);
    }
    report.table("matches", "Matches", table);
    let even = RATINGS.map(|rating| (f64::from(rating), f64::from(rating - RATINGS[0])));
    let plot = Plot::new("Strength by setting", "UCI_Elo", "rating points above the lowest");
    report.plot("ladder", &plot.with("measured", Mark::Line, 0, ladder).with("as set", Mark::Dashes, 6, even))?;
    likeness(inputs, report)?;
    endings(inputs, report)
}

fn likeness(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let trials = inputs.trials(&Selection::default(), 20_000, report)?;
    let mut table = Table::new("rating | positions | the opponent, % | low | high | a move drawn from intuition, %");
    for rating in RATINGS {
        let is_near = |trial: &&Trial| trial.rating.is_some_and(|own| own.abs_diff(rating) <= 200);
        let (near, entrant): (Vec<&Trial>, _) =
            (trials.iter().filter(is_near).take(1000).collect(), limited(None, rating));
        let agree = |trials: &[&Trial]| -> Result<Vec<[f64; 2]>> {
            let mut bot = entrant.start()?;
            let agreement = |trial: &&Trial| {
                let chosen = bot.search(&rewound(trial.question()), &Limits::default(), &mut |_| ())?.moves[0];
                let ranked = Intuition::built_in().ranked(trial.question())?;
                let drawn = ranked
                    .iter()
                    .filter(|candidate| trial.played.contains(&candidate.step))
                    .map(|found| found.probability);
                Ok([f64::from(trial.played.contains(&chosen)), drawn.sum()].map(|share| 100.0 * share))
            };
            trials.iter().map(agreement).collect()
        };
        let agreed = near.par_chunks(100).map(agree).collect::<Result<Vec<_>>>()?.concat();
        let [ours, drawn] = [0, 1].map(|side| Mean::from_iter(agreed.iter().map(|both| both[side])));
        table.push(row![rating, near.len(), ..ours.with_interval(), drawn.value()]);
    }
    report.table("likeness", "How often the move is that of a player within 200 points", table);
    Ok(())
}

/// White to move with a king and one piece, against a king.
fn random_ending(role: Role, random: &mut fastrand::Rng) -> Game {
    let mut place = || {
        let mut board = Board::empty();
        for piece in [role.of(Color::White), Color::White.king(), Color::Black.king()] {
            board.set_piece_at(Square::new(random.u32(..64)), piece);
        }
        let position = Chess::from_setup(Setup { board, ..Setup::empty() }, CastlingMode::Standard).ok();
        position.filter(|position| position.board().occupied().count() == 3)
    };
    Game { start: std::iter::repeat_with(&mut place).flatten().next().unwrap_or_default(), ..Game::default() }
}

fn endings(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (mut table, mut random) =
        (Table::new("rating | piece | games | mates | most moves"), fastrand::Rng::with_seed(0));
    for (rating, (role, name)) in RATINGS
        .into_iter()
        .flat_map(|rating| [(Role::Queen, "queen"), (Role::Rook, "rook")].map(|piece| (rating, piece)))
    {
        let openings: Vec<Game> = (0..inputs.games.div_ceil(4)).map(|_| random_ending(role, &mut random)).collect();
        let (entrant, rules) = (limited(None, rating), Rules { limits: Limits::nodes(60_000), adjudicate: false });
        let both =
            Match { entrants: [&entrant, &Program::default()], openings: &openings, games: 2 * openings.len(), rules };
        // In the second game of each pair, the opponent has the lone king.
        let played: Vec<_> = both.play(inputs.progress)?.into_iter().step_by(2).collect();
        let mates = played.iter().filter(|played| played.game.end().is_checkmate()).count();
        let longest = played.iter().map(|played| played.game.moves.len().div_ceil(2)).max();
        table.push(row![rating, name, played.len(), mates, longest]);
    }
    report.table("endings", "King and piece against our engine's king, from random positions", table);
    Ok(())
}
