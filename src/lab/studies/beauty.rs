//! Whether composed problems score as more beautiful than mates from games.

use std::time::Duration;

use rayon::prelude::*;

use super::{Inputs, Report, problems::Mate};
use crate::{
    Result,
    games::Game,
    judgement::beauty::{Beauty, LineFinder, Principles},
    lab::stats::{Mean, area_under_curve},
    render::{Cell, Mark, Plot, Table, row},
};

/// As `degroot beauty` judges a problem that comes without its solution.
fn judge(problems: &[Mate]) -> Result<Vec<Beauty>> {
    let judge = |part: &[Mate]| {
        let mut prospector = LineFinder::new(None, Duration::from_secs(2), Default::default())?;
        let beauties = part.iter().filter_map(|(position, length)| {
            let mut problem = Game { start: position.clone(), ..Game::default() };
            problem.tags.push("dm", &length.to_string());
            Some(prospector.scored_lines(&problem).ok()?.pop()?.beauty)
        });
        Ok(beauties.collect::<Vec<_>>())
    };
    Ok(problems.par_chunks(32).with_max_len(1).map(judge).collect::<Result<Vec<_>>>()?.concat())
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    report.say("The first set is `--test`, meant for composed problems, and the second `--train`, meant for mates from games. Nothing is learned from either.");
    let sets =
        [judge(&inputs.problems(inputs.test, 2..=6, report)?)?, judge(&inputs.problems(inputs.train, 2..=6, report)?)?];
    let mut table = Table::new("principle | mean, first set | mean, second set | area under the curve | low | high");
    let names = Principles::default().named().map(|(name, _)| name);
    for (number, name) in names.into_iter().chain(["all"]).enumerate() {
        let points =
            |beauty: &Beauty| beauty.principles.named().get(number).map_or(beauty.beauty, |&(_, points)| points);
        let [first, second] = [&sets[0], &sets[1]].map(|set| Vec::from_iter(set.iter().map(points)));
        let means = [&first, &second].map(|points| Mean::from_iter(points.iter().copied()).value());
        table.push(row![
            name,
            ..means.into_iter().chain(area_under_curve(&first, &second)).map(|figure| Cell::Number(figure, 2))
        ]);
    }
    report.table("principles", "How well each principle tells the sets apart", table);
    let mut plot = Plot::new("Beauty", "score", "percent that score at least this");
    for (colour, (name, set)) in ["first set", "second set"].into_iter().zip(&sets).enumerate() {
        let share = |least: f64| 100.0 * set.iter().filter(|own| own.beauty >= least).count() as f64 / set.len() as f64;
        plot.add(
            name,
            Mark::Curve,
            colour,
            (0..=40).map(|halves| f64::from(halves) / 2.0).map(|least| (least, share(least))),
        );
    }
    report.plot("scores", &plot)
}
