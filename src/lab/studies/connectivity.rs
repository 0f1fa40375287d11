//! Kopec's study: connectivity and mobility against results and ratings.

use shakmaty::{Board, ByRole, Color, Position};

use super::{Inputs, Report};
use crate::{
    Result,
    games::{Game, Reader, SAMPLE},
    lab::stats::{Mean, wilson},
    perception::{ConnectivityPoint, Phase, material},
    render::{Cell, Mark, Plot, Table, row, thousands},
};

const MEASURES: [&str; 3] = ["connectivity", "entropy", "mobility"];
const CATEGORIES: [(u16, &str); 4] =
    [(1000, "I, 1000-1599"), (1600, "II, 1600-1999"), (2000, "III, 2000-2199"), (2200, "IV, 2200 and more")];
const FOUDA: [&str; 3] = [
    "in mobility throughout, or in entropy throughout",
    "in one or the other in each position",
    "in one or the other on average",
];
/// A game says nothing about "throughout" with fewer positions than this.
const FEWEST_POSITIONS: usize = 10;

type Figures = [f64; 3];

/// What one game contributes. Where there are two of a thing, the second holds material equal.
#[derive(Default)]
struct Observation {
    /// The winner's mean less the loser's.
    leads: [Option<Figures>; 2],
    /// Each rated side's category, and its means.
    sides: Vec<(usize, [Option<Figures>; 2])>,
    /// Whether each reading of Fouda's claim holds for the winner, and for the loser.
    fouda: Option<[[bool; 3]; 2]>,
}

fn figures(moment: &ConnectivityPoint, color: Color) -> Figures {
    let measures = moment.side(color).measures;
    [measures.connectivity, measures.entropy, measures.mobility.into()]
}

fn average(all: impl Iterator<Item = Figures>) -> Option<Figures> {
    let (sums, count) =
        all.fold(([0.0; 3], 0.0), |(sums, count), new| (std::array::from_fn(|at| sums[at] + new[at]), count + 1.0));
    (count > 0.0).then(|| sums.map(|sum| sum / count))
}

fn less(a: Figures, b: Figures) -> Figures {
    std::array::from_fn(|measure| a[measure] - b[measure])
}

/// Whether each side has lost one pawn and one minor piece, and no more: a common stage of the middlegame.
fn is_at_fixed_stage(board: &Board) -> bool {
    let is_so = |count: ByRole<u8>| (count.pawn, count.knight + count.bishop, count.rook, count.queen) == (7, 3, 2, 1);
    board.material().into_iter().all(is_so)
}

fn observe(game: &Game) -> Observation {
    struct Seen {
        moment: ConnectivityPoint,
        is_balanced: bool,
        is_alike: bool,
        is_fixed: bool,
    }
    let mut seen = Vec::new();
    ConnectivityPoint::for_each(game, |position, moment| {
        let (board, counts) = (position.board(), position.board().material());
        let is_balanced = material(board, Color::White) == 0;
        // A side in check has few moves, for one ply only.
        if !position.is_check() {
            seen.push(Seen {
                moment,
                is_balanced,
                is_alike: counts.white == counts.black,
                is_fixed: is_at_fixed_stage(board),
            });
        }
    });
    let middlegame = |color| seen.iter().filter(move |seen| seen.moment.side(color).phase == Phase::Middlegame);
    let mean = |color, holds: fn(&Seen) -> bool| {
        average(middlegame(color).filter(|seen| holds(seen)).map(|seen| figures(&seen.moment, color)))
    };
    let mut observation = Observation::default();
    for color in Color::ALL {
        let category =
            game.rating(color, None).and_then(|rating| CATEGORIES.iter().rposition(|&(least, _)| rating >= least));
        observation
            .sides
            .extend(category.map(|category| (category, [mean(color, |_| true), mean(color, |seen| seen.is_fixed)])));
    }
    let Some(winner) = game.outcome().winner() else { return observation };
    let shared = middlegame(winner).filter(|seen| seen.moment.side(!winner).phase == Phase::Middlegame);
    let lead = |seen: &Seen| less(figures(&seen.moment, winner), figures(&seen.moment, !winner));
    observation.leads = [
        mean(winner, |_| true).zip(mean(!winner, |_| true)).map(|(own, other)| less(own, other)),
        average(shared.clone().filter(|seen| seen.is_alike).map(lead)),
    ];
    let leads: Vec<Figures> = shared.filter(|seen| seen.is_balanced).map(lead).collect();
    observation.fouda = average(leads.iter().copied()).filter(|_| leads.len() >= FEWEST_POSITIONS).map(|mean| {
        [1.0, -1.0].map(|sign: f64| {
            let (is_freer, is_safer) = (|lead: &Figures| sign * lead[2] > 0.0, |lead: &Figures| sign * lead[1] < 0.0);
            let either = |lead: &Figures| is_freer(lead) || is_safer(lead);
            [leads.iter().all(is_freer) || leads.iter().all(is_safer), leads.iter().all(either), either(&mean)]
        })
    });
    observation
}

