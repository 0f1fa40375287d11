//! The two positions that the thesis goes through move by move. Both have White to move.

use shakmaty::{Chess, Move, Position};

use super::{Inputs, Report, thesis};
use crate::{
    Result,
    advisor::{Advisor, Candidate, Question},
    games::{parse_fen, san},
    lab::stats::{correlation, rank_correlation},
    memory::clamp::{Clamp, Direction, Settings},
    perception::Placed,
    render::{Cell, Diagram, Mark, Plot, Table, row},
};

const COATES_PARKIN: &str = "r3k2r/pp3ppp/2nqpn2/7b/1b1P4/2N1BN1P/PP2BPP1/R2Q1RK1 w kq - 3 12";
pub(super) const POSITION_A: &str = "2r2rk1/pp2bp1p/1qb1pnp1/3nN1B1/3P4/P1NQ4/BP3PPP/2R2RK1 w - - 0 1";
/// The moves that de Groot's players chose, with the ranks that the thesis gives them.
const PLAYERS_CHOICES: [(&str, usize); 4] = [("Bxd5", 49), ("Nxc6", 20), ("Bh6", 24), ("Rfe1", 2)];

/// The thesis's tables of single positions are of summed support, with no regard to rareness.
pub(super) fn ranking(clamp: &Clamp, position: &Chess, direction: Direction) -> Result<Vec<Candidate>> {
    clamp.advisor(Settings { direction, rareness: false, ..Settings::THESIS })?.ranked(Question::new(position))
}

/// A move or a piece, with our score and the thesis's, and the engine's value and Fritz's.
#[derive(Clone)]
struct Row {
    name: String,
    ours: f64,
    printed: Option<f64>,
    engine: Option<f64>,
    fritz: Option<f64>,
}

fn pairs(rows: &[Row], pair: impl Fn(&Row) -> Option<(f64, f64)>) -> Vec<(f64, f64)> {
    rows.iter().filter_map(pair).collect()
}

fn beside_thesis(row: &Row) -> Option<(f64, f64)> {
    Some((row.printed?, row.ours))
}

fn table(rows: &[Row], decimals: usize) -> Table {
    let fritz = if rows.iter().any(|row| row.fritz.is_some()) { " | thesis's Fritz" } else { "" };
    let mut table = Table::new(format!("move | score | thesis | engine{fritz}"));
    for row in rows {
        let number = |value: Option<f64>, decimals| value.map(|value| Cell::Number(value, decimals));
        table.push(row![
            row.name.as_str(),
            Cell::Number(row.ours, decimals),
            number(row.printed, decimals),
            number(row.engine, 2),
            number(row.fritz, 2)
        ]);
    }
    table
}

fn plots(name: &str, title: &str, rows: &[Row], report: &mut Report) -> Result<()> {
    let agreement =
        Plot::new(title, "the thesis's score", "our score").with("", Mark::Dots, 0, pairs(rows, beside_thesis));
    report.plot(name, &agreement)?;
    if rows.iter().all(|row| row.engine.or(row.fritz).is_none()) {
        return Ok(());
    }
    let values = Plot::new(title, "CLAMP's score", "value in pawns")
        .with("ours", Mark::Dots, 0, pairs(rows, |row| Some((row.ours, row.engine?))))
        .with("the thesis", Mark::Dots, 1, pairs(rows, |row| row.printed.zip(row.fritz)));
    report.plot(&format!("{name}-engine"), &values)
}

