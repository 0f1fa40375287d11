//! Matches between two engines or settings.

mod referee;
mod standing;

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use shakmaty::{Color, Position};

pub(crate) use self::referee::Played;
pub use self::{
    referee::{Ending, Rules},
    standing::Standing,
};
use crate::{
    Error, Progress, Result,
    games::{Game, Reader, SAMPLE, fen},
    judgement::Bot,
    search::{EngineCommand, OutsideEngine, Searcher},
};

/// How many plies of a sample game make an opening.
const OPENING_PLIES: usize = 12;

/// Something that can be started, once for each game that is played at the same time.
pub trait Entrant: Sync {
    /// Starts a player.
    ///
    /// # Errors
    ///
    /// If it cannot be started.
    fn start(&self) -> Result<Box<dyn Searcher + '_>>;

    /// What tells it apart from others with the same engine.
    fn settings(&self) -> String {
        String::new()
    }
}

/// Our engine or another program, with UCI options.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Without a path, it is our engine.
    pub path: Option<PathBuf>,
    /// Names and values.
    pub options: Vec<(String, String)>,
}

impl Entrant for Program {
    fn start(&self) -> Result<Box<dyn Searcher + '_>> {
        if let Some(path) = &self.path {
            return Ok(Box::new(OutsideEngine::start(&EngineCommand {
                path: path.clone(),
                options: self.options.clone(),
            })?));
        }
        let mut bot = Bot::default();
        self.options.iter().try_for_each(|(name, value)| bot.set_option(name, value))?;
        Ok(Box::new(bot))
    }

    fn settings(&self) -> String {
        self.options.iter().map(|(name, value)| format!(" {name}={value}")).collect()
    }
}

/// Different openings from the bundled sample, in a fixed random order.
///
/// # Errors
///
/// Never, unless the program is broken.
pub fn sample_openings() -> Result<Vec<Game>> {
    let (games, mut seen) = (Reader::new(&[SAMPLE], &()).collect()?.0, HashSet::new());
    let long_games =
        games.iter().filter(|game| game.moves.len() > 4 * OPENING_PLIES && game.start.fullmoves().get() == 1);
    let mut openings: Vec<Game> =
        long_games.map(|game| game.first(OPENING_PLIES)).filter(|opening| seen.insert(fen(&opening.end()))).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut openings);
    Ok(openings)
}

/// A match. Each opening is played twice, and the first entrant has White in the first of the two.
pub struct Match<'a> {
    /// Who plays.
    pub entrants: [&'a dyn Entrant; 2],
    /// Where games start. They are used again if there are too few.
    pub openings: &'a [Game],
    /// How many games. An odd number is rounded up.
    pub games: usize,
    /// How they are played.
    pub rules: Rules,
}

impl Match<'_> {
    /// Plays as many games at a time as there are threads, and returns them in order.
    ///
    /// # Errors
    ///
    /// If there is no opening, an entrant cannot be started, or the signals of its limits stop it. An entrant that
    /// fails during a game loses that game.
    pub fn play(&self, progress: &dyn Progress) -> Result<Vec<Played>> {
        let (played, outcome) = self.play_until_stopped(progress);
        outcome.map(|()| played)
    }

    /// The same, with the games that were finished even if the match was not.
    pub fn play_until_stopped(&self, progress: &dyn Progress) -> (Vec<Played>, Result<()>) {
        let (games, next, failed) = (self.games.next_multiple_of(2), AtomicUsize::new(0), AtomicBool::new(false));
        let signals = &self.rules.limits.signals;
        progress.start("Playing games", Some(games as u64));
        let play_some = |played: &mut Vec<Played>| -> Result<()> {
            let mut players = None;
            loop {
                let number = next.fetch_add(1, Relaxed);
                if number >= games || failed.load(Relaxed) {
                    return Ok(());
                }
                let opening = self.openings.get(number / 2 % self.openings.len().max(1));
                let opening = opening.ok_or_else(|| Error::invalid("a match needs at least one opening"))?;
                let [mut first, mut second] = match players.take() {
                    Some(players) => players,
                    None => [self.entrants[0].start()?, self.entrants[1].start()?],
                };
                let names = [first.name() + &self.entrants[0].settings(), second.name() + &self.entrants[1].settings()];
                let game = self.rules.play(opening, [&mut *first, &mut *second], names, number);
                if let Ending::Failure(_) = &game.ending {
                    // An interrupt ends outside engines too, and may reach them first.
                    std::thread::sleep(Duration::from_millis(20));
                }
                signals.check().map_err(|_| Error::invalid("the match was interrupted"))?;
                if let Ending::Failure(_) = &game.ending {
                    progress.note(&format!("game {}: {}", number + 1, game.ending));
                } else {
                    players = Some([first, second]);
                }
                played.push(game);
                progress.advance(1);
            }
        };
        let parts = rayon::broadcast(|_| {
            let mut played = Vec::new();
            (play_some(&mut played).inspect_err(|_| failed.store(true, Relaxed)), played)
        });
        let (outcomes, played): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let mut played = Vec::from_iter(played.into_iter().flatten());
        played.sort_by_key(|game| game.number);
        (played, outcomes.into_iter().collect())
    }
}

/// The colour that the first entrant has in a game.
fn first_colour(number: usize) -> Color {
    Color::from_white(number.is_multiple_of(2))
}
