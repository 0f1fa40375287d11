//! The log loss of the move that was played, and its gradient.

use fastrand::Rng;
use fearless_simd::Simd;

use super::example::Example;
use crate::{
    memory::intuition::{Inference, network::Backward},
    nn::{Gradient, Model, Parameters},
};

/// Moves less likely than this are learned from only now and then, and with this weight when they are.
const FAINT: f32 = 0.02;
/// How often a position is shown without its history, as a bare FEN would be, and how often with only part of it.
const BARE_SHARE: f32 = 0.1;
const SHORTENED_SHARE: f32 = 0.02;

#[derive(Default)]
pub(super) struct PolicyLoss {
    forward: Inference,
    backward: Backward,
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
        let mut question = example.question();
        let known = match random.f32() {
            draw if draw < BARE_SHARE => 0,
            draw if draw < BARE_SHARE + SHORTENED_SHARE => random.usize(1..4),
            _ => usize::MAX,
        };
        question.recent = &question.recent[question.recent.len().saturating_sub(known)..];
        let Self { forward, backward } = self;
        forward.run_with(simd, weights, question);
        let Some(played) = forward.place_of(example.played) else { return 0.0 };
        backward.errors.clear();
        let (mut others, mut own_place) = (0.0, 0);
        for (index, &probability) in forward.probabilities.iter().enumerate() {
            if index == played {
                own_place = backward.errors.len();
                backward.errors.push((index, 0.0));
            } else if random.f32() * FAINT < probability {
                others += probability.max(FAINT);
                backward.errors.push((index, probability.max(FAINT)));
            }
        }
        // Errors must add up to zero, or all scores drift together without limit.
        backward.errors[own_place].1 = -others;
        if others > 0.0 {
            backward.run(simd, weights, (forward.ids.as_slice(), &forward.layout), &mut forward.pass, gradient);
        }
        -forward.probabilities[played].ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{games::parse_position, memory::intuition::network::Shape, nn::Trainer};

    #[test]
    fn each_layers_gradient_equals_finite_differences() {
        // With few legal moves none is faint, so the gradient is exact.
        let game = parse_position("e4 e5 d4 Bb4+").unwrap();
        let (position, recent) = (game.end(), game.moves.iter().copied().collect());
        let played = crate::games::parse_move("c3", &position).unwrap();
        let example = Example { position, recent, rating: 1900, played, in_opening: true };
        Trainer::<PolicyLoss>::check_gradient(&Shape::new(&[192, 96, 32, 32]).unwrap().layers(), &example);
    }
}
