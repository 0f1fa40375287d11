//! Who stands in one position, and on what clock.

use clap::{Args, value_parser};
use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Chess, Position};

use super::options::AdvisorOptions;
use crate::{
    advisor::{Advisor, Question, Ranking, think_label},
    games::{Game, MAX_RATING, Scale, Speed, TimeControl, parse_clock},
};

#[derive(Args, Default)]
#[command(next_help_heading = "The game")]
pub(super) struct SituationOptions {
    /// The opponent's rating, on --scale
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(0..=i64::from(MAX_RATING)))]
    opponent_elo: Option<u16>,
    /// Minutes and the increment in seconds, as 10+5; from 180 up, or with an s as in 60s+1, it is all seconds
    #[arg(long, value_name = "CONTROL", allow_hyphen_values = true)]
    time_control: Option<String>,
    /// The time that the mover has left: seconds, M:SS or H:MM:SS
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    clock: Option<String>,
    /// The time that the opponent has left
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    opponent_clock: Option<String>,
}

impl SituationOptions {
    /// The question at `position`, which is the end of `game`. A line's own `rating` comes first, and the game's last.
    pub fn question<'a>(
        &self,
        options: &AdvisorOptions,
        game: &'a Game,
        position: &'a Chess,
        rating: Option<u16>,
    ) -> Question<'a> {
        let is_bullet = options.scale.and_then(Scale::speed) == Some(Speed::Bullet);
        let control = self.time_control.as_ref().and_then(|text| {
            let [in_seconds, in_minutes] = [false, true].map(|minutes| TimeControl::parse(text, minutes));
            in_minutes.filter(|control| !is_bullet || control.base < 180.0).or(in_seconds)
        });
        let setting = game.setting_with(options.scale, control);
        let mut conditions = setting.at(game.moves.len(), position.turn());
        let convert = |rating: u16| options.scale.map_or(rating, |_| setting.shared.scale.to_fide(rating));
        conditions.opponent = self.opponent_elo.map(convert).or(conditions.opponent);
        for (clock, given) in conditions.clocks.iter_mut().zip([&self.clock, &self.opponent_clock]) {
            *clock = given.as_deref().map_or(*clock, parse_clock);
        }
        let rating = rating.or(options.elo).map(convert).or(setting.ratings[position.turn()]);
        Question::new(position).after(&game.moves).rated(rating).under(conditions)
    }
}

/// What is expected of the people in a position, besides their move.
#[derive(Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Forecast {
    /// The search behind the probabilities, as `--think` takes it.
    pub think: String,
    /// The mover's chances against this opponent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chances: Option<Chances>,
    /// The seconds that the move will typically take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thinking_time: Option<f64>,
}

/// They add up to 1.
#[derive(Serialize, JsonSchema)]
pub struct Chances {
    /// That the mover wins.
    pub win: f64,
    /// That the game is drawn.
    pub draw: f64,
    /// That the mover loses.
    pub loss: f64,
}

impl Forecast {
    pub(super) fn new(advisor: &dyn Advisor, ranking: &Ranking) -> Self {
        Self {
            think: think_label(advisor.budget()),
            chances: ranking.result.map(|[win, draw, loss]| Chances { win, draw, loss }),
            thinking_time: ranking.thinking_time.map(|time| time.typical()),
        }
    }

    /// In sentences, with `side` to move.
    pub(super) fn text(&self, side: &str) -> String {
        let mut text = match &self.think[..] {
            "0" => "This is intuition alone, without a search.\n".to_owned(),
            think => format!("This is intuition checked by a search (--think {think}).\n"),
        };
        if let Some(Chances { win, draw, loss }) = &self.chances {
            let [win, draw, loss] = [win, draw, loss].map(|chance| 100.0 * chance);
            text += &format!("Between such players, {side} wins {win:.0}%, draws {draw:.0}% and loses {loss:.0}%.\n");
        }
        text + &self.thinking_time.map_or(String::new(), |seconds| match seconds {
            ..1.5 => "They move at once here.\n".into(),
            ..90.0 => format!("They think for about {seconds:.0} seconds here.\n"),
            _ => format!("They think for about {:.0} minutes here.\n", seconds / 60.0),
        })
    }
}
