//! What the blend weighs for each move.

use shakmaty::{Chess, Position};

use super::{
    calculation::{Calculation, Finding, SHALLOW_DEPTH, expected_score},
    remark::spoils,
};
use crate::{
    advisor::{Candidate, DEFAULT_RATING, Question},
    games::{Site, after},
    perception::see_at_least,
    search::Value,
};

/// The names under which the weights are stored. The first two are intuition's part. Four are the same for every
/// move, so they count only through the hidden units.
pub(super) const FEATURES: [&str; 48] = [
    "intuition",
    "intuition, once decided",
    "loss at depth 1",
    "loss at depth 3",
    "large loss at depth 3",
    "loss at half depth",
    "loss at three quarters",
    "small loss at full depth",
    "loss at full depth",
    "large loss at full depth",
    "pawns lost",
    "best at full depth",
    "share of depths at which best",
    "best in the plain search",
    "no candidate",
    "loss, of a candidate",
    "lead, if best",
    "surprise, if clearly best",
    "surprise, if best",
    "mates",
    "surprise, if it mates",
    "is mated",
    "captures",
    "checks",
    "probability",
    "gain since depth 1",
    "lead over the likeliest move",
    "the reply is natural",
    "the next move is natural",
    "the play after that is natural",
    "the reply is forced",
    "loss, if the reply is hard to see",
    "trades",
    "material won",
    "draws",
    "the mover's standing",
    "pieces on the board",
    "share of near ties",
    "intuition's certainty",
    "loss at depth 2",
    "loss at depth 5",
    "place by intuition",
    "sacrifices",
    "lead, if a sacrifice",
    "lead, if a retreat",
    "loss, if the reply takes",
    "loss, if the reply checks",
    "lead, by how natural the sequel is",
];
/// The same for a win, a draw and a loss. A value counts for a win, against a loss, and by its size for a draw.
pub(super) const RESULT_FEATURES: [&str; 12] = [
    "intuition",
    "intuition's expectation",
    "best value",
    "best value, squared",
    "natural value",
    "natural value, squared",
    "mate",
    "draw",
    "draw, by intuition's expectation",
    "draw, by best value",
    "draw, by natural value",
    "draw, if forced",
];
/// Each feature has a weight, and a slope by each of the others.
pub(super) const FACTORS: [&str; 8] = [
    "weight",
    "by rating",
    "by effort",
    "online",
    "by speed",
    "by time pressure",
    "in the opening",
    "by rating online",
];

pub(super) type Factors = [f32; FACTORS.len()];
pub(super) type Features = [f32; FEATURES.len()];

impl Calculation {
    pub(super) fn factors(&self, Question { position, rating, conditions, .. }: Question<'_>) -> Factors {
        let effort = (self.effort.nodes as f32).clamp(2e3, 2e6).log10() - 5.0;
        let rating = (f32::from(rating.unwrap_or(DEFAULT_RATING).clamp(400, 2800)) - 2200.0) / 500.0;
        let online = f32::from(conditions.scale.site() != Site::Board);
        let speed = conditions.speed.map_or(online / 2.0, |speed| [1.0, 0.6, 0.25, 0.0][speed as usize]);
        let increment = conditions.time_control.map_or(0.0, |control| control.increment);
        let pressure = conditions.clocks[0].map_or(0.0, |clock| 1.0 / (1.0 + (clock + 10.0 * increment) / 20.0));
        // A FEN often has no true move number, but the pieces that are still at home tell as much.
        let opening =
            (position.board().occupied() & Chess::new().board().occupied()).count().saturating_sub(18) as f32 / 14.0;
        [1.0, rating, effort, online, speed, pressure, opening, online * (rating + 1.5)]
    }

    /// The features of a win, a draw and a loss, to which intuition gives these chances.
    pub(super) fn result_features(&self, chances: [f64; 3]) -> Vec<Features> {
        let lead = |found: &Finding| 2.0 * expected_score(found.at(self.depth).unwrap_or(self.best.value)) - 1.0;
        let natural: f64 =
            self.intuition.iter().zip(&self.findings).map(|(own, found)| own.probability * lead(found)).sum();
        let (expected, best) = (chances[0] - chances[2], 2.0 * expected_score(self.best.value) - 1.0);
        let mate =
            self.best.value.mate().map_or(0.0, |moves| 2.0 * f64::from(moves.signum()) / f64::from(1 + moves.abs()));
        let is_forced = f64::from(self.best.value == Value::default());
        let of = |(chance, sign): (f64, f64)| {
            let leads = [expected, best, best * best.abs(), natural, natural * natural.abs(), mate]
                .map(|lead| 2.0 * sign * lead);
            let draws =
                [1.0, expected.abs(), best.abs(), natural.abs(), is_forced].map(|size| size * (1.0 - sign.abs()));
            let mut all = [(3.0 * chance).ln()].into_iter().chain(leads).chain(draws);
            std::array::from_fn(|_| all.next().unwrap_or(0.0) as f32)
        };
        chances.into_iter().zip([1.0, 0.0, -1.0]).map(of).collect()
    }

    /// How much of the game's outcome is settled, from 0 to 1.
    fn decided(&self) -> f32 {
        (2.0 * expected_score(self.best.value) - 1.0).abs() as f32
    }

