//! Walls's comparison: whether the principles of beauty find mates sooner than standard heuristics.

use web_time::Instant;

use rayon::prelude::*;

use super::{Inputs, Report, problems::Mate};
use crate::{
    Result,
    lab::{
        preference::{Alternative, fit},
        stats::Mean,
    },
    render::{Cell, Mark, Plot, Table, row, thousands},
    search::{
        Signals,
        mate::{Choice, Guide, Heuristics, Ordering, Problem, Solver},
    },
};

/// A search that takes more nodes than this is stopped, and counts as it then stands.
const MOST_NODES: u64 = 3_000_000;
const LAMBDAS: [f32; 6] = [0.0, 0.5, 1.0, 2.0, 4.0, 8.0];
/// The lambda of the rows with favoured moves.
const FAVOURED: usize = 3;
const SAVING_COLUMNS: &str = "nodes saved, % | low | high | time saved, % | time low | time high";

/// The nodes and seconds of each problem.
type Costs = Vec<[f64; 2]>;

/// Weights for the standard traits and these others.
fn fitted(examples: &[Vec<Choice>], others: &[usize]) -> Result<Heuristics> {
    let traits = |choice: &Choice| (0..4).chain(others.iter().copied()).map(|at| (at, choice.traits[at])).collect();
    let examples: Vec<Vec<Alternative>> = examples
        .iter()
        .map(|example| example.iter().map(|choice| (choice.is_right, traits(choice))).collect())
        .collect();
    let weights = fit(&examples, Heuristics::TRAITS.len())?;
    Ok(Heuristics(std::array::from_fn(|at| weights[at])))
}

fn costs(problems: &[Mate], guide: Guide, favour: f32, is_plain: bool, inputs: &Inputs<'_>) -> Result<Costs> {
    let solve = |part: &[Mate]| {
        let (mut solver, signals) = (Solver::new(16)?, Signals::default());
        (solver.ordering, solver.is_plain, solver.nodes) = (Ordering { guide, favour }, is_plain, Some(MOST_NODES));
        let cost = |(position, length): &Mate| {
            let (mut session, began) = (solver.start(None, &signals), Instant::now());
            let answer = session.solve(&Problem { first: true, ..Problem::new(position, Some((*length).into())) });
            inputs.progress.advance(1);
            [answer.nodes.max(1) as f64, began.elapsed().as_secs_f64()]
        };
        Ok(part.iter().map(cost).collect::<Costs>())
    };
    inputs.progress.start("Solving", Some(problems.len() as u64));
    Ok(problems
        .par_chunks(problems.len().div_ceil(16))
        .with_max_len(1)
        .map(solve)
        .collect::<Result<Vec<_>>>()?
        .concat())
}

/// What `own` saves of `usual`'s nodes or time, with its interval, by the geometric mean of each problem's ratio.
fn saving(own: &[[f64; 2]], usual: &[[f64; 2]], measure: usize) -> [f64; 3] {
    let ratios = Mean::from_iter(own.iter().zip(usual).map(|(own, usual)| (own[measure] / usual[measure]).ln()));
    [ratios.value(), ratios.interval()[1], ratios.interval()[0]].map(|ratio| 100.0 * (1.0 - ratio.exp()))
}

