//! A whole run of training: the validation split, rounds of shuffled positions, checkpoints.

use web_time::Instant;

use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::{
    Options,
    checkpoint::{self, Place},
    corpus::{Corpus, Page},
    example::Example,
    loss::PolicyLoss,
    schedule::Curriculum,
};
use crate::{
    Error, Progress, Result,
    advisor::{Ranking, rank_of},
    games::Scale,
    memory::intuition::{
        Details, Intuition,
        network::{self, Shape},
        repertoire::Repertoire,
    },
    nn::Trainer,
};

/// How many positions are shuffled together. This sets the memory that training needs.
const ROUND_POSITIONS: usize = 400_000;
const MAX_VALIDATION_GAMES: u64 = 1000;
/// The fewest games with a result, or with clocks, from which a forecast is worth giving.
const FORECAST_GAMES: u64 = 10_000;
/// How many times a long run reports on the held-out games.
const REPORTS: u64 = 10;
/// A log loss above both chance's and the first model's by this factor is not slow learning, but divergence.
const DIVERGED: f64 = 1.5;

/// How a model does on games that it has not learned from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    /// How many positions were held out.
    pub positions: usize,
    /// How often its likeliest move was played, in percent.
    pub top1: f64,
    /// Its mean log loss, in nats.
    pub log_loss: f64,
}

pub(super) struct TrainingRun {
    corpus: Corpus,
    /// The pages to learn from.
    pages: Vec<Page>,
    held_out: Vec<Example>,
    /// The log loss of guessing, on the held-out games.
    chance: f64,
    curriculum: Curriculum,
}

impl TrainingRun {
    pub fn new(mut corpus: Corpus, from_scratch: bool, options: &Options) -> Result<Self> {
        let mut pages = std::mem::take(&mut corpus.pages);
        Rng::with_seed(options.seed).shuffle(&mut pages);
        let (mut held_out, mut games) = (Vec::new(), 0);
        while games < corpus.intake.used.div_ceil(20).min(MAX_VALIDATION_GAMES)
            && let Some(page) = pages.pop()
        {
            games += page.games;
            corpus.replay(&page, |example| held_out.push(example))?;
        }
        let guesses = held_out.iter().map(|example| (example.position.legal_moves().len() as f64).ln());
        let chance = (guesses.sum::<f64>() / held_out.len() as f64).max(3.0);
        Ok(Self { curriculum: Curriculum::new(&pages, from_scratch, options), corpus, pages, held_out, chance })
    }