    pub(super) fn features(&self, position: &Chess) -> Vec<Features> {
        let last = self.depth.max(SHALLOW_DEPTH);
        let bests: Vec<_> = (0..=last).map(|depth| self.best_at(depth)).collect();
        let candidates = self.findings.iter().filter(|found| found.is_candidate);
        let mut scores: Vec<f64> = candidates.filter_map(|found| found.at(last)).map(expected_score).collect();
        scores.sort_by(|a, b| b.total_cmp(a));
        let lead = scores.first_chunk().map_or(0.0, |[best, second]| ((best - second) / 0.1).tanh() as f32);
        let near_ties = scores.iter().filter(|&&score| score > scores[0] - 0.02).count() as f32 / 8.0;
        let likeliest = self.findings.first().and_then(|found| found.at(last));
        let gap = |of: Option<Value>, over: Option<Value>| {
            let gap = of.zip(over).map_or(0.0, |(of, over)| expected_score(of) - expected_score(over));
            ((gap.abs() / 0.02).ln_1p() * gap.signum()) as f32
        };
        let feature = |(index, (candidate, found)): (usize, (&Candidate, &Finding))| {
            let values = |depth: u32| bests[depth as usize].map(|(_, best)| best).zip(found.at(depth));
            // An engine without MultiPV says nothing of most moves.
            let loss =
                |depth: u32| values(depth).map_or(0.05, |(best, own)| expected_score(best) - expected_score(own));
            let felt = |depth: u32, noticeable: f64| (loss(depth).max(0.0) / noticeable).ln_1p() as f32;
            let is_best = |depth: u32| f32::from(bests[depth as usize].is_some_and(|(best, _)| best == index));
            let mate = found.at(last).and_then(|value| value.mate()).unwrap_or(0);
            let soon = 2.0 / (1.0 + mate.abs() as f32);
            let intuition = ((candidate.probability * self.intuition.len() as f64).ln() as f32).max(-30.0);
            // Intuition is often wrong about the only good move, and then counts for less.
            let surprise = (2.0 - intuition).max(0.0);
            let (mv, reply, next) = (candidate.step, found.line.get(1), after(position, candidate.step));
            let sacrifices = f32::from(!see_at_least(position.board(), position.turn(), mv, 0));
            let retreats = f32::from(
                mv.from().is_some_and(|from| (mv.to().rank() - from.rank()) * position.turn().fold_wb(1, -1) < 0),
            );
            [
                intuition,
                intuition * self.decided(),
                felt(1, 0.02),
                felt(SHALLOW_DEPTH, 0.02),
                felt(SHALLOW_DEPTH, 0.2),
                felt((last / 2).max(SHALLOW_DEPTH), 0.02),
                felt((last * 3 / 4).max(SHALLOW_DEPTH), 0.02),
                felt(last, 0.005),
                felt(last, 0.03),
                felt(last, 0.2),
                values(last).map_or(0.0, |(best, own)| (best.pawns() - own.pawns()).clamp(0.0, 10.0).ln_1p() as f32),
                is_best(last),
                (1..=last).map(is_best).sum::<f32>() / last as f32,
                f32::from(self.best.moves.first() == Some(&candidate.step)),
                f32::from(!found.is_candidate),
                f32::from(found.is_candidate) * felt(last, 0.03),
                is_best(last) * lead,
                is_best(last) * lead * surprise,
                is_best(last) * surprise,
                f32::from(mate > 0) * soon,
                f32::from(mate > 0) * soon * surprise,
                f32::from(mate < 0) * soon,
                f32::from(candidate.step.is_capture()),
                f32::from(next.is_check()),
                candidate.probability as f32,
                gap(found.at(last), found.at(1)),
                gap(found.at(last), likeliest),
                found.foreseen[0] / 2.0,
                found.foreseen[1] / 2.0,
                (found.foreseen[2] + found.foreseen[3]) / 4.0,
                found.forcing,
                felt(last, 0.03) * found.foreseen[0] / 2.0,
                f32::from(matches!(found.line[..], [own, reply, ..] if own.is_capture() && reply.to() == own.to())),
                if found.is_candidate { spoils(position, &found.line).clamp(-3, 3) as f32 / 2.0 } else { 0.0 },
                f32::from(found.at(last) == Some(Value::default())),
                4.0 * expected_score(self.best.value) as f32 - 2.0,
                (position.board().occupied().count() as f32 - 20.0) / 8.0,
                near_ties,
                self.intuition[0].probability as f32,
                felt(2, 0.02),
                felt(5.min(last), 0.02),
                (index as f32).ln_1p(),
                sacrifices,
                is_best(last) * lead * sacrifices,
                is_best(last) * lead * retreats,
                felt(last, 0.03) * f32::from(reply.is_some_and(|reply| reply.is_capture())),
                felt(last, 0.03) * f32::from(reply.is_some_and(|&reply| after(&next, reply).is_check())),
                is_best(last) * lead * (found.foreseen[1] + found.foreseen[3]) / 2.0,
            ]
        };
        self.intuition.iter().zip(&self.findings).enumerate().map(feature).collect()
    }

    /// How much of intuition's score reaches the blend's, under these weights.
    pub(super) fn trust(&self, weights: &Features) -> f64 {
        f64::from(weights[0] + weights[1] * self.decided())
    }
}
