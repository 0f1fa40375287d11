//! Cook's chapter 10: CHUMP, from a few hundred games of one player, beside CLAMP.

use super::{
    Inputs, Report,
    positions::{POSITION_A, ranking},
};
use crate::{
    Result,
    advisor::{Advisor, Candidate, Question, rank_of},
    games::{parse_fen, parse_move, san},
    lab::Selection,
    memory::{Movers, Sample, chrest::Chrest, clamp::Direction},
    render::{Cell, Mark, Plot, Table, row},
};

/// The published CHUMP's games and chunks.
const GAMES: usize = 300;
const CHUNKS: u32 = 6710;

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let sample = Sample::of_games(&inputs.training_games(GAMES, report)?, Movers::All, None, inputs.seed);
    let (chump, clamp) = (Chrest::learn(&sample, CHUNKS, inputs.progress)?, inputs.clamp(report)?);
    let trials = inputs.trials(&Selection::default(), 1000, report)?;
    let rankings = |position| {
        Ok::<_, crate::Error>([chump.ranked(Question::new(position))?, ranking(&clamp, position, Direction::To)?])
    };
    let (mut places, mut answered) = ([const { Vec::new() }; 2], [0; 2]);
    for trial in &trials {
        for (method, ranked) in rankings(&trial.position)?.iter().enumerate() {
            places[method].push(rank_of(ranked, &trial.played));
            answered[method] += usize::from(ranked[0].chunks > 0);
        }
    }
    let mut table = Table::new("method | a move is proposed, % | best move first, % | in the first four, %");
    let (mut plot, percent) = (Plot::new("The best move among the first few", "moves", "percent"), |count: usize| {
        100.0 * count as f64 / trials.len() as f64
    });
    for (method, name) in ["CHUMP", "CLAMP"].into_iter().enumerate() {
        let within = |most: usize| percent(places[method].iter().filter(|&&place| place <= most).count());
        table.push(row![name, percent(answered[method]), within(1), within(4)]);
        plot.add(name, Mark::Line, method, (1..=10).map(|most| (most as f64, within(most))));
    }
    table.push(row!["CHUMP on Bratko-Kopec, as Cook reports it", Cell::Blank, 4.2, 50.0]);
    table.push(row!["CLAMP on its 12 for White, as Cook reports it", 100.0, 0.0, 0.0]);
    report.table("tests", "The test positions (section 10.8)", table);
    report.plot("tests", &plot)?;

    let position = parse_fen(POSITION_A)?;
    let (best, mut table) =
        (parse_move("Bxd5", &position)?, Table::new("method | first four | rank of Bxd5 | Cook's first two"));
    for ((name, printed), ranked) in [("CHUMP", "g3 h3"), ("CLAMP", "Rd1 Re1")].into_iter().zip(rankings(&position)?) {
        let first = Vec::from_iter(ranked.iter().take(4).map(|found: &Candidate| san(&position, found.step)));
        table.push(row![name, first.join(" "), rank_of(&ranked, &[best]), printed]);
    }
    report.table("position-a", "De Groot's Position A (section 10.9)", table);
    Ok(())
}