pub(super) fn coates_parkin(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (clamp, mut engine, position) = (inputs.clamp(report)?, inputs.engine(report)?, parse_fen(COATES_PARKIN)?);
    report.diagrams("position", &[Diagram::new(position.board().clone())]);
    let legal = position.legal_moves();
    let values = inputs.values(&mut engine, &position, &legal)?;
    let (printed_to, printed_from) = (thesis::coates_parkin_to(), thesis::coates_parkin_from());
    let printed = |mv: Move| {
        let names = [Placed::departure(mv), Placed::arrival(mv)].map(|placed| placed.to_string());
        printed_to.iter().find(|row| [&row.0, &row.1] == names.each_ref()).map(|row| (row.2, row.3))
    };
    let value = |mv: Move| legal.iter().position(|&other| other == mv).and_then(|index| values[index]);
    let move_rows = |direction, printed_score: &dyn Fn(Move) -> Option<f64>| {
        let row = |candidate: Candidate| {
            let mv = candidate.step;
            Row {
                name: san(&position, mv),
                ours: candidate.score,
                printed: printed_score(mv),
                engine: value(mv),
                fritz: printed(mv).map(|row| row.1),
            }
        };
        Ok::<Vec<Row>, crate::Error>(ranking(&clamp, &position, direction)?.into_iter().map(row).collect())
    };
    // A piece is worth its best move.
    let best_of = |piece: Placed, figure: &dyn Fn(Move) -> Option<f64>| {
        legal.iter().filter(|&&mv| Placed::departure(mv) == piece).filter_map(|&mv| figure(mv)).reduce(f64::max)
    };
    let piece_rows = |direction, printed_score: &dyn Fn(Placed) -> Option<f64>| {
        let mut rows: Vec<Row> = Vec::new();
        for candidate in ranking(&clamp, &position, direction)? {
            let piece = Placed::departure(candidate.step);
            if rows.iter().all(|row| row.name != piece.to_string()) {
                let fritz = best_of(piece, &|mv| printed(mv).map(|row| row.1));
                rows.push(Row {
                    name: piece.to_string(),
                    ours: candidate.score,
                    printed: printed_score(piece),
                    engine: best_of(piece, &value),
                    fritz,
                });
            }
        }
        Ok::<Vec<Row>, crate::Error>(rows)
    };
    let (arrival, departure) =
        (|mv: Move| printed(mv).map(|row| row.0), |mv: Move| printed_from.get(Placed::departure(mv)));
    let highest = |figure: &dyn Fn(Move) -> Option<f64>| legal.iter().filter_map(|&mv| figure(mv)).fold(0.0, f64::max);
    let combined = |mv| Some(100.0 * arrival(mv)? / highest(&arrival) * departure(mv)? / highest(&departure));
    let parts = [
        ("move-to", "Move to (Table 7.1)", move_rows(Direction::To, &arrival)?, 0.31),
        ("move-from", "Move from (Table 8.1)", piece_rows(Direction::From, &|piece| printed_from.get(piece))?, 0.307),
        (
            "best-destination",
            "Best destination (Table 8.2)",
            piece_rows(Direction::Best, &|piece| best_of(piece, &arrival))?,
            0.616,
        ),
        ("combined", "Combined (Table 8.3)", move_rows(Direction::Both, &combined)?, 0.314),
    ];

    let mut summary = Table::new(
        "scores | rank correlation with the thesis | correlation with the engine | with its Fritz | \
         the thesis's with its Fritz",
    );
    for (_, title, rows, published) in &parts {
        let with = |value: fn(&Row) -> Option<f64>| correlation(&pairs(rows, |row| Some((row.ours, value(row)?))));
        let figures =
            [rank_correlation(&pairs(rows, beside_thesis)), with(|row| row.engine), with(|row| row.fritz), *published];
        summary.push(row![*title, ..figures.map(Cell::fine)]);
    }
    report.table("correlations", "Correlations", summary);
    for (name, title, rows, _) in &parts {
        report.table(name, title, table(rows, usize::from(*name == "combined")));
        plots(name, title, rows, report)?;
    }
    report.table("orders", "The first ten moves (Table 8.4)", orders(&parts[0].2, &parts[3].2));
    Ok(())
}

fn orders(to: &[Row], combined: &[Row]) -> Table {
    let order = |rows: &[Row], figure: fn(&Row) -> Option<f64>| {
        let mut named: Vec<(f64, String)> =
            rows.iter().filter_map(|row| Some((figure(row)?, row.name.clone()))).collect();
        named.sort_by(|a, b| b.0.total_cmp(&a.0));
        named
    };
    let columns = [
        order(to, |row| row.engine),
        order(to, |row| row.fritz),
        order(to, |row| Some(row.ours)),
        order(to, |row| row.printed),
        order(combined, |row| Some(row.ours)),
        order(combined, |row| row.printed),
    ];
    let mut table =
        Table::new("place | engine | thesis's Fritz | move to | thesis's move to | combined | thesis's combined");
    for place in 0..10 {
        table.push(row![
            place + 1,
            ..columns.iter().map(|column| column.get(place).map(|named: &(f64, String)| named.1.as_str()))
        ]);
    }
    table
}

pub(super) fn position_a(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (clamp, mut engine, position) = (inputs.clamp(report)?, inputs.engine(report)?, parse_fen(POSITION_A)?);
    report.diagrams("position", &[Diagram::new(position.board().clone())]);
    let (ranked, printed) = (ranking(&clamp, &position, Direction::To)?, thesis::position_a());
    let values =
        inputs.values(&mut engine, &position, &ranked.iter().map(|candidate| candidate.step).collect::<Vec<_>>())?;
    let row = |(candidate, engine): (&Candidate, Option<f64>)| Row {
        name: san(&position, candidate.step),
        ours: candidate.score,
        printed: printed.get(Placed::arrival(candidate.step)),
        engine,
        fritz: None,
    };
    let rows: Vec<Row> = ranked.iter().zip(values).map(row).collect();
    report.say(format!(
        "Our scores have a rank correlation of {:.3} with Table 7.12.",
        rank_correlation(&pairs(&rows, beside_thesis))
    ));
    let mut choices = Table::new("move | rank | thesis | engine's rank");
    for (row, printed_rank) in
        PLAYERS_CHOICES.into_iter().filter_map(|(name, rank)| Some((rows.iter().find(|row| row.name == name)?, rank)))
    {
        let rank = rows.iter().filter(|other| other.ours >= row.ours).count();
        let engine_rank = row.engine.map(|_| 1 + rows.iter().filter(|other| other.engine > row.engine).count());
        choices.push(row![row.name.as_str(), rank, printed_rank, engine_rank]);
    }
    report.table("choices", "The moves that de Groot's players chose", choices);
    report.table("moves", "Every move (Table 7.12)", table(&rows, 0));
    plots("moves", "Position A", &rows, report)
}
