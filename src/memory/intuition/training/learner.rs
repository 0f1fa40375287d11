//! One step of learning: a batch of positions, shared among threads.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::{
    example::Example,
    optimiser::{Optimiser, Pace},
};
use crate::memory::intuition::{
    Family, Glance, Theme,
    network::{Gradient, Layer, Network, Transposed},
};

/// Moves less likely than this are learned from only now and then, and with this weight when they are.
const FAINT: f32 = 0.02;
/// How often a position is shown without its history, as a bare FEN would be, and how often with only part of it.
const BARE_SHARE: f32 = 0.1;
const SHORTENED_SHARE: f32 = 0.02;

/// Each worker holds a gradient as large as the model. Beyond this many, adding those up outweighs their work.
const MAX_WORKERS: usize = 32;

pub(super) struct Learner {
    pub network: Network,
    pub optimiser: Optimiser,
    /// Families that are not to be learned.
    left_out: Vec<Family>,
    workers: Vec<Worker>,
    level: Level,
}

#[derive(Default)]
struct Worker {
    glance: Glance,
    gradient: Gradient,
    errors: Vec<(usize, f32)>,
}

impl Learner {
    pub fn new(mut network: Network, without: &[Theme]) -> Self {
        let left_out: Vec<Family> = without.iter().flat_map(|theme| theme.families()).collect();
        left_out.iter().for_each(|&family| network.silence(family));
        let workers = (0..rayon::current_num_threads().min(MAX_WORKERS)).map(|_| Worker::default()).collect();
        Self { network, optimiser: Optimiser::new(), left_out, workers, level: crate::vector::level() }
    }

    /// Learns from a batch, and returns its summed log loss.
    pub fn learn(&mut self, batch: &[&Example], pace: Pace, seed: u64) -> f64 {
        let (network, transposed, level) = (&self.network, Transposed::of(&self.network), self.level);
        let shares = batch.par_chunks(batch.len().div_ceil(self.workers.len()));
        let losses: Vec<f64> = (self.workers.par_iter_mut().zip(shares).enumerate())
            .map(|(index, (worker, share))| {
                let mut random = fastrand::Rng::with_seed(seed.wrapping_add(index as u64));
                share
                    .iter()
                    .map(|example| f64::from(worker.learn(level, (network, &transposed), example, &mut random)))
                    .sum()
            })
            .collect();
        let mut gradients: Vec<_> = self.workers.iter_mut().map(|worker| &mut worker.gradient).collect();
        for gradient in &mut gradients {
            for family in &self.left_out {
                gradient.touched[Layer::of(family.scope()) as usize][family.ids()].fill(false);
            }
        }
        self.optimiser.step(&mut self.network, &mut gradients, pace, level);
        losses.iter().sum()
    }
}

impl Worker {
    fn learn(
        &mut self,
        level: Level,
        weights: (&Network, &Transposed),
        example: &Example,
        random: &mut fastrand::Rng,
    ) -> f32 {
        let mut question = example.question();
        let known = match random.f32() {
            draw if draw < BARE_SHARE => 0,
            draw if draw < BARE_SHARE + SHORTENED_SHARE => random.usize(1..4),
            _ => usize::MAX,
        };
        question.recent = &question.recent[question.recent.len().saturating_sub(known)..];
        let glance = &mut self.glance;
        glance.look(level, weights.0, question);
        let Some(played) = glance.place_of(example.played) else { return 0.0 };

        self.errors.clear();
        let (mut others, mut own_place) = (0.0, 0);
        for (step, &probability) in glance.probabilities.iter().enumerate() {
            if step == played {
                own_place = self.errors.len();
                self.errors.push((step, 0.0));
            } else if random.f32() * FAINT < probability {
                others += probability.max(FAINT);
                self.errors.push((step, probability.max(FAINT)));
            }
        }
        // Errors must add up to zero, or all scores drift together without limit.
        self.errors[own_place].1 = -others;
        if others > 0.0 {
            let chunks = (glance.ids.as_slice(), &glance.layout);
            dispatch!(level, simd => self.gradient.add(simd, weights, chunks, &mut glance.pass, &self.errors));
        }
        -glance.probabilities[played].ln()
    }
}
