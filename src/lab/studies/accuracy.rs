use std::collections::BTreeMap;

use rayon::prelude::*;
use shakmaty::Position;

use super::{Inputs, Report, inputs::verdicts};
use crate::lab::trial::Trial;
use crate::{
    Result,
    lab::{Accuracy, Selection, accuracy::Verdict},
    render::{Cell, Mark, Plot, Table, row},
};

/// A group smaller than this says too little to plot.
const MIN_PLOTTED: u64 = 200;

fn row(name: String, accuracy: &Accuracy) -> impl Iterator<Item = Cell> + use<> {
    let [top1, _, _, top4] = accuracy.top;
    row![
        name,
        accuracy.positions,
        top1.value,
        ..top1.interval,
        top4.value,
        top1.chance,
        Cell::fine(accuracy.log_loss.value)
    ]
}

fn table(by: &str) -> Table {
    Table::new(format!("{by} | positions | top-1 | low | high | top-4 | chance top-1 | log loss"))
}

fn grouped<'a, K: Ord>(
    trials: &[Trial],
    verdicts: &'a [Verdict],
    key: impl Fn(&Trial, &Verdict) -> Option<K>,
) -> BTreeMap<K, Vec<&'a Verdict>> {
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    for (key, verdict) in
        trials.iter().zip(verdicts).filter_map(|(trial, verdict)| Some((key(trial, verdict)?, verdict)))
    {
        groups.entry(key).or_default().push(verdict);
    }
    groups
}

fn phase(trial: &Trial) -> usize {
    let board = trial.position.board();
    let pieces = (board.occupied() & !board.pawns() & !board.kings()).count();
    if pieces <= 6 { 2 } else { usize::from(trial.ply >= 20) }
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (model, trials) = (inputs.intuition()?, inputs.trials(&Selection::default(), 200_000, report)?);
    let judged = verdicts(&*model, &trials)?;

    let mut told = table("the model is told");
    told.push(row![..row("the rating and the last moves".into(), &Accuracy::of(&judged))]);
    for (name, rated, with_history) in
        [("the last moves", false, true), ("the rating", true, false), ("a bare FEN", false, false)]
    {
        let judge = |trial: &Trial| {
            let whole = trial.question();
            let question =
                whole.after(if with_history { whole.recent } else { &[] }).rated(whole.rating.filter(|_| rated));
            Verdict::of(&*model, question, &trial.played)
        };
        told.push(row![..row(name.into(), &Accuracy::of(&trials.par_iter().map(judge).collect::<Result<Vec<_>>>()?))]);
    }
    report.table("overall", "Overall", told);

    let (mut ratings, mut curve) = (table("rating"), Vec::new());
    for (band, group) in grouped(&trials, &judged, |trial, _| Some(trial.rating?.clamp(1000, 2799) / 200 * 200)) {
        let accuracy = Accuracy::of(group);
        ratings.push(row(format!("{band} to {}", band + 199), &accuracy));
        curve.extend((accuracy.positions >= MIN_PLOTTED).then_some((f64::from(band + 100), accuracy.top[0].value)));
    }
    report.table("ratings", "By the mover's rating", ratings);
    report.series("ratings", ["Accuracy by rating", "rating", "top-1, percent"], Mark::Line, curve)?;

    let mut phases = table("phase");
    for (phase, group) in grouped(&trials, &judged, |trial, _| Some(phase(trial))) {
        phases.push(row![
            ..row(
                ["opening (before ply 20)", "middlegame", "ending (six pieces or fewer)"][phase].into(),
                &Accuracy::of(group),
            )
        ]);
    }
    report.table("phases", "By phase", phases);

    let (mut calibration, mut curve, mut error) =
        (Table::new("first move's probability | positions | mean probability | played"), Vec::new(), 0.0);
    for (tenth, group) in grouped(&trials, &judged, |_, verdict| Some(((verdict.confidence * 10.0) as usize).min(9))) {
        let claimed = 100.0 * group.iter().map(|verdict| verdict.confidence).sum::<f64>() / group.len() as f64;
        let (count, played) = (group.len(), Accuracy::of(group).top[0].value);
        calibration.push(row![format!("{} to {}%", 10 * tenth, 10 * tenth + 10), count, claimed, played]);
        curve.push((claimed, played));
        error += (claimed - played).abs() * count as f64 / judged.len() as f64;
    }
    report.table("calibration", "Calibration", calibration);
    report.say(format!(
        "The first move's probability is off by {error:.1} points on average (the expected calibration error)."
    ));
    let plot =
        Plot::new("Calibration", "probability given to the first move, percent", "how often it was played, percent");
    report.plot(
        "calibration",
        &plot.with("perfect", Mark::Dashes, 6, [(0.0, 0.0), (100.0, 100.0)]).with("the model", Mark::Line, 0, curve),
    )
}
