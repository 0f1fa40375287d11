use rayon::prelude::*;

use super::{Inputs, Report};
use crate::{
    Result,
    advisor::MAX_REASONS,
    lab::{Selection, stats::median},
    memory::intuition::Removal,
    render::{Mark, Plot, Table, row},
};

/// How far the move's probability falls, in points, when a weight is taken out of its log-odds.
fn fall(removal: &Removal, weight: f64) -> f64 {
    let (before, weakened) = (removal.probability, removal.probability * (-weight).exp());
    100.0 * (before - weakened / (weakened + 1.0 - before))
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (model, trials) = (inputs.intuition()?, inputs.trials(&Selection::default(), 10_000, report)?);
    let removals: Vec<Removal> = trials.par_iter().filter_map(|trial| model.removal(trial.question())).collect();
    report.say("Chunks are removed from each position's likeliest move, and the model is asked again. \"Random\" is the mean over every choice.");

    let over_moves = |figure: &dyn Fn(&Removal) -> f64| mean(removals.iter().map(figure));
    let top = over_moves(&|removal| fall(removal, removal.reasons[0]));
    let mut falls =
        Table::new("removed | mean fall in probability, points | the top reason's is this many times as large");
    for (name, points) in [
        ("the top reason", top),
        ("a random chunk", over_moves(&|removal| mean(removal.chunks.iter().map(|&weight| fall(removal, weight))))),
        (
            "a random chunk, counting rises as falls",
            over_moves(&|removal| mean(removal.chunks.iter().map(|&weight| fall(removal, weight).abs()))),
        ),
        ("a random reason", over_moves(&|removal| mean(removal.reasons.iter().map(|&weight| fall(removal, weight))))),
    ] {
        falls.push(row![name, points, top / points]);
    }
    report.table("removal", "Removing reasons", falls);

    let shares = |shown: usize, against_remainder: bool| {
        median(removals.iter().map(|removal| {
            let (first, rest) = removal.reasons.split_at(shown.min(removal.reasons.len()));
            let size = |weights: &[f64]| weights.iter().map(|weight| weight.abs()).sum::<f64>();
            let unshown =
                if against_remainder { (removal.score - first.iter().sum::<f64>()).abs() } else { size(rest) };
            100.0 * size(first) / (size(first) + unshown)
        }))
    };
    let mut carried =
        Table::new("reasons shown | median share of all reasons' weights | median share beside the remainder");
    (1..=MAX_REASONS).for_each(|shown| carried.push(row![shown, shares(shown, false), shares(shown, true)]));
    report.table("shares", "How much of the effect the shown reasons carry, in percent", carried);
    let curve =
        |against_remainder| (1..=MAX_REASONS).map(move |shown| (shown as f64, shares(shown, against_remainder)));
    let plot = Plot::new("Share of the effect that is shown", "reasons shown", "median, percent");
    report.plot(
        "shares",
        &plot.with("of all reasons", Mark::Line, 0, curve(false)).with("by remainder", Mark::Line, 1, curve(true)),
    )
}
