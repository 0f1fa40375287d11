//! Carrying out commands.

use std::{path::Path, time::Duration};

use shakmaty::{CastlingMode, Color, Position};

use super::{
    command::{Command, Go, position},
    output::{best_move, greeting, info, remark, say},
};
use crate::{
    Error, Result,
    games::{Game, parse_move, san},
    judgement::Bot,
    search::{Line, Searcher},
};

pub(super) struct Session {
    bot: Bot,
    /// The options that the command line set. They are announced as defaults, or an interface would set them back.
    presets: Vec<(&'static str, String)>,
    /// None after a `position` that was refused.
    game: Option<Box<Game>>,
}

impl Session {
    pub fn new(mut presets: Vec<(&'static str, String)>, knowledge: Option<&Path>) -> Result<Self> {
        let mut bot = Bot::default();
        presets.iter().try_for_each(|(name, value)| bot.set_option(name, value))?;
        bot.set_knowledge(knowledge)?;
        presets.extend(knowledge.map(|path| ("KnowledgeFile", path.display().to_string())));
        Ok(Self { bot, presets, game: Some(Box::default()) })
    }

    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Uci => say(&greeting(&self.bot.name(), &self.presets)),
            Command::IsReady => {
                self.bot.prepare();
                say("readyok");
            }
            Command::NewGame => self.bot.new_game().unwrap_or_else(remark),
            Command::SetOption { name, value } => self.bot.set_option(&name, &value).unwrap_or_else(remark),
            Command::Position(text) => {
                let game = text.map_err(Error::Invalid).and_then(|text| position(&text, self.bot.chess960));
                self.game = game.map(Box::new).map_err(remark).ok();
            }
            Command::Go(go) => self.go(go),
            Command::Faulty(fault) => remark(fault),
            Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => {}
        }
    }

    fn go(&mut self, mut go: Box<Go>) {
        go.faults.iter().for_each(remark);
        let is_shuffled = self.game.as_ref().is_some_and(|game| game.start.castles().mode().is_chess960());
        let mode = CastlingMode::from_chess960(self.bot.chess960 || is_shuffled);
        let (best, is_alone) = self.search(&mut go, mode).map_err(remark).unwrap_or_default();
        let signals = &go.limits.signals;
        while (go.is_infinite || signals.is_pondering()) && !signals.is_stopped() {
            std::thread::sleep(Duration::from_millis(1));
        }
        // From here on, `isready` waits its turn again.
        drop(go);
        // Interfaces take the score and the totals from the last line, and some drop those said while pondering.
        if is_alone {
            say(&info(&best, mode, self.bot.shows_chances));
        }
        say(&best_move(&best, mode));
    }

    /// The line that is chosen, and whether it is the only one that was asked for.
    fn search(&mut self, go: &mut Go, mode: CastlingMode) -> Result<(Line, bool)> {
        let game = self
            .game
            .as_ref()
            .ok_or_else(|| Error::invalid("there is no position to search: the last one was refused"))?;
        let position = game.end();
        go.limits.moves = go.moves.iter().filter_map(|word| parse_move(word, &position).map_err(remark).ok()).collect();
        if self.bot.shows_reasons {
            for (candidate, point) in self.bot.impressions(game)? {
                let (mv, words) = (candidate.step, point.point);
                remark(format!(
                    "{} {} {:.1}% {words}",
                    mv.to_uci(mode),
                    san(&position, mv),
                    100.0 * candidate.probability
                ));
            }
        }
        if let Some(clock) = &mut go.limits.clock {
            // With only the other side's clock to go by, ours is taken to be the same.
            for (color, _) in Color::ALL.into_iter().zip(go.clocks).filter(|&(_, given)| !given) {
                clock.left[color] = clock.left[!color];
            }
            clock.left[position.turn()] = clock.left[position.turn()].saturating_sub(go.received.elapsed());
        }
        let (with_chances, mut is_alone) = (self.bot.shows_chances, true);
        let best = self.bot.search(game, &go.limits, &mut |line| {
            is_alone &= line.place == 0;
            say(&info(line, mode, with_chances));
        })?;
        Ok((best, is_alone))
    }
}