fn savings(own: &[[f64; 2]], usual: &[[f64; 2]]) -> impl Iterator<Item = Cell> + use<> {
    [0, 1].map(|measure| saving(own, usual, measure)).into_iter().flatten().map(|percent| Cell::Number(percent, 0))
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let all = inputs.problems(inputs.test, 2..=4, report)?;
    let [taught, tested] = [0, 1].map(|half| Vec::from_iter(all.iter().skip(half).step_by(2).cloned()));
    let examples: Vec<Vec<Choice>> = inputs.examples(&taught, 1)?.into_iter().flatten().collect();
    let [standard, beauty, all_pieces] =
        [fitted(&examples, &[])?, fitted(&examples, &[4, 5, 6, 7])?, fitted(&examples, &[4, 5, 6, 7, 8])?];
    report.say(format!(
        "Weights are fitted on every second problem, and searches are measured on the others, to the first mate or to {} nodes. Means are geometric. A saving is against standard ordering without favoured moves, with a 95% interval. Walls reports 10% of the nodes and 15% of the time saved, and 33% and 25% with favoured moves for both orderings.",
        thousands(MOST_NODES)
    ));
    let mut weights = Table::new(format!("ordering | {}", Heuristics::TRAITS.join(" | ")));
    for (name, heuristics) in [("standard", standard), ("beauty", beauty), ("beauty, all pieces", all_pieces)] {
        weights.push(row![name, ..heuristics.0.map(|weight| Cell::Number(weight.into(), 2))]);
    }
    report.table("weights", "The fitted weights", weights);

    let plain = |heuristics, favour| costs(&tested, Guide::Walls(heuristics), favour, true, inputs);
    let sweep = |heuristics| LAMBDAS.into_iter().map(|lambda| plain(heuristics, lambda)).collect::<Result<Vec<_>>>();
    let sweeps = [sweep(standard)?, sweep(beauty)?];
    let mut table = Table::new(format!(
        "search | length | ordering | problems | stopped | nodes | microseconds | {SAVING_COLUMNS}"
    ));
    let guides = [
        ("none", Guide::None),
        ("standard", Guide::Walls(standard)),
        ("beauty", Guide::Walls(beauty)),
        ("intuition", Guide::Intuition),
        ("fastest", Guide::Fastest),
    ];
    let in_solver = guides
        .map(|(name, guide)| Ok((name, costs(&tested, guide, f32::from(guide == Guide::Fastest), false, inputs)?)));
    let searches = [
        (
            "plain",
            vec![
                ("none", costs(&tested, Guide::None, 0.0, true, inputs)?),
                ("standard", sweeps[0][0].clone()),
                ("beauty", sweeps[1][0].clone()),
            ],
        ),
        ("the solver", in_solver.into_iter().collect::<Result<_>>()?),
    ];
    for (search, rows) in &searches {
        for length in [Some(2), Some(3), Some(4), None] {
            let part = |costs: &Costs| {
                Vec::from_iter(
                    costs
                        .iter()
                        .zip(&tested)
                        .filter(|(_, (_, own))| length.is_none_or(|length| length == *own))
                        .map(|(cost, _)| *cost),
                )
            };
            for (name, own) in rows.iter().map(|(name, costs)| (*name, part(costs))).filter(|(_, own)| !own.is_empty())
            {
                let typical = |measure: usize, unit: f64| {
                    Cell::Count(
                        (unit * Mean::from_iter(own.iter().map(|cost| cost[measure].ln())).value().exp()) as u64,
                    )
                };
                let stopped = own.iter().filter(|cost| cost[0] >= MOST_NODES as f64).count();
                let (length, saved) =
                    (length.map_or("all".into(), |length| length.to_string()), savings(&own, &part(&rows[1].1)));
                table.push(row![
                    *search,
                    length,
                    name,
                    own.len(),
                    stopped,
                    typical(0, 1.0),
                    typical(1, 1e6),
                    ..saved.filter(|_| name != "standard")
                ]);
            }
        }
    }
    report.table("orderings", "Nodes and time by length and ordering", table);

    let mut table = Table::new(format!("added to standard ordering | {SAVING_COLUMNS}"));
    for (number, name) in Heuristics::TRAITS.into_iter().enumerate().skip(4) {
        table.push(row![name, ..savings(&plain(fitted(&examples, &[number])?, 0.0)?, &sweeps[0][0])]);
    }
    table.push(row!["the four, and all pieces", ..savings(&plain(all_pieces, 0.0)?, &sweeps[0][0])]);
    let favoured = format!("the four, with lambda {} for both", LAMBDAS[FAVOURED]);
    table.push(row![favoured, ..savings(&sweeps[1][FAVOURED], &sweeps[0][FAVOURED])]);
    report.table("principles", "Each principle on its own, in the plain search", table);

    let mut table = Table::new(format!("ordering | lambda | {SAVING_COLUMNS}"));
    let mut plot = Plot::new("Favoured moves in the plain search, with 95% intervals", "lambda", "nodes saved, %");
    for (colour, (name, sweep)) in ["standard", "beauty"].into_iter().zip(&sweeps).enumerate() {
        let rows = || LAMBDAS.into_iter().map(f64::from).zip(sweep);
        rows().for_each(|(lambda, own)| table.push(row![name, lambda, ..savings(own, &sweeps[0][0])]));
        for (end, (name, mark)) in [(name, Mark::Line), ("", Mark::Dashes), ("", Mark::Dashes)].into_iter().enumerate()
        {
            plot.add(name, mark, colour, rows().map(|(lambda, own)| (lambda, saving(own, &sweeps[0][0], 0)[end])));
        }
    }
    report.table("lambda", "A sweep of lambda", table);
    report.plot("lambda", &plot)
}
