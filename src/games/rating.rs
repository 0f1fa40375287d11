//! Rating scales. The product works on FIDE's scale as it was before March 2024, which reaches down to beginners.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::{Game, Speed};

/// The highest number that is taken for a rating.
pub const MAX_RATING: u16 = 4000;

/// The scale that a rating is on, and with it the kind of play.
///
/// ```
/// use degroot::games::Scale;
///
/// assert_eq!(Scale::ChesscomBlitz.to_fide(800), Scale::LichessBlitz.to_fide(1290));
/// assert_eq!(Scale::Fide2024.from_fide(1000), 1400);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scale {
    /// FIDE before March 2024. From 2000 up it has not changed.
    #[default]
    Fide,
    /// FIDE since March 2024, which starts at 1400.
    #[serde(rename = "fide-2024")]
    #[value(name = "fide-2024")]
    Fide2024,
    /// Lichess, at the game's own speed, or else blitz.
    Lichess,
    /// Lichess bullet.
    LichessBullet,
    /// Lichess blitz.
    LichessBlitz,
    /// Lichess rapid.
    LichessRapid,
    /// Lichess classical.
    LichessClassical,
    /// Chess.com, at the game's own speed, or else blitz.
    Chesscom,
    /// Chess.com bullet.
    ChesscomBullet,
    /// Chess.com blitz.
    ChesscomBlitz,
    /// Chess.com rapid.
    ChesscomRapid,
    /// Long games on Chess.com, which it rates as rapid.
    ChesscomClassical,
    /// Any other site: FIDE = 150 + 0.85 x online.
    Online,
}

/// Where a game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Board,
    Lichess,
    Chesscom,
    Elsewhere,
}

/// Ratings of equal players, from ChessGoals' comparison of July 2026. This row is its FIDE column without the rise of
/// 2024. Under 1700 few of its players have a FIDE rating, so there it follows their US ratings.
const FIDE: [u16; 8] = [925, 1150, 1415, 1640, 1940, 2135, 2300, 2485];
/// A row for each [`Speed`].
const LICHESS: [[u16; 8]; 4] = [
    [1060, 1240, 1515, 1815, 2135, 2380, 2635, 2970],
    [1090, 1290, 1555, 1820, 2080, 2275, 2475, 2745],
    [1290, 1490, 1740, 1960, 2165, 2310, 2445, 2615],
    [1505, 1610, 1770, 1945, 2120, 2245, 2350, 2465],
];
const CHESSCOM: [[u16; 8]; 3] = [
    [550, 760, 1100, 1485, 1900, 2215, 2530, 2915],
    [500, 800, 1200, 1600, 2000, 2300, 2600, 3000],
    [815, 1085, 1420, 1730, 1995, 2165, 2300, 2430],
];

/// Goes in straight lines between equal ratings, and point for point beyond them.
fn interpolate(rating: u16, from: &[u16], to: &[u16]) -> u16 {
    let above = from.partition_point(|&known| known <= rating);
    let (low, high) = (above.saturating_sub(1), above.min(from.len() - 1));
    let slope = if low == high { 1.0 } else { f32::from(to[high] - to[low]) / f32::from(from[high] - from[low]) };
    (f32::from(to[low]) + slope * (f32::from(rating) - f32::from(from[low]))).round().max(1.0) as u16
}

impl Scale {
    const BY_SPEED: [[Self; 4]; 2] = [
        [Self::LichessBullet, Self::LichessBlitz, Self::LichessRapid, Self::LichessClassical],
        [Self::ChesscomBullet, Self::ChesscomBlitz, Self::ChesscomRapid, Self::ChesscomClassical],
    ];

    /// The scale that a game's site and date imply, before its speed is looked at.
    pub(super) fn of(game: &Game) -> Self {
        let site = game.tags.get("Site").unwrap_or_default().to_ascii_lowercase();
        // The Week in Chess marks online events "INT". Those, broadcasts and studies give FIDE's ratings.
        let is_relayed = || {
            site.ends_with(" int")
                || ["/broadcast/", "/study/", "/events/"].iter().any(|path| site.contains(path))
                || ["BroadcastURL", "BroadcastName", "WhiteFideId", "BlackFideId"]
                    .iter()
                    .any(|name| game.tags.get(name).is_some())
        };
        match () {
            _ if site.contains("lichess") && !is_relayed() => Self::Lichess,
            _ if site.contains("chess.com") && !is_relayed() => Self::Chesscom,
            _ if game.is_since(2024, 3) => Self::Fide2024,
            _ => Self::Fide,
        }
    }

    pub(crate) fn site(self) -> Site {
        match self {
            Self::Fide | Self::Fide2024 => Site::Board,
            Self::Online => Site::Elsewhere,
            _ if self == Self::Lichess || Self::BY_SPEED[0].contains(&self) => Site::Lichess,
            _ => Site::Chesscom,
        }
    }

    /// The speed that it is for, if it is for one alone.
    pub fn speed(self) -> Option<Speed> {
        Self::BY_SPEED.as_flattened().iter().position(|&scale| scale == self).map(|place| Speed::ALL[place % 4])
    }

    /// A site's scale for this speed. Any other scale stays as it is.
    pub(crate) fn at(self, speed: Option<Speed>) -> Self {
        match (self, speed) {
            (Self::Lichess, Some(speed)) => Self::BY_SPEED[0][speed as usize],
            (Self::Chesscom, Some(speed)) => Self::BY_SPEED[1][speed as usize],
            _ => self,
        }
    }

    /// Ratings on this scale, and their equals on the product's.
    fn equals(self) -> [&'static [u16]; 2] {
        let speed = self.speed().unwrap_or(Speed::Blitz) as usize;
        match self.site() {
            Site::Board if self == Self::Fide2024 => [&[1400, 2000], &[1000, 2000]],
            Site::Board => [&[2000], &[2000]],
            Site::Lichess => [&LICHESS[speed], &FIDE],
            Site::Chesscom => [&CHESSCOM[speed.min(2)], &FIDE],
            Site::Elsewhere => [&[0, MAX_RATING], &[150, 3550]],
        }
    }

    /// A rating on this scale, as a FIDE rating before March 2024.
    ///
    /// ```
    /// assert_eq!(degroot::games::Scale::Online.to_fide(2000), 1850);
    /// ```
    pub fn to_fide(self, rating: u16) -> u16 {
        let [own, fide] = self.equals();
        interpolate(rating, own, fide)
    }

    /// The reverse, to within a point.
    pub fn from_fide(self, rating: u16) -> u16 {
        let [own, fide] = self.equals();
        interpolate(rating, fide, own)
    }

    /// The lowest and the highest rating on it that the built-in model tells apart, in whole hundreds.
    pub fn range(self) -> [u16; 2] {
        let lowest = self.from_fide(if self.site() == Site::Board { 1000 } else { 400 });
        [lowest.max(400).next_multiple_of(100), self.from_fide(2800) / 100 * 100]
    }

    /// Its name, as `--scale` takes it.
    pub fn name(self) -> String {
        self.to_possible_value().map_or(String::new(), |value| value.get_name().into())
    }

    /// What its players call it, such as "Lichess rapid".
    pub fn label(self) -> String {
        let fide = if self == Self::Fide { "FIDE before 2024" } else { "FIDE" };
        let site = [fide, "Lichess", "Chess.com", "online"][self.site() as usize];
        self.speed().map_or(site.into(), |speed| format!("{site} {}", speed.name()))
    }
}
