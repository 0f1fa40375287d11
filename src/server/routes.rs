//! Which commands are served, and what a client may ask of them. No request can name a file or a program.

use std::{any::TypeId, ffi::OsString, path::PathBuf};

use crate::{
    Result,
    answers::{Command, Named},
    error::ensure,
    games::Source,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Work {
    Quick,
    /// It waits for its turn.
    Search,
    /// It waits too, and then has threads of its own.
    Parallel,
}

pub(super) struct Route {
    pub path: &'static str,
    pub command: &'static str,
    pub work: Work,
    /// Whether it takes a POST of PGN.
    pub is_posted: bool,
    /// Defaults in place of the command line's and the server's.
    defaults: &'static [(&'static str, &'static str)],
    /// Limits in place of [`LIMITS`].
    limits: &'static [(&'static str, f64)],
}

const fn route(path: &'static str, work: Work, defaults: &'static [(&'static str, &'static str)]) -> Route {
    Route { path, command: path, work, is_posted: false, defaults, limits: &[] }
}

pub(super) const ROUTES: &[Route] = &[
    Route { command: "loaded", ..route("info", Work::Quick, &[]) },
    route("position", Work::Quick, &[]),
    route("suggest", Work::Quick, &[]),
    route("explain", Work::Quick, &[]),
    route("ratings", Work::Quick, &[]),
    route("connectivity", Work::Quick, &[]),
    route("similar", Work::Quick, &[]),
    route("find", Work::Quick, &[]),
    Route { limits: &[("seconds", 600.0)], ..route("recall", Work::Quick, &[]) },
    route("evaluate", Work::Search, &[]),
    route("play", Work::Search, &[("think", "0")]),
    route("mate", Work::Search, &[("seconds", "2"), ("hash", "64")]),
    route("beauty", Work::Parallel, &[("top", "10")]),
    Route { command: "trees", is_posted: true, ..route("games", Work::Quick, &[]) },
    Route { is_posted: true, limits: &[("think", 1000.0)], ..route("review", Work::Parallel, &[]) },
];

/// The most that a client may ask for.
const LIMITS: [(&str, f64); 6] =
    [("seconds", 10.0), ("think", 10_000.0), ("top", 200.0), ("games", 200.0), ("hash", 256.0), ("size", 4.0)];

impl Route {
    /// A client's options once they are checked, with the defaults of the route and then the server's.
    pub fn options(&self, mut asked: Vec<Named>, of_server: &[Named]) -> Result<Vec<Named>> {
        let command = Command::named(self.command)?;
        if self.path == "review" {
            // Here `top` is how many of a player's games are reviewed, and fewer are by default.
            asked.iter_mut().filter(|(name, _)| name == "top").for_each(|(name, _)| *name = "games".into());
            let has = |wanted: &str| asked.iter().any(|(name, _)| name == wanted);
            if has("player") && !has("games") {
                asked.push(("games".into(), "20".into()));
            }
        }
        for (name, value) in &asked {
            let (option, files) =
                (command.option(name)?, [TypeId::of::<PathBuf>(), TypeId::of::<Source>(), TypeId::of::<OsString>()]);
            let is_file = files.iter().any(|&file| option.get_value_parser().type_id() == file);
            ensure!(
                name == "with" || !is_file && option.get_id() != "engine_option",
                "{name} is only for the command line"
            );
            if let Some((_, most)) = self.limits.iter().chain(&LIMITS).find(|(limited, _)| limited == name) {
                ensure!(!value.parse().is_ok_and(|value: f64| value > *most), "{name} may be at most {most}");
            }
        }
        // A quick request takes the server's engine only if it asks for a search, and else only its wish for none.
        let is_hasty = self.work == Work::Quick && asked.iter().all(|(name, _)| name != "think");
        let is_slow =
            |(name, value): &Named| name.starts_with("engine") || name == "blend" || name == "think" && value != "0";
        let of_server = &Vec::from_iter(of_server.iter().filter(|&option| !is_hasty || !is_slow(option)).cloned());
        let own = self.defaults.iter().chain(&[("json", "true")]).map(|&(name, value)| (name.into(), value.into()));
        for defaults in [&Vec::from_iter(own), of_server] {
            let is_open = |(name, _): &&Named| {
                let is_given = |(given, _): &Named| given.replace('-', "_") == *name;
                name != "with" && command.option(name).is_ok() && !asked.iter().any(is_given)
            };
            asked.extend(Vec::from_iter(defaults.iter().filter(is_open).cloned()));
        }
        Ok(asked)
    }
}
