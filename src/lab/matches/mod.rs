//! Matches between two engines or settings.

mod referee;
mod standing;

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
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
    search::{OutsideEngine, Searcher},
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
        let mut options = self.options.iter();
        if let Some(path) = &self.path {
            let mut engine = OutsideEngine::start(path)?;
            options.try_for_each(|(name, value)| engine.set_option(name, value))?;
            return Ok(Box::new(engine));
        }
        let mut bot = Bot::default();
        options.try_for_each(|(name, value)| bot.set_option(name, value))?;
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
    /// If there is no opening, or an entrant cannot be started. One that fails during a game loses that game.
    pub fn play(&self, progress: &dyn Progress) -> Result<Vec<Played>> {
        if self.openings.is_empty() {
            return Err(Error::invalid("a match needs at least one opening"));
        }
        let (games, next, failed) = (self.games.next_multiple_of(2), AtomicUsize::new(0), AtomicBool::new(false));
        progress.start("Playing games", Some(games as u64));
        let play_some = || -> Result<Vec<(usize, Played)>> {
            let (mut players, mut played) = (None, Vec::new());
            loop {
                let number = next.fetch_add(1, Relaxed);
                if number >= games || failed.load(Relaxed) {
                    return Ok(played);
                }
                let [mut first, mut second] = match players.take() {
                    Some(players) => players,
                    None => [self.entrants[0].start()?, self.entrants[1].start()?],
                };
                let names = [first.name() + &self.entrants[0].settings(), second.name() + &self.entrants[1].settings()];
                let opening = &self.openings[number / 2 % self.openings.len()];
                let game = self.rules.play(opening, [&mut *first, &mut *second], names, number);
                if let Ending::Failure(_) = &game.ending {
                    progress.note(&format!("game {}: {}", number + 1, game.ending));
                } else {
                    players = Some([first, second]);
                }
                played.push((number, game));
                progress.advance(1);
            }
        };
        let parts = rayon::broadcast(|_| play_some().inspect_err(|_| failed.store(true, Relaxed)));
        let mut played: Vec<_> = parts.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        played.sort_by_key(|&(number, _)| number);
        Ok(played.into_iter().map(|(_, game)| game).collect())
    }
}

/// The colour that the first entrant has in a game.
fn first_colour(number: usize) -> Color {
    Color::from_white(number.is_multiple_of(2))
}