#[derive(Default)]
struct Totals {
    leads: [[Mean; 3]; 2],
    /// By material, category and measure.
    sides: [[[Mean; 3]; 4]; 2],
    fouda: [[Mean; 3]; 2],
}

impl Totals {
    fn add(&mut self, observation: Observation) {
        let add = |means: &mut [Mean; 3], new: Option<Figures>| {
            means.iter_mut().zip(new.into_iter().flatten()).for_each(|(mean, figure)| mean.add(figure))
        };
        for which in 0..2 {
            add(&mut self.leads[which], observation.leads[which]);
            add(&mut self.fouda[which], observation.fouda.map(|holds| holds[which].map(f64::from)));
            observation.sides.iter().for_each(|&(category, means)| add(&mut self.sides[which][category], means[which]));
        }
    }
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (sample, mut totals) = ([SAMPLE], Totals::default());
    let reader = Reader::new(if inputs.test.is_empty() { &sample } else { inputs.test }, inputs.progress);
    let summary = reader.read(
        |all: &mut Vec<Observation>, game| all.push(observe(&game)),
        |all| {
            all.into_iter().for_each(|observation| totals.add(observation));
            Ok(())
        },
    )?;
    report.skips(&summary);
    report.say(format!(
        "{} games. A side counts once a game, with its mean over its own middlegame, without positions in check. Entropy is better when lower. An effect size d is a difference in standard deviations, and intervals are 95%.",
        thousands(summary.games)
    ));
    results(&totals, report);
    ratings(&totals, report)?;
    let mut table = Table::new("a side leads | games | the winner, % | low | high | the loser, %");
    for (reading, (winner, loser)) in FOUDA.into_iter().zip(totals.fouda[0].into_iter().zip(totals.fouda[1])) {
        let [low, high] = wilson(winner.value() * winner.count(), winner.count());
        let shares = [100.0 * winner.value(), low, high, 100.0 * loser.value()];
        table.push(row![reading, winner.count() as u64, ..shares]);
    }
    report.table(
        "fouda",
        "Fouda's claim, which held in 9 games of 9, over middlegame positions with equal points",
        table,
    );
    Ok(())
}

fn results(totals: &Totals, report: &mut Report) {
    let mut table = Table::new("material | measure | games | the winner's lead | low | high | d | d low | d high");
    for (material, means) in ["any", "the same on both sides"].into_iter().zip(totals.leads) {
        for (measure, mean) in MEASURES.into_iter().zip(means) {
            let figures = mean.with_interval();
            let cells = figures
                .into_iter()
                .chain(figures.map(|figure| figure / mean.deviation()))
                .map(|figure| Cell::Number(figure, 2));
            table.push(row![material, measure, mean.count() as u64, ..cells]);
        }
    }
    report.table("results", "Winners against losers", table);
}

fn ratings(totals: &Totals, report: &mut Report) -> Result<()> {
    let mut table =
        Table::new("material | measure | category | sides | mean | low | high | d against IV | d low | d high");
    let mut plots = ["Any material", "Seven pawns, three minor pieces, two rooks and a queen each"]
        .map(|title| Plot::new(title, "rating category", "d against category IV"));
    for ((material, categories), plot) in ["any", "fixed"].into_iter().zip(totals.sides).zip(&mut plots) {
        for (number, measure) in MEASURES.into_iter().enumerate() {
            let mut curve = Vec::new();
            for (place, ((_, name), means)) in (1..).zip(CATEGORIES.into_iter().zip(categories)) {
                let (mean, effect) = (means[number], means[number].effect_against(categories[3][number]));
                let figures = mean.with_interval().into_iter().chain(effect.into_iter().filter(|_| place < 4));
                let labels = [material.into(), measure.into(), name.into(), Cell::Count(mean.count() as u64)];
                table.push(row![..labels, ..figures.map(|figure| Cell::Number(figure, 2))]);
                curve.push((f64::from(place), effect[0]));
            }
            plot.add(measure, Mark::Line, number, curve);
        }
    }
    report.table("ratings", "By the paper's rating categories", table);
    report.plots("ratings", &plots)
}
