//! Learning a model from games, on all cores and in bounded memory.

mod checkpoint;
mod corpus;
mod example;
mod loss;
mod run;
mod schedule;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use shakmaty::Color;

pub use self::{corpus::Intake, run::Validation};
use self::{
    corpus::{Corpus, Packed, Packer},
    run::TrainingRun,
};
use super::{DEFAULT_RATING, Intuition, Theme, repertoire::recency};
use crate::{
    Error, Progress, Result,
    games::{Game, Player, Reader, Scale, Summary, with_ages},
};

/// The fewest games to adapt a model with, and to learn one from nothing.
const MIN_GAMES: [u64; 2] = [10, 50];

/// How to learn. The defaults suit any number of games.
///
/// ```
/// # use degroot::{games::{Player, Reader, SAMPLE}, memory::intuition::*};
/// let (player, games, _) = Player::find("Garry Kasparov", &Reader::new(&[SAMPLE], &()))?;
/// let options = Options { epochs: Some(1.0), ..Options::default() };
/// let model = Intuition::learn_player(&player, &games[..10], Some(Intuition::built_in()), &options, &())?;
/// assert!(model.chunks() > 0);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How many times to go through the games.
    pub epochs: Option<f64>,
    /// The size of the largest steps.
    pub learning_rate: Option<f64>,
    /// The seed of the shuffling and of the first weights.
    pub seed: u64,
    /// The scale of the games' ratings, if their sites should not decide it.
    pub scale: Option<Scale>,
    /// Themes of chunks to leave out, to see what they are worth.
    pub without: Vec<Theme>,
    /// The widths of the board's embeddings, of a move's, and of the two small layers. None keeps those of the model to
    /// start from, of which only the last two can grow. From scratch it gives 384, 128, 64 and 32.
    pub widths: Vec<usize>,
    /// Where to save progress, and how long to work before first doing so.
    pub checkpoint: Option<(PathBuf, Duration)>,
    /// Whether to go on from that checkpoint.
    pub resume: bool,
}

impl Intuition {
    /// Learns from games, starting from the model `start`, or from nothing.
    ///
    /// # Errors
    ///
    /// If the games cannot be read or are too few, if the checkpoint does not fit them, or if training diverges.
    pub fn learn(reader: &Reader<'_>, start: Option<&Self>, options: &Options) -> Result<(Self, Summary)> {
        let mut packer = Packer::new()?;
        let pack = |packed: &mut Packed, game: Game| packed.push(&game, None, options.scale, DEFAULT_RATING, 1.0);
        let summary = reader.read(pack, |packed| packer.append(packed))?;
        let (model, _) = train(packer.finish()?, start, DEFAULT_RATING, options, reader.progress())?;
        Ok((model, summary))
    }

    /// Learns one player's moves in `games`, and finds the habits that set the player apart from `start`.
    ///
    /// # Errors
    ///
    /// As [`Intuition::learn`].
    pub fn learn_player(
        player: &Player,
        games: &[Game],
        start: Option<&Self>,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let sides = games.iter().flat_map(|game| Color::ALL.map(|color| (game, color)));
        let ratings: Vec<u64> = sides
            .filter(|&(game, color)| player.plays(game, color))
            .filter_map(|(game, color)| game.rating(color, options.scale))
            .map(u64::from)
            .collect();
        let usual =
            ratings.iter().sum::<u64>().checked_div(ratings.len() as u64).map_or(DEFAULT_RATING, |mean| mean as u16);
        let (mut packer, mut packed) = (Packer::new()?, Packed::default());
        for (game, age) in with_ages(games)? {
            packed.push(game, Some(player), options.scale, usual, recency(age));
        }
        packer.append(packed)?;
        let (mut model, mut run) = train(packer.finish()?, start, usual, options, progress)?;
        run.add_repertoire(&mut model)?;
        let sample = run.sample()?;
        let questions: Vec<_> = sample.iter().map(|example| example.question()).collect();
        model.details.habits = model.habits(start.unwrap_or_else(|| Self::built_in()), &questions);
        let mut scales = Vec::from_iter(games.iter().map(|game| game.setting(options.scale).shared.scale));
        scales.sort_by_key(|&scale| scale as u8);
        model.details.scale =
            scales.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(Scale::Fide, |same| same[0]);
        model.details.player = player.spellings().to_vec();
        Ok(model)
    }

    /// Removes the checkpoint at `path`, once the model is safe. Any other file of that name is left alone.
    pub(crate) fn discard_checkpoint(path: &Path) {
        if checkpoint::is_at(path) {
            let _ = std::fs::remove_file(path);
        }
    }
}

fn train(
    corpus: Corpus,
    start: Option<&Intuition>,
    default_rating: u16,
    options: &Options,
    progress: &dyn Progress,
) -> Result<(Intuition, TrainingRun)> {
    let (Intake { used, set_up, .. }, needed) = (corpus.intake, MIN_GAMES[usize::from(start.is_none())]);
    if used < needed {
        let purpose = if start.is_some() { "to adapt a model" } else { "to learn from scratch" };
        let unused = if set_up > 0 {
            format!(" ({set_up} more are set-up positions or Chess960, which are not used)")
        } else {
            String::new()
        };
        return Err(Error::Invalid(format!(
            "too few games: at least {needed} are needed {purpose}, and {used} can be used{unused}"
        )));
    }
    if let Some((path, _)) = options.checkpoint.as_ref().filter(|(path, _)| path.exists() && !options.resume) {
        if !checkpoint::is_at(path) {
            return Err(Error::file(path, "is not a sound checkpoint, and is in the place of one: move it away"));
        }
        progress.note("Starting again. An interrupted run left a checkpoint, which --resume would go on from.");
    }
    let mut run = TrainingRun::new(corpus, start.is_none(), options)?;
    let model = run.run(start, default_rating, options, progress)?;
    Ok((model, run))
}
