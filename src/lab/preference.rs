//! Fitting weights so that the right one of several options scores highest.

use rayon::prelude::*;

const ROUNDS: usize = 300;
const STEP: f32 = 0.15;
/// How strongly each weight is drawn toward 0, in units of one lesson.
const DECAY: f32 = 1.0;

/// Whether it is right, and how much it has of which features.
pub(super) type Alternative = (bool, Vec<(usize, f32)>);

/// Each option's chance, by a softmax in base 2, and the right ones' chance together.
fn chances(lesson: &[Alternative], weights: &[f32]) -> (Vec<f32>, f32) {
    let odds = Vec::from_iter(
        lesson
            .iter()
            .map(|(_, features)| features.iter().map(|&(at, amount)| weights[at] * amount).sum::<f32>().exp2()),
    );
    let whole: f32 = odds.iter().sum();
    let chances = Vec::from_iter(odds.iter().map(|own| own / whole));
    let right = chances.iter().zip(lesson).filter(|(_, (is_right, _))| *is_right).map(|(chance, _)| chance).sum();
    (chances, right)
}

/// The mean number of bits that it takes to name a right option.
pub(super) fn bits(lessons: &[Vec<Alternative>], weights: &[f32]) -> f64 {
    lessons.iter().map(|lesson| -f64::from(chances(lesson, weights).1.log2())).sum::<f64>() / lessons.len() as f64
}

/// The weights, in bits and to two decimals, under which the right options are likeliest.
pub(super) fn fit(lessons: &[Vec<Alternative>], features: usize) -> Vec<f32> {
    let (mut weights, mut moments) = (vec![0.0; features], vec![(0.0_f32, 0.0_f32); features]);
    for round in 0..ROUNDS {
        let slope_of = |lessons: &[Vec<Alternative>]| {
            let mut slopes = vec![0.0; features];
            for lesson in lessons {
                let (chances, right) = chances(lesson, &weights);
                for (chance, (is_right, own)) in chances.into_iter().zip(lesson) {
                    let error = chance - if *is_right { chance / right } else { 0.0 };
                    own.iter().for_each(|&(at, amount)| slopes[at] += error * amount);
                }
            }
            slopes
        };
        let parts: Vec<Vec<f32>> = lessons.par_chunks(256).map(slope_of).collect();
        for (at, (weight, (mean, square))) in weights.iter_mut().zip(&mut moments).enumerate() {
            let slope = parts.iter().map(|slopes| slopes[at]).sum::<f32>() + DECAY * *weight;
            (*mean, *square) = (0.9 * *mean + 0.1 * slope, 0.99 * *square + 0.01 * slope * slope);
            let spread = (*square / (1.0 - 0.99_f32.powi(round as i32 + 1))).sqrt();
            *weight -= STEP * (1.0 - round as f32 / ROUNDS as f32) * *mean / (spread + 1e-6);
        }
    }
    weights.into_iter().map(|weight| (100.0 * weight).round() / 100.0 + 0.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_to_one_is_worth_two_bits() {
        let lesson = |first_wins: bool| vec![(first_wins, vec![(0, 1.0)]), (!first_wins, vec![])];
        let lessons = Vec::from_iter((0..5000).map(|number| lesson(number % 5 > 0)));
        assert!((fit(&lessons, 1)[0] - 2.0).abs() < 0.03);
    }
}
