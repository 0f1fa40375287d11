//! When a game was played, however its tags spell that.

use std::{borrow::Cow, cmp::Reverse};

use super::{Game, excerpt};
use crate::{Error, Result};

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The year, the month and the day. What is not known is 0.
type Day = [u32; 3];

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit() && c != '?').filter(|digits| !digits.is_empty())
}

/// The day that a date with a year names, read with the day first and with the month first. Only `1/2/2024` and its
/// like have two readings.
fn readings(text: &str) -> Option<[Day; 2]> {
    let lower = text.to_ascii_lowercase();
    let parts = Vec::from_iter(numbers(text).take(3).map(|digits| (digits.len(), digits.parse().unwrap_or(0))));
    let named = MONTHS.iter().position(|month| lower.contains(month)).map(|index| index as u32 + 1);
    let both = match (named, &parts[..]) {
        (None, &[(8, all), ..]) => [[all / 10_000, all / 100 % 100, all % 100]; 2],
        (Some(month), &[(4, year), (_, day), ..] | &[(_, day), (4, year), ..]) => [[year, month, day]; 2],
        (month, &[(4, year)]) => [[year, month.unwrap_or(0), 0]; 2],
        (None, &[(4, year), (_, month)] | &[(_, month), (4, year)]) => [[year, month, 0]; 2],
        (None, &[(4, year), (_, month), (_, day)]) => [[year, month, day]; 2],
        (None, &[(_, a), (_, b), (4, year)]) if b > 12 => [[year, a, b]; 2],
        (None, &[(_, a), (_, b), (4, year)]) if a > 12 || text.contains('.') => [[year, b, a]; 2],
        (None, &[(_, a), (_, b), (4, year)]) => [[year, b, a], [year, a, b]],
        _ => return None,
    };
    both.iter().all(|&[year, month, day]| year > 0 && month <= 12 && day <= 31).then_some(both)
}

/// A date as the PGN standard spells it, if it has one reading and says nothing else.
pub(super) fn standard(text: &str) -> Cow<'_, str> {
    if matches!(text.as_bytes(), [_, _, _, _, b'.', _, _, b'.', _, _]) {
        return text.into();
    }
    let part = |number: u32| if number == 0 { "??".into() } else { format!("{number:02}") };
    match readings(text).filter(|[a, b]| a == b && numbers(text).count() <= 3) {
        Some([[year, month, day], _]) => format!("{year:04}.{}.{}", part(month), part(day)).into(),
        None if text.trim() == "?" => "????.??.??".into(),
        None => text.into(),
    }
}

/// Seconds since midnight.
fn time_of_day(text: &str) -> Option<u32> {
    let mut parts = numbers(text).map(|digits| digits.parse::<u32>().ok().filter(|&number| number < 61));
    let (hour, minute, second) = (parts.next()??, parts.next()??, parts.next().flatten().unwrap_or(0));
    let hour = match text.to_ascii_lowercase().split(|c: char| !c.is_ascii_alphabetic()).find(|word| !word.is_empty()) {
        Some("am") => hour % 12,
        Some("pm") => hour % 12 + 12,
        _ => hour,
    };
    Some(3600 * hour + 60 * minute + second)
}

impl Game {
    /// The year in which it was played: the four digits in its date.
    pub fn year(&self) -> Option<u16> {
        let dates = ["Date", "UTCDate", "EventDate"].into_iter().filter_map(|name| self.tags.get(name));
        dates
            .flat_map(numbers)
            .filter(|digits| matches!(digits.len(), 4 | 8))
            .find_map(|digits| digits[..4].parse().ok())
    }

    /// Whether it is known to have been played in this month or later.
    pub(super) fn is_since(&self, year: u32, month: u32) -> bool {
        self.year().is_some_and(|own| u32::from(own) >= year)
            && self
                .moment()
                .is_some_and(|(_, [day, _], _)| day[0] > year || day[0] == year && !(1..month).contains(&day[1]))
    }

    /// Its date as written, that date's readings, and its time.
    pub(super) fn moment(&self) -> Option<(&str, [Day; 2], Option<u32>)> {
        let time = |names: &[&str]| names.iter().find_map(|name| time_of_day(self.tags.get(name)?));
        let date = |name| self.tags.get(name).and_then(|text| Some((text, readings(text)?)));
        let (local, universal) = (date("Date"), date("UTCDate"));
        // A study gives the day on which a game was added as its UTCDate, so that counts only if it is near the Date.
        let days = |[year, month, day]: Day| 372 * year + 31 * month + day;
        let universal =
            universal.filter(|(_, [day, _])| local.is_none_or(|(_, [own, _])| days(own).abs_diff(days(*day)) <= 4));
        let (text, day) = universal.or(local).or_else(|| date("EndDate")).or_else(|| date("EventDate"))?;
        Some((text, day, time(&["UTCTime", "Time", "StartTime", "EndTime"])))
    }

    /// The number that its Round tag starts with.
    pub(super) fn round(&self) -> Option<u32> {
        numbers(self.tags.get("Round")?).next()?.parse().ok()
    }
}

/// The games, each with how many were played after it. Of those with the same date and time, half count as later.
pub(crate) fn with_ages(games: &[Game]) -> Result<Vec<(&Game, usize)>> {
    let (latest, mut aged) = (latest_first(games, usize::MAX)?, Vec::new());
    for same in latest.chunk_by(|a, b| a.moment() == b.moment()) {
        let age = aged.len() + same.len() / 2;
        aged.extend(same.iter().map(|&game| (game, age)));
    }
    Ok(aged)
}

/// The `most` latest games, latest first: by date and time, then by round, and then the last in the file first.
///
/// # Errors
///
/// If the choice depends on whether a date has the day or the month first, and no other date shows which.
pub(crate) fn latest_first(games: &[Game], most: usize) -> Result<Vec<&Game>> {
    let moments = Vec::from_iter(games.iter().map(Game::moment));
    let latest = |reading: usize| {
        let mut order = Vec::from_iter(0..games.len());
        let key =
            |index: usize| (moments[index].map(|(_, days, time)| (days[reading], time)), games[index].round(), index);
        order.sort_by_cached_key(|&index| Reverse(key(index)));
        order.truncate(most);
        order
    };
    // A date such as 13/1/2024 shows the order that the others have.
    let shown = moments.iter().flatten().find_map(|(text, [[_, _, day], _], _)| {
        let parts = Vec::from_iter(numbers(text).take(3));
        (*day > 12 && parts.get(2)?.len() == 4).then(|| usize::from(parts[0].parse() != Ok(*day)))
    });
    let order = latest(shown.unwrap_or(0));
    if let Some((text, ..)) = moments.iter().flatten().find(|(_, [a, b], _)| shown.is_none() && a != b) {
        let [mut one, mut other] = [order.clone(), latest(1)];
        if (one.sort_unstable(), one).1 != (other.sort_unstable(), other).1 {
            return Err(Error::Invalid(format!(
                "the date {} may have the day or the month first, so the latest games are not known: write it as YYYY.MM.DD",
                excerpt(text)
            )));
        }
    }
    Ok(order.into_iter().map(|index| &games[index]).collect())
}
