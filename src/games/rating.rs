use serde::{Deserialize, Serialize};

/// The highest number that is taken for a rating.
pub const MAX_RATING: u16 = 4000;

/// The scale that ratings are given on. The product works on FIDE's.
///
/// ```
/// assert_eq!(degroot::games::Scale::Online.to_fide(2000), 1850);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Over-the-board ratings, used as they are.
    Fide,
    /// Lichess or Chess.com ratings: FIDE = 150 + 0.85 x online.
    Online,
}

impl Scale {
    /// The scale that a game's tags imply.
    pub(crate) fn of(tags: &super::Tags) -> Self {
        let site = tags.get("Site").unwrap_or_default().to_ascii_lowercase();
        // The Week in Chess marks online events "INT". Those, broadcasts and studies give FIDE's ratings.
        let is_relayed = || {
            site.ends_with(" int")
                || ["/broadcast/", "/study/", "/events/"].iter().any(|path| site.contains(path))
                || ["BroadcastURL", "BroadcastName", "WhiteFideId", "BlackFideId"]
                    .iter()
                    .any(|name| tags.get(name).is_some())
        };
        if (site.contains("lichess") || site.contains("chess.com")) && !is_relayed() {
            Self::Online
        } else {
            Self::Fide
        }
    }

    /// A rating on this scale, converted.
    ///
    /// ```
    /// assert_eq!(degroot::games::Scale::Online.to_fide(2000), 1850);
    /// ```
    pub fn to_fide(self, rating: u16) -> u16 {
        match self {
            Self::Fide => rating,
            Self::Online => 150 + (f32::from(rating) * 0.85).round() as u16,
        }
    }
}
