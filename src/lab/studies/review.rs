//! Whether the moves that a review marks are those that a stronger engine finds to lose.

use rayon::prelude::*;

use super::{Inputs, Report};
use crate::{
    Result,
    games::Game,
    judgement::review::{MISTAKE, Reviewer},
    lab::stats::wilson,
    render::{Mark, Table, row, thousands},
    search::{Limits, Searchers},
};

/// What each move loses by the judge's own values before and after it.
fn losses(game: &Game, judges: &Searchers, depth: u32) -> Result<Vec<f64>> {
    let value =
        |ply: usize| judges.with(|judge| Ok(judge.search(&game.first(ply), &Limits::depth(depth), &mut |_| ())?.value));
    let values = (0..=game.moves.len()).into_par_iter().map(value).collect::<Result<Vec<_>>>()?;
    Ok(values.windows(2).map(|pair| pair[0].winning_chance() - (-pair[1]).winning_chance()).collect())
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (model, judges) = (inputs.intuition()?, Searchers::new(inputs.engine)?);
    let games = inputs.test_games(inputs.games, report)?;
    report.say(format!(
        "The judge is {} at depth {}. Losses are in points of winning chance.",
        judges.with(|judge| Ok(judge.name()))?,
        inputs.depth
    ));
    let (reviewer, mut pairs) = (Reviewer::new(&*model), Vec::new());
    inputs.progress.start("Reviewing games", Some(games.len() as u64));
    for game in &games {
        let costs =
            reviewer.review(game, &())?.moves.into_iter().map(|reviewed| reviewed.map(|reviewed| reviewed.cost));
        pairs.extend(
            losses(game, &judges, inputs.depth)?.into_iter().zip(costs).filter_map(|(loss, cost)| Some((loss, cost?))),
        );
        inputs.progress.advance(1);
    }
    let mut table = Table::new("of the moves that | number | those that | % | low | high");
    type Holds = fn(&(f64, f64)) -> bool;
    let rows: [(&str, Holds, &str, Holds); 2] = [
        ("lose 20 or more", |pair| pair.0 >= 20.0, "are marked", |pair| pair.1 >= MISTAKE),
        ("are marked", |pair| pair.1 >= MISTAKE, "lose 5 or more", |pair| pair.0 >= 5.0),
    ];
    for (among, is_among, which, holds) in rows {
        let [all, hits] =
            [false, true].map(|narrow| pairs.iter().filter(|pair| is_among(pair) && (!narrow || holds(pair))).count());
        let shares = [100.0 * hits as f64 / all as f64].into_iter().chain(wilson(hits as f64, all as f64));
        table.push(row![among, all, which, ..shares]);
    }
    report.table("marks", &format!("{} moves", thousands(pairs.len() as u64)), table);
    report.series("losses", ["What each move loses", "by the judge", "by the review"], Mark::Dots, pairs)
}
