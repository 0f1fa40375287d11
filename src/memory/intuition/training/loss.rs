//! The log loss of the move that was played, of its time and of the result, and their gradient.

use fastrand::Rng;
use fearless_simd::Simd;

use super::example::Example;
use crate::{
    advisor::Question,
    games::{Conditions, Scale, Site},
    memory::intuition::{Inference, Look, chunks::time_span, network::Backward},
    nn::{Gradient, Model, Parameters},
};

/// Moves less likely than this are learned from only now and then, and with this weight when they are.
const FAINT: f32 = 0.02;
/// How often a position is shown without its history, as a bare FEN would be, and how often with only part of it.
const BARE_SHARE: f32 = 0.1;
const SHORTENED_SHARE: f32 = 0.02;
/// How often every move is looked at closely, as reasons need.
const THOROUGH_SHARE: f32 = 0.06;
/// What the losses of the screen and of the forecast count for, beside that of the move.
const SIDE_WEIGHT: f32 = 0.25;

/// The question with some of what is known withheld, so that the model is good without it.
fn withhold<'a>(mut question: Question<'a>, random: &mut Rng) -> Question<'a> {
    let known = match random.f32() {
        draw if draw < BARE_SHARE => 0,
        draw if draw < BARE_SHARE + SHORTENED_SHARE => random.usize(1..4),
        _ => usize::MAX,
    };
    question.recent = &question.recent[question.recent.len().saturating_sub(known)..];
    let (all, draw) = (question.conditions, random.f32());
    question.conditions = match draw {
        ..0.02 if all.scale.site() != Site::Board => Conditions::new(Scale::Online, None),
        ..0.05 => Conditions { scale: all.scale, ..Conditions::default() },
        ..0.3 => Conditions { time_control: None, clocks: [None; 2], spent: [None; 2], ..all },
        ..0.35 => Conditions { clocks: [None; 2], spent: [None; 2], ..all },
        ..0.38 => Conditions { clocks: [all.clocks[0], None], spent: [None; 2], ..all },
        ..0.42 => Conditions { time_control: None, spent: [None; 2], ..all },
        ..0.52 => Conditions { spent: [None; 2], ..all },
        _ => all,
    };
    question.conditions.opponent = all.opponent.filter(|_| random.f32() < if draw < 0.3 { 0.3 } else { 0.75 });
    question
}

/// Lists `weight` times the errors of a softmax, leaving out faint moves by these lots, and returns that times the loss.
#[inline(always)]
fn sample_errors(
    probabilities: &[f32],
    played: usize,
    (faint, weight): (f32, f32),
    lot: impl Fn(usize) -> f32,
    errors: &mut Vec<(usize, f32)>,
) -> f32 {
    let (mut others, mut own_place) = (0.0, 0);
    for (index, &probability) in probabilities.iter().enumerate() {
        if index == played {
            own_place = errors.len();
            errors.push((index, 0.0));
        } else if lot(index) * faint < probability {
            others += weight * probability.max(faint);
            errors.push((index, weight * probability.max(faint)));
        }
    }
    // Errors must add up to zero, or all scores drift together without limit.
    errors[own_place].1 = -others;
    -weight * probabilities[played].ln()
}

#[derive(Default)]
pub(super) struct PolicyLoss {
    forward: Inference,
    backward: Backward,
    lots: Vec<f32>,
}

impl Model for PolicyLoss {
    type Example = Example;
    /// Large, so that a rare chunk does not leap on the strength of one faint move.
    const EPSILON: f32 = 0.01;

    fn prepare(&mut self, weights: &Parameters) {
        self.backward.prepare(weights);
    }

    #[inline(always)]
    fn backpropagate<S: Simd>(
        &mut self,
        simd: S,
        weights: &Parameters,
        example: &Example,
        gradient: &mut Gradient,
        random: &mut Rng,
    ) -> f32 {
        let (Self { forward, backward, lots }, question) = (self, withhold(example.question(), random));
        forward.run_with(
            simd,
            weights,
            question,
            if random.f32() < THOROUGH_SHARE { Look::All } else { Look::Appealing },
        );
        let Some(played) = forward.place_of(example.played) else { return 0.0 };
        let truths = [example.result, example.seconds.map(|seconds| time_span(seconds, &question.conditions))];
        let mut loss = forward.forecast.learn(simd, weights, (truths, SIDE_WEIGHT), gradient);

        // Both stages draw the same lots, so that they mostly learn from the same moves.
        let ([first, second], close) = (&forward.stages, &forward.layout.close);
        lots.clear();
        lots.resize_with(first.len() + 1, || random.f32());
        backward.errors.clear();
        backward.screen_errors.clear();
        loss +=
            sample_errors(first, played, (3.0 * FAINT, SIDE_WEIGHT), |index| lots[index], &mut backward.screen_errors);
        let (played, lot) = (close.binary_search(&played).unwrap_or(close.len()), |place: usize| {
            lots[close.get(place).map_or(first.len(), |&index| index)]
        });
        loss += sample_errors(second, played, (FAINT, 1.0), lot, &mut backward.errors);
        if backward.errors.len().max(backward.screen_errors.len()) > 1 {
            // The score of the moves without a close look is the screen's affair.
            backward.errors.pop_if(|error| error.0 == close.len());
            backward.run(simd, weights, (forward.ids.as_slice(), &forward.layout), &mut forward.pass, gradient);
        }
        loss
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        games::parse_position,
        memory::intuition::network::{CONDITIONS, Shape},
        nn::Trainer,
    };

    #[test]
    fn each_layers_gradient_equals_finite_differences() {
        // With few legal moves none is faint, so the gradient is exact.
        let game = parse_position("e4 e5 d4 Bb4+").unwrap();
        let (position, recent) = (game.end(), game.moves.iter().copied().collect());
        let played = crate::games::parse_move("c3", &position).unwrap();
        let conditions = Conditions::new(Scale::LichessRapid, None);
        let example = Example {
            position,
            recent,
            rating: 1900,
            conditions,
            played,
            seconds: None,
            result: None,
            in_opening: true,
            recency: 1.0,
        };
        let layers = Shape::new(&[192, 96, 32, 32]).unwrap().layers();
        Trainer::<PolicyLoss>::check_gradient(&layers, ..CONDITIONS, &example);
        // The forecast's errors stop at its own layers.
        Trainer::<PolicyLoss>::check_gradient(
            &layers,
            CONDITIONS..,
            &Example { seconds: Some(4.0), result: Some(2), ..example },
        );
    }
}
