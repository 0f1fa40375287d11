//! Whether the chances of moves and of results are calibrated at each rating, and how well thinking time is foreseen.

use rayon::prelude::*;

use super::{Inputs, Report};
use crate::{
    Result,
    advisor::{Advisor, Budget, rank_of},
    judgement::Thinker,
    lab::{Selection, stats::rank_correlation, trial::Trial},
    render::{Cell, Mark, Plot, Table, row},
};

/// The lowest rating of each band, on FIDE's scale before March 2024.
const BANDS: [u16; 6] = [0, 1000, 1400, 1800, 2200, 2500];
/// One position in this many is searched too.
const SEARCHED: usize = 20;

/// A probability, and whether it came about.
type Claim = (f64, bool);

/// What was foreseen of one turn.
struct Foreseen {
    first_move: Claim,
    results: Option<[Claim; 3]>,
    /// The seconds that were foreseen, and those that the move took.
    seconds: Option<(f64, f64)>,
}

fn foresee(advisor: &dyn Advisor, trial: &Trial) -> Result<Foreseen> {
    let ranking = advisor.ranking(trial.question())?;
    Ok(Foreseen {
        first_move: (ranking.candidates[0].probability, rank_of(&ranking.candidates, &trial.played) == 1),
        results: ranking
            .result
            .zip(trial.result)
            .map(|(chances, result)| [0, 1, 2].map(|at| (chances[at], at == result))),
        seconds: ranking.thinking_time.zip(trial.seconds).map(|(time, seconds)| (time.typical(), seconds.into())),
    })
}

/// For each tenth of probability: how many claims it has, their mean, and how often they came about, in percent.
fn by_tenths(claims: impl Iterator<Item = Claim>) -> Vec<[f64; 3]> {
    let mut sums = [[0.0; 3]; 10];
    for (probability, came) in claims {
        let sum = &mut sums[((10.0 * probability) as usize).min(9)];
        *sum = [sum[0] + 1.0, sum[1] + 100.0 * probability, sum[2] + 100.0 * f64::from(came)];
    }
    sums.into_iter()
        .filter(|sum| sum[0] > 0.0)
        .map(|[count, claimed, came]| [count, claimed / count, came / count])
        .collect()
}

/// The expected calibration error, in points.
fn error(tenths: &[[f64; 3]]) -> f64 {
    let total = |part: fn(&[f64; 3]) -> f64| tenths.iter().map(part).sum::<f64>();
    total(|[count, claimed, came]| count * (claimed - came).abs()) / total(|tenth| tenth[0])
}

fn curves(all: &[&Foreseen]) -> [Vec<[f64; 3]>; 2] {
    [by_tenths(all.iter().map(|own| own.first_move)), by_tenths(all.iter().flat_map(|own| own.results).flatten())]
}

fn top1<'a>(all: impl ExactSizeIterator<Item = &'a Foreseen>) -> f64 {
    100.0 / all.len() as f64 * all.filter(|own| own.first_move.1).count() as f64
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (model, trials) = (inputs.intuition()?, inputs.trials(&Selection::default(), 200_000, report)?);
    report.say(format!(
        "Errors are expected calibration errors over tenths of probability, in points: of the first move, and of a win, a draw and a loss together. One position in {SEARCHED} is searched too, with `--think auto`."
    ));
    let foreseen = trials.par_iter().map(|trial| foresee(&*model, trial)).collect::<Result<Vec<_>>>()?;
    let thinker = Thinker::new(&*model, Budget::AUTO);
    let searched =
        trials.par_iter().step_by(SEARCHED).map(|trial| foresee(&thinker, trial)).collect::<Result<Vec<_>>>()?;
    let mut table = Table::new(
        "FIDE rating before 2024 | positions | top-1 | error of moves | error of results | timed | rank correlation of times | \
         searched | their top-1 without | with the search",
    );
    for band in (0..BANDS.len()).map(Some).chain([None]) {
        let is_in = |trial: &Trial| {
            band.is_none() || trial.rating.map(|rating| BANDS.partition_point(|&low| low <= rating) - 1) == band
        };
        let places = Vec::from_iter((0..trials.len()).filter(|&place| is_in(&trials[place])));
        let (own, deeper): (Vec<_>, Vec<_>) = (
            places.iter().map(|&place| &foreseen[place]).collect(),
            places.iter().filter(|&place| place % SEARCHED == 0).collect(),
        );
        let times = Vec::from_iter(own.iter().filter_map(|own| own.seconds));
        let with_search = [
            top1(deeper.iter().map(|&place| &foreseen[*place])),
            top1(deeper.iter().map(|&place| &searched[place / SEARCHED])),
        ];
        if !own.is_empty() {
            let (name, errors) = (
                band.map_or("all".into(), |band| format!("from {}", BANDS[band])),
                curves(&own).map(|curve| error(&curve)),
            );
            let correlation = Cell::fine(rank_correlation(&times));
            table.push(row![
                name,
                own.len(),
                top1(own.iter().copied()),
                ..errors,
                times.len(),
                correlation,
                deeper.len(),
                ..with_search
            ]);
        }
    }
    report.table("bands", "By the mover's rating", table);
    let errors = curves(&Vec::from_iter(&searched)).map(|curve| error(&curve));
    report.say(format!("With the search, the errors over all ratings are {:.1} and {:.1}.", errors[0], errors[1]));
    let curves =
        curves(&Vec::from_iter(&foreseen)).map(|curve| curve.into_iter().map(|[_, claimed, came]| (claimed, came)));
    let plot = Plot::new("Calibration", "probability, percent", "how often it came about, percent");
    report.plot(
        "calibration",
        &plot.with_each(Mark::Line, ["the first move", "results"].into_iter().zip(curves)).with(
            "perfect",
            Mark::Dashes,
            6,
            [(0.0, 0.0), (100.0, 100.0)],
        ),
    )
}
