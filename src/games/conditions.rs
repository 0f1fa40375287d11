//! What a position is played under: the kind of play, the opponent and the clocks.

use shakmaty::{ByColor, Color};

use super::{Game, MAX_RATING, Scale, Site, Speed, TimeControl};

/// What is known of a turn besides the board and the mover's rating. The default is a game over the board.
///
/// ```
/// # use degroot::games::{Conditions, Scale, TimeControl};
/// let mut conditions = Conditions::new(Scale::Lichess, TimeControl::new(180.0, 2.0));
/// conditions.clocks = [Some(12.0), Some(95.0)];
/// assert_eq!(conditions.scale, Scale::LichessBlitz);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// The players' own scale, which says where they play.
    pub scale: Scale,
    /// How fast they play.
    pub speed: Option<Speed>,
    /// The time control.
    pub time_control: Option<TimeControl>,
    /// The opponent's rating, on the same scale as a question's.
    pub opponent: Option<u16>,
    /// The seconds that the mover and the opponent have left.
    pub clocks: [Option<f32>; 2],
    /// The seconds that each of them took over their last move.
    pub spent: [Option<f32>; 2],
}

impl Conditions {
    /// Play on a scale, at the speed of the time control or else of the scale.
    pub fn new(scale: Scale, time_control: Option<TimeControl>) -> Self {
        let speed = time_control.map(|control| control.speed(scale.site())).or(scale.speed());
        Self { scale: scale.at(speed), speed, time_control, ..Self::default() }
    }
}

/// The conditions of a whole game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Setting {
    /// Those that hold for both sides, at every turn.
    pub shared: Conditions,
    /// On the product's scale.
    pub ratings: ByColor<Option<u16>>,
    /// As [`Game::clocks`].
    pub clocks: Vec<Option<f32>>,
}

impl Setting {
    /// The seconds that a ply of the main line took.
    pub fn spent(&self, ply: usize) -> Option<f32> {
        let (before, after) = ((*self.clocks.get(ply.checked_sub(2)?)?)?, (*self.clocks.get(ply)?)?);
        let spent = before - after + self.shared.time_control?.increment;
        // Clocks are rounded, but one that gains more has been given time.
        (spent >= -1.0).then_some(spent.max(0.0))
    }

    /// The conditions before a ply of the main line, which `mover` makes.
    pub fn at(&self, ply: usize, mover: Color) -> Conditions {
        let mut conditions = Conditions { opponent: self.ratings[!mover], ..self.shared };
        if !self.clocks.is_empty() {
            let earlier = [2, 1].map(|ago| ply.checked_sub(ago));
            conditions.clocks = earlier.map(|ply| *self.clocks.get(ply?)?);
            conditions.spent = earlier.map(|ply| self.spent(ply?));
        }
        conditions
    }
}

impl Game {
    /// What its tags and clocks say. Ratings are on `scale`, or else on the one that its site, speed and date imply.
    pub(crate) fn setting(&self, scale: Option<Scale>) -> Setting {
        self.setting_with(scale, None)
    }

    /// The same with a time control that overrides the game's.
    pub(crate) fn setting_with(&self, scale: Option<Scale>, time_control: Option<TimeControl>) -> Setting {
        let (scale, clocks) = (scale.unwrap_or_else(|| Scale::of(self)), self.clocks());
        let tag = self.tags.get("TimeControl").unwrap_or_default();
        let in_seconds = TimeControl::parse(tag, false);
        let may_be_minutes = match (clocks.iter().flatten().next(), in_seconds) {
            (Some(&first), Some(control)) => first > 10.0 * control.base + control.increment,
            _ => scale.site() == Site::Board,
        };
        let own = if may_be_minutes { TimeControl::parse(tag, true) } else { in_seconds };
        let mut shared = Conditions::new(scale, time_control.or(own));
        if shared.speed.is_none() {
            // Chess.com's daily games have one move in so many seconds.
            let daily = tag.starts_with("1/").then_some(Speed::Classical);
            shared.speed = daily.or_else(|| Speed::of_event(self.tags.get("Event")?));
            shared.scale = scale.at(shared.speed);
        }
        let ratings = ByColor::new_with(|color| Some(shared.scale.to_fide(self.written_rating(color)?)));
        Setting { shared, ratings, clocks }
    }

    /// A player's rating as the game gives it.
    pub fn written_rating(&self, color: Color) -> Option<u16> {
        let written = self.tags.get(color.fold_wb("WhiteElo", "BlackElo"))?;
        // Lichess puts a question mark after a provisional rating, and databases write 0 for none.
        written.trim().trim_end_matches('?').parse().ok().filter(|rating| (100..=MAX_RATING).contains(rating))
    }

    /// A player's rating on FIDE's scale before March 2024, converted from `scale` or else from the game's own.
    pub fn rating(&self, color: Color, scale: Option<Scale>) -> Option<u16> {
        self.setting(scale).ratings[color]
    }
}
