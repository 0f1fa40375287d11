use rayon::prelude::*;

use super::{Inputs, Report};
use crate::{
    Result,
    advisor::Advisor,
    lab::Selection,
    memory::clamp::{Clamp, Library, Scoring, Settings},
    render::{Mark, Plot, Table, row},
};

/// How full the collections are cut to, in thousandths.
const CUTS: [usize; 8] = [10, 30, 60, 100, 150, 200, 300, 600];

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let clamp = inputs.clamp(report)?;
    let trials =
        inputs.trials(&Selection { first_ply: clamp.options().first_ply, ..Selection::default() }, 500, report)?;
    report.say("Every collection is thinned to a share of its boards. A fair score stays at 100% of what the whole collections give.");
    let ways = [(2, Scoring::Count), (4, Scoring::Count), (2, Scoring::Support), (4, Scoring::Support)];
    let names = ways.map(|(size, scoring)| format!("size {size}, {scoring:?}").to_lowercase());
    let totals = |clamp: &Clamp| {
        let total = |&(size, scoring): &(u8, Scoring)| {
            let advisor = clamp.advisor(Settings {
                library: Library::window(8, size),
                scoring,
                direction: Settings::THESIS.direction,
                ..Settings::default()
            })?;
            let sums: Vec<f64> = trials
                .par_iter()
                .map(|trial| Ok(advisor.ranked(trial.question())?.iter().map(|candidate| candidate.score).sum()))
                .collect::<Result<_>>()?;
            Ok(sums.iter().sum())
        };
        ways.iter().map(total).collect::<Result<Vec<f64>>>()
    };
    let whole = totals(&clamp)?;
    let mut table = Table::new(format!("percent of boards | {}", names.join(" | ")));
    let mut curves: [Vec<(f64, f64)>; 4] = Default::default();
    for cut in CUTS {
        let (kept, shares) = (
            cut as f64 / 10.0,
            totals(&clamp.thinned(cut))?.into_iter().zip(&whole).map(|(part, whole)| 100.0 * part / whole),
        );
        let shares: Vec<f64> = shares.collect();
        curves.iter_mut().zip(&shares).for_each(|(curve, &share)| curve.push((kept, share)));
        table.push(row![..[kept].into_iter().chain(shares)]);
    }
    report.table("scores", "Mean score, in percent of the whole collections'", table);
    let plot = Plot::new("Scores of thinned collections", "percent of boards kept", "percent of the whole score");
    report.plot("scores", &plot.with_each(Mark::Line, names.into_iter().zip(curves)))
}