    pub fn run(
        &mut self,
        start: Option<&Intuition>,
        default_rating: u16,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<Intuition> {
        let (Curriculum { epochs, seed, schedule, .. }, total) = (self.curriculum, self.curriculum.schedule.examples);
        let weights = match start {
            Some(start) => network::expand(&start.network, &options.widths, seed)?,
            None => Shape::new(&options.widths)?.random(seed),
        };
        let mut trainer = Trainer::new(&Shape::of(&weights).layers(), weights, schedule);
        // A player with odd openings can surprise a model more than they would a guesser.
        let validation_before = start.map(|start| self.validate(start));
        let limit = DIVERGED * validation_before.map_or(self.chance, |before| before.log_loss.max(self.chance));
        // The losses of the screen and the forecast add about half.
        trainer.max_loss = 1.5 * limit;
        for (layer, rows) in options.without.iter().flat_map(|theme| theme.families()).map(network::embeddings) {
            rows.clone().for_each(|row| trainer.weights[layer].row_mut(row).fill(0.0));
            trainer.frozen.push((layer, rows));
        }
        let mut place = Place::start(self.corpus.fingerprint, self.curriculum, options.without.clone());
        if options.resume {
            let (path, _) =
                options.checkpoint.as_ref().ok_or_else(|| Error::invalid("there is no checkpoint to resume from"))?;
            place = checkpoint::load(path, &place, &mut trainer)?;
        }
        let details = Details {
            intake: self.corpus.intake,
            positions: 0,
            epochs,
            seed,
            from_scratch: start.is_none(),
            default_rating,
            scale: Scale::Fide,
            validation: Validation::default(),
            validation_before,
            player: Vec::new(),
            habits: Vec::new(),
            forecasts: [0, 1].map(|kind| {
                start.is_some_and(|start| start.details.forecasts[kind])
                    || self.corpus.intake.annotated[kind] >= FORECAST_GAMES
            }),
        };
        let model_of = |trainer: &Trainer<PolicyLoss>| Intuition {
            network: network::quantise(&trainer.weights),
            repertoire: Repertoire::default(),
            details: Details { positions: trainer.done.0, ..details.clone() },
        };
        progress.start("Learning", Some(total));
        progress.advance(trainer.done.0);
        let (mut examples, mut rested_until) = (Vec::new(), Instant::now());
        while trainer.done.0 < total {
            let reported = trainer.done.0 * REPORTS / total;
            self.round(&mut trainer, &mut place, &mut examples, progress)?;
            let shown = trainer.done.0;
            if shown >= total {
                break;
            }
            if shown * REPORTS / total > reported && total > REPORTS * ROUND_POSITIONS as u64 {
                let Validation { top1, log_loss, .. } = self.validate(&model_of(&trainer));
                progress.note(&format!(
                    "{:3}% done: held-out top-1 {top1:.1}%, log loss {log_loss:.4}",
                    100 * shown / total
                ));
            }
            if let Some((path, _)) =
                options.checkpoint.as_ref().filter(|(_, wait)| Instant::now() >= rested_until + *wait)
            {
                let began = Instant::now();
                checkpoint::save(path, &place, &mut trainer)?;
                // However slow the disk, checkpoints take at most a two-hundredth of the time.
                rested_until = Instant::now() + 200 * began.elapsed();
            }
        }
        let mut model = model_of(&trainer);
        model.details.validation = self.validate(&model);
        trainer.max_loss = limit;
        trainer.check(model.details.validation.log_loss).map(|()| model)
    }

    /// Gives a model the very moves of the games. Those that were held out join once it has been measured on them.
    pub fn add_repertoire(&mut self, model: &mut Intuition) -> Result<()> {
        let (mut entries, entry) =
            (Vec::new(), |example: &Example| Repertoire::entry(&example.position, example.played, example.recency));
        for page in &self.pages {
            self.corpus.replay(page, |example| entries.extend(entry(&example)))?;
        }
        model.repertoire = Repertoire::new(&mut entries);
        model.details.validation = self.validate(model);
        entries.extend(self.held_out.iter().filter_map(entry));
        model.repertoire = Repertoire::new(&mut entries);
        Ok(())
    }

    /// Learns from the next pages. What a round does depends only on `place`, so a resumed run ends as an unbroken one.
    fn round(
        &mut self,
        trainer: &mut Trainer<PolicyLoss>,
        place: &mut Place,
        examples: &mut Vec<Example>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (curriculum, shown, mut order) = (self.curriculum, trainer.done.0, Vec::from_iter(&self.pages));
        Rng::with_seed(curriculum.seed ^ place.epoch << 48).shuffle(&mut order);
        let mut random = Rng::with_seed(curriculum.seed.wrapping_add(shown));
        examples.clear();
        while examples.len() < ROUND_POSITIONS.min((curriculum.schedule.examples - shown) as usize)
            && place.page < order.len()
        {
            self.corpus
                .replay(order[place.page], |example| examples.extend(curriculum.examples(example, &mut random)))?;
            place.page += 1;
        }
        if place.page == order.len() {
            (place.epoch, place.page) = (place.epoch + 1, 0);
        }
        trainer.train(&mut Vec::from_iter(&*examples), &mut random, progress)
    }

    fn validate(&self, model: &Intuition) -> Validation {
        let judge = |example: &Example| {
            let mut ranking = Ranking::default();
            model.predict(example.question(), &mut ranking);
            let candidates = ranking.candidates;
            let played = candidates.iter().find(|candidate| candidate.step == example.played);
            (rank_of(&candidates, &[example.played]) == 1, -played.map_or(0.0, |played| played.probability).ln())
        };
        let judged: Vec<(bool, f64)> = self.held_out.par_iter().map(judge).collect();
        let count = judged.len() as f64;
        let top1 = 100.0 * judged.iter().filter(|(first, _)| *first).count() as f64 / count;
        Validation { positions: judged.len(), top1, log_loss: judged.iter().map(|(_, loss)| loss).sum::<f64>() / count }
    }

    /// Some thousands of the positions that were learned from.
    pub fn sample(&mut self) -> Result<Vec<Example>> {
        let mut sample = Vec::new();
        for page in &self.pages {
            if sample.len() < 25_000 {
                self.corpus.replay(page, |example| sample.push(example))?;
            }
        }
        Ok(sample)
    }
}
