//! TAL's library beside the paper's, and how well its cases are retrieved and adapted.

use rayon::prelude::*;
use shakmaty::{Bitboard, Chess, EnPassantMode, Position};

use super::{Inputs, Report, inputs::verdicts};
use crate::{
    Result,
    advisor::rank_of,
    games::Game,
    lab::{
        Selection,
        stats::{Mean, wilson},
    },
    memory::cases::{Bm25, Cases, Options},
    render::{Cell, Mark, Plot, Table, row, thousands},
};

const PAPERS_GAMES: usize = 350;
const PAPERS_BAND: std::ops::RangeInclusive<u32> = 11..=499;
const PLACES: usize = 10;

pub(super) fn frequencies(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let games = inputs.training_games(PAPERS_GAMES, report)?;
    let every_chunk = Options { min_frequency: Some(1), max_frequency: Some(u32::MAX) };
    let library = Cases::learn_games(&games, None, every_chunk, None, &())?;
    let frequencies: Vec<u32> = library.commonest(usize::MAX)?.iter().rev().map(|found| found.frequency).collect();
    let count = |holds: &dyn Fn(u32) -> bool| frequencies.iter().filter(|&&frequency| holds(frequency)).count();
    let mut table = Table::new("chunks | ours | % of ours | the paper's | % of the paper's");
    for (name, ours, papers) in [
        ("candidates", frequencies.len(), 43_592_usize),
        ("seen once", count(&|frequency| frequency == 1), 16_352),
        ("base: seen 11 to 499 times", count(&|frequency| PAPERS_BAND.contains(&frequency)), 4_533),
    ] {
        let share = |part: usize, whole: usize| Cell::from(100.0 * part as f64 / whole as f64);
        table.push(row![name, ours, share(ours, frequencies.len()), papers, share(papers, 43_592)]);
    }
    report.table("counts", "Chunks beside section 5 of the paper", table);

    let classes: Vec<(u32, usize)> = frequencies.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect();
    let points = |kept: bool| {
        let chosen = classes.iter().filter(move |(frequency, _)| PAPERS_BAND.contains(frequency) == kept);
        chosen.map(|&(frequency, chunks)| (f64::from(frequency), chunks as f64))
    };
    let plot =
        Plot::new("How often chunks occur (the paper's Figure 4)", "frequency", "chunks").logarithmic(true, true);
    report.plot(
        "distribution",
        &plot.with("base chunks", Mark::Dots, 0, points(true)).with("pruned", Mark::Dots, 1, points(false)),
    )?;
    let mut table = Table::new("frequency | chunks");
    classes.iter().for_each(|&(frequency, chunks)| table.push(row![frequency, chunks]));
    report.data("distribution", "the number of chunks at each frequency", table);
    Ok(())
}

pub(super) fn retrieval(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let library = inputs.cases(report)?;
    let trials = inputs.trials(&Selection::after_opening(), 1000, report)?;
    recovery(&library, trials.len(), report)?;

    let (baseline, mut ranks) = (Bm25::new(&library), [const { Vec::new() }; 3]);
    ranks[0] = verdicts(&library, &trials)?.iter().map(|verdict| verdict.rank).collect();

    inputs.progress.start("Scanning for BM25", Some(trials.len() as u64));
    for trial in &trials {
        let rankings = baseline.rank(&trial.position)?;
        ranks[1..].iter_mut().zip(rankings).for_each(|(ranks, ranking)| ranks.push(rank_of(&ranking, &trial.played)));
        inputs.progress.advance(1);
    }
    let mut table = Table::new("cases and moves | top-1, % | top-4, % | our lead in top-4 | low | high");
    let mut plot = Plot::new("The played move among the candidates", "candidates", "percent");
    let names = [
        ("ours", "ours"),
        ("BM25's cases, their very moves", "BM25"),
        ("BM25's cases, our adaptation", "BM25, adapted"),
    ];
    for (colour, ((name, short), own)) in names.into_iter().zip(&ranks).enumerate() {
        let top = |places| 100.0 * own.iter().filter(|&&rank| rank <= places).count() as f64 / own.len() as f64;
        let lead = Mean::from_iter(
            ranks[0].iter().zip(own).map(|(&ours, &rank)| 100.0 * (f64::from(ours <= 4) - f64::from(rank <= 4))),
        );
        let leads = lead.with_interval().into_iter().filter(|_| colour > 0);
        table.push(row![name, top(1), top(4), ..leads]);
        plot = plot.with(short, Mark::Line, colour, (1..=PLACES).map(|places| (places as f64, top(places))));
    }
    report.table("candidates", "Candidates beside BM25 over pieces on squares", table);
    report.plot("candidates", &plot)
}

/// Whether a stored position that only one game reached finds that game, once a piece has been put elsewhere.
fn recovery(library: &Cases, tries: usize, report: &mut Report) -> Result<()> {
    let place = |seed: usize| {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let number = random.usize(..library.header().games as usize);
        let game: Game = library.game(number)?;
        let Some(position) = random.choice(30..game.moves.len().min(70)).map(|ply| game.first(ply).end()) else {
            return Ok(None);
        };
        let is_unique = library.node(&position)?.is_some_and(|node| node.outcomes().iter().sum::<u32>() == 1);
        let Some(changed) = displaced(&position, &mut random).filter(|_| is_unique) else { return Ok(None) };
        Ok(Some(library.similar(&changed, 3)?.iter().position(|found| found.number == number)))
    };
    let places: Vec<Option<usize>> =
        (0..tries).into_par_iter().filter_map(|seed| place(seed).transpose()).collect::<Result<_>>()?;
    let mut table = Table::new("its own game is | % | low | high");
    for (name, most) in [("first", 1), ("in the first three", 3)] {
        let (hits, all) = (places.iter().flatten().filter(|&&place| place < most).count() as f64, places.len() as f64);
        table.push(row![name, 100.0 * hits / all, ..wilson(hits, all)]);
    }
    let heading = format!(
        "{} positions from plies 30 to 69 of one game only, with one piece moved",
        thousands(places.len() as u64)
    );
    report.table("recovery", &heading, table);
    Ok(())
}

/// The position with any piece put on any empty square.
fn displaced(position: &Chess, random: &mut fastrand::Rng) -> Option<Chess> {
    (0..100).find_map(|_| {
        let mut setup = position.to_setup(EnPassantMode::Legal);
        let (from, to) = (random.choice(setup.board.occupied())?, random.choice(!setup.board.occupied())?);
        let piece = setup.board.remove_piece_at(from)?;
        setup.board.set_piece_at(to, piece);
        (setup.castling_rights, setup.ep_square) = (Bitboard::EMPTY, None);
        setup.position(position.castles().mode()).ok()
    })
}
