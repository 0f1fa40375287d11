use std::time::Duration;
#[cfg(feature = "cli")]
use {
    crate::advisor::{Candidate, Question},
    crate::games::Conditions,
    crate::ideas::{Explainer, Point},
    shakmaty::Move,
};

use super::{OPTIONS, human::Human};
use crate::{
    Error, Result,
    games::{Game, excerpt},
    search::{Clock, Engine, Limits, Line, Searcher},
};

/// Milliseconds that are kept on the clock by default. A busy machine can stall a process for tens of them.
pub(super) const OVERHEAD: u32 = 50;

/// Our engine as an interface sees it: set up by named options, and playing its best or like a person.
///
/// ```
/// use degroot::{games, judgement::Bot, search::{Limits, Searcher}};
///
/// let mut bot = Bot::default();
/// bot.set_option("UCI_LimitStrength", "true")?;
/// bot.set_option("UCI_Elo", "1500")?;
/// let reply = bot.search(&games::parse_position("e4")?, &Limits::default(), &mut |_| ())?;
/// assert!(!reply.moves.is_empty());
/// # Ok::<(), degroot::Error>(())
/// ```
pub struct Bot {
    pub(super) engine: Engine<'static>,
    pub(super) human: Human,
    pub(super) is_human: bool,
    pub(super) lines: usize,
    pub(super) overhead: Duration,
    /// Whether castling is to be written as the king moving onto its rook.
    pub chess960: bool,
    /// Whether values are to be shown as chances of a win, a draw and a loss too.
    pub shows_chances: bool,
    /// Whether each move's probability and point are to be shown.
    pub shows_reasons: bool,
}

impl Default for Bot {
    fn default() -> Self {
        Self {
            engine: Engine::new(),
            human: Human::default(),
            is_human: false,
            lines: 1,
            overhead: Duration::from_millis(OVERHEAD.into()),
            chess960: false,
            shows_chances: false,
            shows_reasons: false,
        }
    }
}

impl Bot {
    /// Sets one of the UCI options in `docs/engine.md`. Letter case does not matter in its name.
    ///
    /// # Errors
    ///
    /// If there is no such option, or the value is not one of its values. The option then stays as it was,
    /// but for `SyzygyPath`, whose good folders are used.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let setting = OPTIONS.iter().find(|setting| setting.name.eq_ignore_ascii_case(name.trim()));
        setting
            .ok_or_else(|| Error::Invalid(format!("there is no option {}", excerpt(name))))?
            .apply(self, value.trim())
    }

    /// Every legal move at the end of `game`, likeliest first, with its point. A clock may be running, so none is searched closely.
    #[cfg(feature = "cli")]
    pub(crate) fn impressions(&self, game: &Game) -> Result<Vec<(Candidate, Point)>> {
        let (position, advisor) = (game.end(), self.engine.advisor());
        let question = Question::new(&position)
            .after(&game.moves)
            .rated(self.human.rating.map(|rating| self.human.scale.to_fide(rating)))
            .under(Conditions::new(self.human.scale, None));
        let ranked = advisor.ranked(question)?;
        let moves: Vec<Move> = ranked.iter().map(|candidate| candidate.step).collect();
        Ok(ranked
            .into_iter()
            .zip(Explainer::new(game).with_tablebases(self.engine.tablebases.clone()).explain_all(&moves, 0)?)
            .collect())
    }

    /// Loads now what the first search would, so that no clock runs meanwhile.
    pub(crate) fn prepare(&self) {
        drop(self.engine.advisor());
    }
}

impl Searcher for Bot {
    fn name(&self) -> String {
        self.engine.name()
    }

    fn new_game(&mut self) -> Result<()> {
        self.prepare();
        self.engine.new_game()
    }

    fn search(&mut self, game: &Game, limits: &Limits, hear: &mut dyn FnMut(&Line)) -> Result<Line> {
        let clock = limits.clock.map(|clock| Clock { overhead: self.overhead, ..clock });
        let limits = Limits { clock, lines: self.lines.max(limits.lines), ..limits.clone() };
        if self.is_human {
            let mut lines = self.human.lines(&self.engine.advisor(), game, &limits)?;
            lines.iter().for_each(hear);
            return Ok(lines.swap_remove(0));
        }
        self.engine.search(game, &limits, hear)
    }
}
