//! Time controls, speeds, and the clocks in a game's comments.

use super::{Game, Note, Site};

/// No game gives anybody more seconds than this, so a clock beyond it is a day count or a fault.
const LONGEST: f32 = 10.0 * 3600.0;
const LARGEST_INCREMENT: f32 = 600.0;

/// How fast a game is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    /// Under three minutes for 40 moves.
    Bullet,
    /// Under eight minutes for 40 moves on Lichess, and ten elsewhere.
    Blitz,
    /// Under 25 minutes for 40 moves online, and an hour over the board.
    Rapid,
    /// Anything slower.
    Classical,
}

impl Speed {
    pub(crate) const ALL: [Self; 4] = [Self::Bullet, Self::Blitz, Self::Rapid, Self::Classical];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["bullet", "blitz", "rapid", "classical"][self as usize]
    }

    /// The one speed that an event's name has. "Rapid & Blitz" says nothing of a game.
    pub(super) fn of_event(event: &str) -> Option<Self> {
        let event = event.to_ascii_lowercase().replace("titled tue", "blitz").replace("correspondence", "classical");
        let mut named = Self::ALL.into_iter().filter(|speed| event.contains(speed.name()));
        named.next().filter(|_| named.next().is_none())
    }
}

/// The time that each side has, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeControl {
    /// What a clock starts with.
    pub base: f32,
    /// What each move adds.
    pub increment: f32,
}

impl TimeControl {
    /// The time control, unless it is absurd.
    pub fn new(base: f32, increment: f32) -> Option<Self> {
        let is_real = (0.0..=LONGEST).contains(&base) && (0.0..=LARGEST_INCREMENT).contains(&increment);
        (is_real && base + increment > 0.0).then_some(Self { base, increment })
    }

    /// Reads the first period of a PGN tag such as `600+5` or `40/5400+30:1800+30`. A base under 180 is in minutes if it
    /// says so, or if it `may_be_minutes`, since `90+30` is how people write a tournament's.
    pub(crate) fn parse(text: &str, may_be_minutes: bool) -> Option<Self> {
        let period = text.split([':', ',']).next()?.to_ascii_lowercase();
        let (base, increment) = period.split_once(['+', '|']).unwrap_or((&period, "0"));
        let base = match base.split_once('/') {
            Some((time, _)) if time.contains(['m', '\'']) => time,
            Some((_, time)) => time,
            None => base,
        };
        let number =
            |text: &str| text.trim().split(|c: char| !c.is_ascii_digit() && c != '.').next()?.parse::<f32>().ok();
        let (count, increment) = (number(base)?, number(increment)?);
        let unit = match base.trim_start_matches(|c: char| !c.is_ascii_alphabetic() && c != '\'').chars().next() {
            Some('h') => 3600.0,
            Some('m' | '\'') => 60.0,
            None if may_be_minutes && count < 180.0 && increment.fract() == 0.0 => 60.0,
            None | Some('s') => 1.0,
            _ => return None,
        };
        Self::new(count * unit, increment)
    }

    /// The seconds that a side has for 40 moves, by which both sites class a game.
    pub fn duration(self) -> f32 {
        self.base + 40.0 * self.increment
    }

    pub(crate) fn speed(self, site: Site) -> Speed {
        let limits = match site {
            Site::Board => [180.0, 600.0, 3000.0],
            Site::Chesscom => [180.0, 600.0, 1500.0],
            Site::Lichess | Site::Elsewhere => [180.0, 480.0, 1500.0],
        };
        Speed::ALL[limits.partition_point(|&limit| limit <= self.duration())]
    }
}

/// The seconds on a clock, unless they are absurd.
pub(crate) fn real_clock(seconds: f32) -> Option<f32> {
    (0.0..=LONGEST).contains(&seconds).then_some(seconds)
}

/// Reads seconds, `M:SS` or `H:MM:SS`.
pub(crate) fn parse_clock(text: &str) -> Option<f32> {
    let add =
        |total: f32, part: &str| Some(60.0 * total + part.parse::<f32>().ok().filter(|part| part.is_sign_positive())?);
    real_clock(text.trim().split(':').try_fold(0.0, add)?)
}

impl Game {
    /// The seconds that each ply of the main line left on its mover's clock, by `[%clk]`. Empty if there are none.
    pub fn clocks(&self) -> Vec<Option<f32>> {
        let (mut clocks, mut depth) = (Vec::new(), 0);
        for annotation in &self.annotations {
            match &annotation.note {
                Note::Open => depth += 1,
                Note::Close => depth -= 1,
                Note::Comment(text) if depth == 0 && (1..=self.moves.len()).contains(&annotation.after) => {
                    let Some((_, rest)) = text.split_once("[%clk") else { continue };
                    clocks.resize(self.moves.len(), None);
                    clocks[annotation.after - 1] = rest.split(']').next().and_then(parse_clock);
                }
                _ => {}
            }
        }
        clocks
    }
}
