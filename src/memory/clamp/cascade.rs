//! The cascade (section 7.11): rare, specific chunks are tried first, and common ones only where those say nothing.

use rayon::prelude::*;
use shakmaty::{Chess, Move};

use super::{Clamp, Direction, Library, Settings};
use crate::{
    Result,
    advisor::{Advisor, Confidence, Question, rank_of},
};

/// The libraries of Table 7.49 in order, each with the thesis's top-4 percentage on the boards that it scored.
pub const CASCADE: [(Library, f64); 5] = [
    (Library::window(4, 6), 42.9),
    (Library::window(5, 6), 32.6),
    (Library::window(4, 4), 27.1),
    (Library::window(3, 3), 19.5),
    (Library::window(8, 3), 16.3),
];

/// A step that answered fewer positions than this has no figure of its own.
const MIN_ANSWERED: usize = 30;

/// For each step, how often the move played was among its first four, of the held-out positions that it answered.
pub(super) fn measure(clamp: &Clamp, checks: &[(&Chess, Move)]) -> Result<Vec<Option<f64>>> {
    let advisor = clamp.advisor(Settings { cascade: true, direction: Direction::To, ..Settings::default() })?;
    let judge = |&(position, played): &(&Chess, Move)| {
        let question = Question::new(position);
        let stage = advisor.cascade_step(question)?;
        Some(advisor.ranked(question).map(|ranked| (stage, rank_of(&ranked, &[played]) <= 4)))
    };
    let outcomes: Vec<(usize, bool)> = checks.par_iter().filter_map(judge).collect::<Result<_>>()?;
    let percentage = |step: usize| {
        let (answered, found) = outcomes
            .iter()
            .filter(|outcome| outcome.0 == step)
            .fold((0, 0), |(all, found), outcome| (all + 1, found + usize::from(outcome.1)));
        (answered >= MIN_ANSWERED).then(|| 100.0 * found as f64 / answered as f64)
    };
    Ok((0..CASCADE.len()).map(percentage).collect())
}

pub(super) fn confidence(clamp: &Clamp, step: usize) -> Confidence {
    let ((library, published), measured) = (CASCADE[step], clamp.details.cascade.get(step).copied().flatten());
    let source = if measured.is_some() { "measured on held-out games" } else { "the thesis's figure" };
    Confidence {
        top4: measured.unwrap_or(published),
        basis: format!("step {} of the cascade, {library}; {source}", step + 1),
    }
}
