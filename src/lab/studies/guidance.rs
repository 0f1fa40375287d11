//! What an advisor's knowledge is worth in a modern search.

use super::{
    Inputs, Report,
    contender::{Contender, STANDING_COLUMNS, cells},
};
use crate::{
    Result,
    advisor::Advisor,
    lab::{Selection, stats::Mean},
    memory::{clamp::Scorer, intuition::Intuition},
    render::{Cell, Mark, Plot, Table, row},
    search::{Guidance, Limits, Line},
};

const ORDER: Guidance = Guidance { order: true, ..Guidance::NONE };

pub(super) fn nodes(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let clamp = inputs.clamp(report)?;
    let trials = inputs.trials(&Selection { first_ply: 20, min_moves: 2, ..Selection::default() }, 200, report)?;
    report.say("Standard ordering is the table's move, captures, a killer move, and histories. Each row is set against standard ordering with the same pruning and reductions, but for the last, where intuition reduces too.");
    let (scorer, intuition) = (Scorer::from(&clamp), Intuition::built_in());
    // Without pruning, half the depth takes about as long.
    let deepest = |is_selective| if is_selective { inputs.depth } else { inputs.depth / 2 + 1 };
    let search = |contender: Contender<'_>| {
        contender.search_all(&trials, &Limits::depth(deepest(contender.is_selective)), inputs)
    };
    let standards = [search(Contender { is_selective: false, ..Contender::PLAIN })?, search(Contender::PLAIN)?];
    let mut table =
        Table::new("guidance | depth | nodes | standard's | saved in all, % | low | high | time over standard's");
    let mut plot = Plot::new("Nodes saved against standard ordering", "depth", "percent");
    let everywhere = |advisor| Contender::new(advisor, Guidance { depth: 1, ..ORDER });
    let rows = [
        ("CLAMP orders; no pruning", "CLAMP, plain", Contender { is_selective: false, ..everywhere(&scorer) }),
        (
            "intuition orders; no pruning",
            "intuition, plain",
            Contender { is_selective: false, ..everywhere(intuition) },
        ),
        ("CLAMP orders", "CLAMP", everywhere(&scorer)),
        ("intuition orders", "intuition", everywhere(intuition)),
        (
            "intuition orders and reduces, far from the leaves",
            "and reduces",
            Contender::new(intuition, Guidance::USUAL),
        ),
    ];
    for (colour, (name, short, contender)) in rows.into_iter().enumerate() {
        let (guided, standard) = (search(contender)?, &standards[usize::from(contender.is_selective)]);
        let mut curve = Vec::new();
        for depth in (2..=deepest(contender.is_selective)).rev().step_by(2) {
            let at = |lines: &Vec<Line>| {
                lines.iter().find(|line| line.depth >= depth).map(|line| line.effort).unwrap_or_default()
            };
            let [nodes, usual] = [&guided, standard].map(|all| all.iter().map(|lines| at(lines).nodes).sum::<u64>());
            let [time, usual_time] =
                [&guided, standard].map(|all| all.iter().map(|lines| at(lines).time.as_secs_f64()).sum::<f64>());
            let share = |(own, plain)| {
                100.0 * (at(plain).nodes as f64 - at(own).nodes as f64) * trials.len() as f64 / usual as f64
            };
            let saved = Mean::from_iter(guided.iter().zip(standard).map(share));

            table.push(row![name, depth, nodes, usual, ..saved.with_interval(), Cell::Number(time / usual_time, 2)]);
            curve.push((f64::from(depth), saved.value()));
        }
        plot = plot.with(short, Mark::Line, colour, curve);
    }
    report.table("nodes", "Nodes to a fixed depth", table);
    report.plot("nodes", &plot)
}

pub(super) fn matches(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let clamp = inputs.clamp(report)?;
    report.say(format!("Each plays the engine without guidance, at {} ms a move for both.", inputs.think.as_millis()));
    let (scorer, mut table) = (Scorer::from(&clamp), Table::new(format!("advisor | guidance | {STANDING_COLUMNS}")));
    let query = |query_probability| Guidance { query: Some(1), query_probability, ..Guidance::NONE };
    let kinds = [
        ("1. ordering", ORDER),
        ("2. ordering and reductions", Guidance { reduce: true, ..ORDER }),
        ("3. the bonus", Guidance { bonus: true, ..Guidance::NONE }),
        ("4. ChunkQuery", query(0.0)),
        ("5. ChunkQuery from 90%", query(0.9)),
        ("6. a narrow search of 4 moves", Guidance { width: Some(4), ..ORDER }),
    ];
    let mut plot =
        Plot::new("Score against the engine without guidance", "guidance, as numbered in the table", "percent");
    let advisors: [(&str, &dyn Advisor); 2] = [("intuition", Intuition::built_in()), ("CLAMP", &scorer)];
    for (colour, (name, advisor)) in advisors.into_iter().enumerate() {
        let mut points = Vec::new();
        for (number, (kind, guidance)) in (1..).zip(kinds) {
            let standing =
                inputs.standing([&Contender::new(advisor, guidance), &Contender::PLAIN], Limits::time(inputs.think))?;
            table.push(row![name, kind, ..cells(&standing)]);
            points.push((f64::from(number), standing.score));
        }
        plot = plot.with(name, Mark::Dots, colour, points);
    }
    report.table("matches", "Matches at equal time", table);
    report.plot("matches", &plot.with("even", Mark::Dashes, 6, [(1.0, 50.0), (6.0, 50.0)]))
}
