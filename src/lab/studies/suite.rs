use super::{Inputs, Report, positions::ranking, thesis};
use crate::{
    Error, Result,
    advisor::rank_of,
    games::{Reader, Task, san},
    memory::clamp::Direction,
    render::{Mark, Plot, Table, row},
};

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let missing = || {
        Error::invalid(
            "this study needs the Bratko-Kopec positions with their best moves: give their EPD file as --test",
        )
    };
    if inputs.test.is_empty() {
        return Err(missing());
    }
    let (games, summary) = Reader::new(inputs.test, inputs.progress).collect()?;
    if let Some(skipped) = summary.skipped.first() {
        return Err(Error::file(&skipped.file, format!("line {}: {}", skipped.line, skipped.reason)));
    }
    let (clamp, mut engine) = (inputs.clamp(report)?, inputs.engine(report)?);
    let mut table = Table::new(
        "test | best move | rank | of | thesis rank | thesis of | CLAMP's first four | the engine's ranks of those",
    );
    let (mut ours, mut printed, mut found, mut agreed) = (Vec::new(), Vec::new(), [0; 2], [0; 2]);
    inputs.progress.start("Ranking tests", Some(games.len() as u64));
    for (place, game) in (1..).zip(&games) {
        let Task::Best(best) = &game.task else { return Err(missing()) };
        if best.is_empty() {
            return Err(missing());
        }
        let id = game.tags.get("id");
        let number = id.and_then(|id| id.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok()).unwrap_or(place);
        let is_bratko_kopec = id.is_none_or(|id| id.to_uppercase().starts_with('B'));
        let thesis = thesis::BRATKO_KOPEC.into_iter().find(|test| test.0 == number && is_bratko_kopec);
        let ranked = ranking(&clamp, &game.start, Direction::To)?;
        let moves: Vec<_> = ranked.iter().map(|candidate| candidate.step).collect();
        let values = inputs.values(&mut engine, &game.start, &moves)?;
        let engine_ranks: Vec<usize> = values
            .iter()
            .take(4)
            .flatten()
            .map(|value| 1 + values.iter().flatten().filter(|&other| other > value).count())
            .collect();
        let (rank, names) = (rank_of(&ranked, best), |moves: &[_]| {
            moves.iter().take(4).map(|&mv| san(&game.start, mv)).collect::<Vec<_>>().join(" ")
        });
        for group in 0..=usize::from(thesis.is_some()) {
            found[group] += usize::from(rank <= 4);
            agreed[group] += usize::from(engine_ranks.iter().any(|&rank| rank <= 4));
        }
        table.push(row![
            id.map_or_else(|| number.to_string(), str::to_owned),
            names(best),
            rank,
            ranked.len(),
            thesis.map(|test| test.1),
            thesis.map(|test| test.2),
            names(&moves),
            engine_ranks.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
        ]);
        ours.push((f64::from(number), rank as f64));
        printed.extend(thesis.map(|test| (f64::from(number), test.1 as f64)));
        inputs.progress.advance(1);
    }
    let mut totals =
        Table::new("tests | number | best move in the first four | one of the first four in the engine's first four");
    for (group, (name, number)) in [("all", ours.len()), ("the thesis's", printed.len())].into_iter().enumerate() {
        totals.push(row![name, number, found[group], engine.as_ref().map(|_| agreed[group])]);
    }
    totals.push(row!["the thesis's, as it reports them", ..[12_u8, 1, 7]]);
    report.table("totals", "Totals", totals);
    report.table("tests", "Each test", table);
    report.plot(
        "ranks",
        &Plot::new("The best move's rank", "test", "rank").with("ours", Mark::Bars, 0, ours).with(
            "the thesis",
            Mark::Dots,
            1,
            printed,
        ),
    )
}
