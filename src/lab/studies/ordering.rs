//! Cook's chapter 9: ordering a plain alpha-beta search by the chunks of the first position.

use std::collections::BTreeMap;

use rayon::prelude::*;
use shakmaty::{Chess, Move, Position};

use super::{Inputs, Report};
use crate::{
    Result,
    advisor::{Advisor, Question},
    games::play,
    lab::{
        Selection,
        stats::{Mean, median},
    },
    memory::clamp::{Library, Scoring, Settings},
    memory::nnue::{Evaluation, Evaluator},
    perception::Placed,
    render::{Cell, Mark, Plot, Table, row},
};

const PLIES: u32 = 4;
const MATE: i32 = 30_000;
/// Table 9.2: how many of the thesis's 1,000 positions saved each share, from -150% in steps of 5.
const THESIS_SAVINGS: [u8; 50] = [
    1, 1, 0, 0, 2, 0, 0, 2, 0, 1, 2, 1, 3, 2, 4, 4, 1, 3, 3, 0, 3, 2, 2, 8, 8, 7, 6, 12, 9, 13, 11, 15, 19, 25, 18, 22,
    25, 32, 30, 42, 48, 41, 48, 74, 80, 84, 84, 95, 67, 31,
];

/// A priority for each piece's arrival on each square, for both sides.
struct Order([f64; Placed::COUNT]);

impl Order {
    fn random(seed: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        Self(std::array::from_fn(|_| random.f64()))
    }

    /// Each side's moves by their rank in the first position. Those that are not legal there go in the middle.
    fn advised(advisor: &dyn Advisor, question: Question<'_>, seed: usize) -> Result<Self> {
        let (mut order, mut passed) =
            (Self(Self::random(seed).0.map(|tie| 0.5 + tie / 1e6)), question.position.clone());
        if !passed.is_check() {
            play(&mut passed, None);
        }
        for question in [Question::new(&passed), question] {
            let ranked = advisor.ranked(question)?;
            for (rank, candidate) in ranked.iter().rev().enumerate() {
                order.0[Placed::moved(question.position.turn(), candidate.step).index()] =
                    rank as f64 / ranked.len() as f64;
            }
        }
        Ok(order)
    }

    /// The nodes of an alpha-beta search that has no other ordering, pruning or table.
    fn nodes(&self, position: &Chess) -> f64 {
        let mut nodes = 0;
        self.search(position, PLIES, [-2 * MATE, 2 * MATE], &mut Evaluator::new(Evaluation::built_in()), &mut nodes);
        nodes as f64
    }

    fn search(
        &self,
        position: &Chess,
        depth: u32,
        [mut alpha, beta]: [i32; 2],
        evaluator: &mut Evaluator,
        nodes: &mut u64,
    ) -> i32 {
        *nodes += 1;
        if depth == 0 {
            return evaluator.evaluate(position.board(), position.turn());
        }
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return if position.is_check() { -MATE - depth as i32 } else { 0 };
        }
        let priority = |mv: Move| self.0[Placed::moved(position.turn(), mv).index()];
        moves.sort_by(|&a, &b| priority(b).total_cmp(&priority(a)));
        for mv in moves {
            let after = crate::games::after(position, mv);
            alpha = alpha.max(-self.search(&after, depth - 1, [-beta, -alpha], evaluator, nodes));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let clamp = inputs.clamp(report)?;
    let trials = inputs.trials(&Selection { first_ply: 20, min_moves: 32, ..Selection::default() }, 1000, report)?;
    report.say("Each is searched four plies deep, with our evaluation and no quiescence. Its moves are ranked once, and that order is used at every node. A saving is against a random order of the same kind.");
    let sized = |size| {
        clamp.advisor(Settings { library: Library::window(8, size), scoring: Scoring::Support, ..Settings::default() })
    };
    let (three, four, five) = (sized(3)?, sized(4)?, sized(5)?);
    let orders: [(&str, &dyn Advisor, f64, Option<f64>); 5] = [
        ("CLAMP, 3 pieces", &three, 1.0, Some(50.75)),
        ("CLAMP, 4 pieces", &four, 1.0, Some(48.77)),
        ("CLAMP, 5 pieces", &five, 1.0, Some(49.58)),
        ("CLAMP, 3 pieces, reversed", &three, -1.0, None),
        ("intuition", crate::memory::intuition::Intuition::built_in(), 1.0, None),
    ];
    inputs.progress.start("Searching positions", Some(trials.len() as u64));
    let ratios = trials.par_iter().enumerate().map(|(seed, trial)| {
        let random = Order::random(seed).nodes(&trial.position);
        inputs.progress.advance(1);
        let mut ratios = [0.0; 5];
        for (ratio, (_, advisor, direction, _)) in ratios.iter_mut().zip(orders) {
            let order = Order::advised(advisor, trial.question(), seed)?;
            *ratio = Order(order.0.map(|priority| direction * priority)).nodes(&trial.position) / random;
        }
        Ok(ratios)
    });
    let ratios: Vec<[f64; 5]> = ratios.collect::<Result<_>>()?;
    let mut table =
        Table::new("order | mean saving, % | low | high | the thesis's | median saving, % | mean nodes over random's");
    for (index, (name, _, _, thesis)) in orders.into_iter().enumerate() {
        let savings = || ratios.iter().map(|ratios| 100.0 * (1.0 - ratios[index]));
        let mean = Mean::from_iter(savings());
        let ratio = Cell::Number(1.0 - mean.value() / 100.0, 2);
        table.push(row![name, ..mean.with_interval(), thesis, median(savings()), ratio]);
    }
    report.table("savings", "Nodes saved (Table 9.3)", table);
    report.say("For the reversed order, the thesis reports 880 times as many nodes.");
    let mut shares = BTreeMap::new();
    for ratios in &ratios {
        *shares.entry((20.0 * (1.0 - ratios[0])).floor().max(-30.0) as i32).or_insert(0.0) +=
            100.0 / trials.len() as f64;
    }
    let ours = (-30..20).map(|mv| (5.0 * f64::from(mv), shares.get(&mv).copied().unwrap_or(0.0)));
    let printed = (-30..).zip(THESIS_SAVINGS).map(|(mv, count)| (5.0 * f64::from(mv), f64::from(count) / 10.0));
    let plot = Plot::new(
        "Savings with chunks of 3 pieces (Figure 9.4)",
        "saving, percent (-150 holds all below)",
        "percent of positions",
    );
    report.plot("savings", &plot.with("ours", Mark::Line, 0, ours).with("the thesis", Mark::Dashes, 1, printed))
}
