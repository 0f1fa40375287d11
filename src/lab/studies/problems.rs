//! Mate problems as the studies read and solve them, and the study that learns the solver's own ordering.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use shakmaty::{Chess, Position};

use super::{Inputs, Report};
use crate::{
    Error, Result,
    games::{Game, Reader, SAMPLE, Source},
    lab::preference::{Alternative, bits, fit},
    render::{Cell, Mark, Table, row, thousands},
    search::{
        Signals,
        mate::{Choice, FAMILIES, Problem, Solver},
    },
};

/// A problem that takes more nodes than this teaches nothing.
const TEACHING_NODES: u64 = 3_000_000;

/// A position, and the length of the mate in it.
pub(super) type Mate = (Chess, u8);

impl Inputs<'_> {
    /// The problems of these lengths in some files, evenly thinned. Without files, the mates of the sample's games.
    pub(super) fn problems(
        &self,
        files: &[Source],
        lengths: RangeInclusive<u8>,
        report: &mut Report,
    ) -> Result<Vec<Mate>> {
        let sample = [SAMPLE];
        let (games, summary) = Reader::new(if files.is_empty() { &sample } else { files }, self.progress).collect()?;
        report.skips(&summary);
        let (mut solver, signals) = (Solver::new(4)?, Signals::default());
        let problem = |game: &Game| match game.stipulation().ok()? {
            Some(length) => Some((game.start.clone(), u8::try_from(length).ok()?)),
            None => (2..=4).rev().filter(|_| game.end().is_checkmate()).find_map(|length: u8| {
                let position = game.first(game.moves.len().checked_sub(2 * usize::from(length) - 1)?).end();
                let answer = solver.start(None, &signals).solve(&Problem::new(&position, Some(length.into())));
                (answer.mate_in == Some(length.into())).then_some((position, length))
            }),
        };
        let all: Vec<Mate> = games.iter().filter_map(problem).filter(|(_, length)| lengths.contains(length)).collect();
        let kept = Vec::from_iter(
            all.iter().step_by(all.len().div_ceil(self.positions.unwrap_or(usize::MAX)).max(1)).cloned(),
        );
        if kept.len() < 2 {
            return Err(Error::Invalid(format!(
                "this study needs problems with mates in {} to {}",
                lengths.start(),
                lengths.end()
            )));
        }
        report.say(format!("There are {} problems.", thousands(kept.len() as u64)));
        Ok(kept)
    }

    /// For each problem, the attacker's choices along so many ways through its proof.
    pub(super) fn examples(&self, problems: &[Mate], ways: u32) -> Result<Vec<Vec<Vec<Choice>>>> {
        self.progress.start("Solving", Some(problems.len() as u64));
        let learn = |part: &[Mate]| {
            let (mut solver, signals) = (Solver::new(64)?, Signals::default());
            solver.nodes = Some(TEACHING_NODES);
            let examples = part.iter().map(|(position, length)| {
                let mut session = solver.start(None, &signals);
                let answer = session.solve(&Problem { first: true, ..Problem::new(position, Some((*length).into())) });
                self.progress.advance(1);
                answer.mate_in.map_or(Vec::new(), |_| session.examples(position, *length, ways))
            });
            Ok(examples.collect::<Vec<_>>())
        };
        Ok(problems
            .par_chunks(32)
            .with_max_len(1)
            .map(learn)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    }
}

pub(super) fn signs(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let problems = inputs.problems(inputs.train, 3..=12, report)?;
    let (mut learned, mut held) = (Vec::new(), Vec::new());
    for (number, examples) in inputs.examples(&problems, 14)?.into_iter().enumerate() {
        for example in examples.iter().filter(|example| example[0].length > 2) {
            let seen = |which: usize| -> Vec<Alternative> {
                example
                    .iter()
                    .map(|choice| {
                        (choice.is_right, choice.features[which].iter().map(|&sign| (sign.into(), 1.0)).collect())
                    })
                    .collect()
            };
            if number % 10 == 1 { &mut held } else { &mut learned }.extend([seen(0), seen(1)]);
        }
    }
    let weights = fit(&learned, FAMILIES.iter().map(|(_, signs)| signs).sum())?;
    report.say(format!(
        "Weights are fitted to {} choices. In the tenth of the problems that is held out, naming a mating move takes {:.2} bits, and {:.2} without them.",
        thousands(learned.len() as u64 / 2),
        bits(&held, &weights),
        bits(&held, &vec![0.0; weights.len()]),
    ));
    let (mut worth, mut all, mut first, mut points) =
        (Table::new(" | family | bits lost without it"), Table::new("family | sign | weight"), 0, Vec::new());
    for (number, (name, signs)) in (1_usize..).zip(FAMILIES) {
        let mut others = weights.clone();
        others[first..first + signs].fill(0.0);
        let lost = bits(&held, &others) - bits(&held, &weights);
        worth.push(row![number, name, Cell::fine(lost)]);
        points.push((number as f64, lost));
        (0..signs).for_each(|sign| all.push(row![name, sign, Cell::Number(weights[first + sign].into(), 2)]));
        first += signs;
    }
    report.table("families", "What each family of signs is worth", worth);
    report.series("families", ["Bits lost without each family", "family", "bits"], Mark::Bars, points)?;
    report.data("weights", "every weight, in the solver's order", all);
    Ok(())
}
