//! De Groot's experiment, with Chase and Simon's control: recall of positions from games, and of random ones.

use std::time::Duration;

use rayon::prelude::*;
use shakmaty::{Board, Position, Square};

use super::{Inputs, Report};
use crate::{
    Result,
    lab::{Selection, stats::Mean},
    memory::{Movers, chrest::Chrest},
    render::{Mark, Plot, Table, row, thousands},
};

/// Each net's size, whom it stands for, and the percentage that such players recall after five seconds.
const PLAYERS: [(u32, &str, f64); 3] =
    [(500, "beginner", 33.0), (10_000, "club player", 49.0), (300_000, "master", 81.0)];
const SECONDS: [u64; 8] = [1, 2, 3, 5, 10, 20, 30, 60];

/// The same pieces on any squares.
fn scattered(board: &Board, random: &mut fastrand::Rng) -> Board {
    let mut squares = Square::ALL;
    random.shuffle(&mut squares);
    squares.into_iter().zip(board.iter().map(|(_, piece)| piece)).collect()
}

/// The percentage that is right, and the numbers of pieces right and wrong.
fn measure(net: &Chrest, boards: &[Board], seconds: u64, seed: u64) -> [Mean; 3] {
    let recall = |(number, board): (usize, &Board)| {
        let memory = net.recall(board, Duration::from_secs(seconds), seed.wrapping_add(number as u64));
        let [correct, wrong] = [memory.correct(), memory.wrong()].map(|squares| squares.count() as f64);
        [100.0 * correct / board.occupied().count() as f64, correct, wrong]
    };
    let all: Vec<[f64; 3]> = boards.par_iter().enumerate().map(recall).collect();
    std::array::from_fn(|at| all.iter().map(|one| one[at]).collect())
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let sample = inputs.sample(Movers::All, report)?;
    let trials = inputs.trials(&Selection::after_opening(), 1000, report)?;
    let real = Vec::from_iter(trials.iter().map(|trial| trial.position.board().clone()));
    let mut random = fastrand::Rng::with_seed(inputs.seed);
    let scrambled = Vec::from_iter(real.iter().map(|board| scattered(board, &mut random)));
    let full = Vec::from_iter(real.iter().filter(|board| (22..=28).contains(&board.occupied().count())).cloned());

    let columns = "net | chunks | right, % | low | high | people's | with 22 to 28 pieces, % | pieces right | wrong | \
        random: right | random: wrong";
    let (mut brief, mut long) = (Table::new(columns), Table::new("chunks | seconds | game, % right | random, % right"));
    let mut plot = Plot::new("Recall of game positions, and of random ones (dashed)", "seconds shown", "percent right");
    for (colour, (size, name, peoples)) in PLAYERS.into_iter().enumerate() {
        let net = Chrest::learn(&sample, size, inputs.progress)?;
        let chunks = u64::from(net.details().chunks);
        let [[share, right, wrong], [_, by_chance, astray], [middlegames, ..]] =
            [&real, &scrambled, &full].map(|boards| measure(&net, boards, 5, inputs.seed));
        let figures = [share.value(), share.interval()[0], share.interval()[1], peoples]
            .into_iter()
            .chain([middlegames, right, wrong, by_chance, astray].map(Mean::value));
        brief.push(row![name, chunks, ..figures]);
        let curves = [&real, &scrambled].map(|boards| {
            SECONDS.map(|seconds| (seconds as f64, measure(&net, boards, seconds, inputs.seed)[0].value()))
        });
        (0..SECONDS.len()).for_each(|at| long.push(row![chunks, SECONDS[at], curves[0][at].1, curves[1][at].1]));
        plot.add(thousands(chunks), Mark::Line, colour, curves[0]);
        plot.add("", Mark::Dashes, colour, curves[1]);
    }
    report.say("People recall about four pieces of a random position, whatever their skill.");
    report.table("five-seconds", "After five seconds", brief);
    report.plot("times", &plot.with("people", Mark::Dots, 6, PLAYERS.map(|(.., peoples)| (5.0, peoples))))?;
    report.table("times", "By time shown", long);
    Ok(())
}
