//! A whole run of training: the validation split, rounds of shuffled positions, checkpoints.

use std::time::Instant;

use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::{
    Options,
    checkpoint::{self, Place},
    corpus::{Corpus, Page},
    example::Example,
    learner::Learner,
    plan::Plan,
};
use crate::{
    Error, Progress, Result,
    advisor::{Advisor, rank_of},
    memory::intuition::{
        Details, Intuition,
        network::{Compact, Network},
        repertoire::Repertoire,
    },
};

/// How many positions are shuffled together. This sets the memory that training needs.
const ROUND_POSITIONS: usize = 400_000;
const MAX_VALIDATION_GAMES: u64 = 1000;
/// How many times a long run reports on the held-out games.
const REPORTS: u64 = 10;
/// A log loss above chance's by this factor is not slow learning, but divergence.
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

pub(super) struct Course {
    corpus: Corpus,
    /// The pages to learn from.
    pages: Vec<Page>,
    held_out: Vec<Example>,
    /// The log loss of guessing, on the held-out games.
    chance: f64,
    plan: Plan,
}

impl Course {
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
        Ok(Self { plan: Plan::new(&pages, from_scratch, options), corpus, pages, held_out, chance })
    }

    pub fn run(
        &mut self,
        start: Option<&Intuition>,
        default_rating: u16,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<Intuition> {
        let plan = self.plan;
        let mut learner = Learner::new(
            start.map_or_else(|| Network::random(plan.seed), |start| start.network.expand()),
            &options.without,
        );
        let mut place = Place::start(self.corpus.fingerprint, plan, options.without.clone());
        if options.resume {
            let (path, _) =
                options.checkpoint.as_ref().ok_or_else(|| Error::invalid("there is no checkpoint to resume from"))?;
            place = checkpoint::load(path, &place, &mut learner)?;
        }
        let details = Details {
            intake: self.corpus.intake,
            positions: 0,
            epochs: plan.epochs,
            seed: plan.seed,
            from_scratch: start.is_none(),
            default_rating,
            validation: Validation::default(),
            validation_before: start.map(|start| self.validate(start)),
            player: Vec::new(),
            habits: Vec::new(),
        };
        let model_of = |learner: &Learner, positions| Intuition {
            network: Compact::of(&learner.network),
            repertoire: Repertoire::default(),
            details: Details { positions, ..details.clone() },
            level: crate::vector::level(),
        };
        progress.start("Learning", Some(plan.positions));
        progress.advance(place.shown);
        let (mut examples, mut rested_until) = (Vec::new(), Instant::now());
        while place.shown < plan.positions {
            let reported = place.shown * REPORTS / plan.positions;
            self.round(&mut learner, &mut place, &mut examples, progress)?;
            if place.shown >= plan.positions {
                break;
            }
            if place.shown * REPORTS / plan.positions > reported && plan.positions > REPORTS * ROUND_POSITIONS as u64 {
                let Validation { top1, log_loss, .. } = self.validate(&model_of(&learner, place.shown));
                progress.note(&format!(
                    "{:3}% done: held-out top-1 {top1:.1}%, log loss {log_loss:.4}",
                    100 * place.shown / plan.positions
                ));
            }
            if let Some((path, _)) =
                options.checkpoint.as_ref().filter(|(_, wait)| Instant::now() >= rested_until + *wait)
            {
                let began = Instant::now();
                checkpoint::save(path, &place, &learner)?;
                // However slow the disk, checkpoints take at most a two-hundredth of the time.
                rested_until = Instant::now() + 200 * began.elapsed();
            }
        }
        let mut model = model_of(&learner, place.shown);
        model.details.validation = self.validate(&model);
        self.check(model.details.validation.log_loss).map(|()| model)
    }

    /// Gives a model the very moves of the games. Those that were held out join once it has been measured on them.
    pub fn add_repertoire(&mut self, model: &mut Intuition) -> Result<()> {
        let (mut entries, entry) =
            (Vec::new(), |example: &Example| Repertoire::entry(&example.position, example.played));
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
        learner: &mut Learner,
        place: &mut Place,
        examples: &mut Vec<Example>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let plan = self.plan;
        let mut order: Vec<&Page> = self.pages.iter().collect();
        Rng::with_seed(plan.seed ^ place.epoch << 48).shuffle(&mut order);
        let mut random = Rng::with_seed(plan.seed.wrapping_add(place.shown));
        examples.clear();
        while examples.len() < ROUND_POSITIONS.min((plan.positions - place.shown) as usize) && place.page < order.len()
        {
            self.corpus.replay(order[place.page], |example| examples.extend(plan.lessons(example, &mut random)))?;
            place.page += 1;
        }
        if place.page == order.len() {
            (place.epoch, place.page) = (place.epoch + 1, 0);
        }
        let mut shuffled: Vec<&Example> = examples.iter().collect();
        random.shuffle(&mut shuffled);
        let even_batch = shuffled.len().div_ceil(shuffled.len().div_ceil(plan.batch).max(1)).max(1);
        for batch in shuffled.chunks(even_batch) {
            let loss = learner.learn(batch, plan.pace(place.shown, place.steps), random.u64(..));
            // A small batch can be unlucky, so it is judged as if it were full.
            self.check(loss / batch.len().max(plan.batch) as f64)?;
            (place.shown, place.steps) = (place.shown + batch.len() as u64, place.steps + 1);
            progress.advance(batch.len() as u64);
        }
        Ok(())
    }

    fn check(&self, log_loss: f64) -> Result<()> {
        if log_loss < DIVERGED * self.chance {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "training diverged (log loss {log_loss:.1}, where guessing gives {:.1}), so nothing was written: lower the learning rate",
            self.chance
        )))
    }

    fn validate(&self, model: &Intuition) -> Validation {
        let judge = |example: &Example| {
            let mut candidates = Vec::with_capacity(64);
            model.rank(example.question(), &mut candidates);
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
