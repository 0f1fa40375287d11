//! TAL's hope: that three or four candidates a position are enough.

use super::{
    Inputs, Report,
    contender::{Contender, STANDING_COLUMNS, cells},
    inputs::verdicts,
};
use crate::{
    Result,
    advisor::Advisor,
    lab::Selection,
    memory::{Knowledge, intuition::Intuition},
    render::{Mark, Plot, Table, row},
    search::{Guidance, Limits},
};

const WIDTHS: [usize; 7] = [1, 2, 3, 4, 6, 10, 20];

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let knowledge = inputs.with.map(Knowledge::open).transpose()?;
    let advisor = knowledge.as_ref().map_or(Intuition::built_in() as &dyn Advisor, |knowledge| knowledge);
    let trials = inputs.trials(&Selection::after_opening(), 1000, report)?;
    let (limits, verdicts) = (Limits::depth(inputs.depth / 2), verdicts(advisor, &trials)?);
    report.say(format!(
        "Every search is {} plies deep. Each width plays the full-width engine at that depth.",
        inputs.depth / 2
    ));
    let columns = "width | the played move is a candidate, % | the search chooses it, % | nodes a position";
    let (mut table, mut curves) = (Table::new(format!("{columns} | {STANDING_COLUMNS}")), [const { Vec::new() }; 3]);
    let percent = |count: usize| 100.0 * count as f64 / trials.len() as f64;
    for width in WIDTHS.map(Some).into_iter().chain([None]) {
        let contender = Contender::new(advisor, Guidance { width, ..Guidance::NONE });
        let bests: Vec<_> =
            contender.search_all(&trials, &limits, inputs)?.into_iter().filter_map(|mut lines| lines.pop()).collect();
        let covered =
            percent(verdicts.iter().filter(|verdict| width.is_none_or(|width| verdict.rank <= width)).count());
        let chosen =
            percent(bests.iter().zip(&trials).filter(|(best, trial)| trial.played.contains(&best.moves[0])).count());
        let nodes = bests.iter().map(|best| best.effort.nodes).sum::<u64>() / bests.len() as u64;
        let standing = width.map(|_| inputs.standing([&contender, &Contender::PLAIN], limits.clone())).transpose()?;
        let name = width.map_or("all".into(), |width| width.to_string());
        table.push(row![name, covered, chosen, nodes, ..standing.iter().flat_map(cells)]);
        if let Some((width, standing)) = width.zip(standing) {
            curves
                .iter_mut()
                .zip([covered, chosen, standing.score])
                .for_each(|(curve, value)| curve.push((width as f64, value)));
        }
    }
    report.table("widths", "Accuracy and strength by width", table);
    let plot = Plot::new("A narrow search", "moves searched in each position", "percent");
    report.plot("widths", &plot.with_each(Mark::Line, ["a candidate", "chosen", "match score"].into_iter().zip(curves)))
}
