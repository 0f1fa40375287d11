//! The requests. Each gives what its command gives, and none can name a file or a program.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use axum::{
    Json,
    body::Bytes,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use serde_json::{Value, json};
use shakmaty::Position;

use super::api::{Loaded, Service};
use crate::{
    advisor::Advisor,
    answers::{self, Found, Gems, Likeness, Measures, Show, Solved, Solving, Suggestion},
    cli::library,
    games::{self, Game, MAX_RATING, Player, excerpt},
    judgement::{Human, review::Reviewer},
    memory::{
        Knowledge, Showing,
        cases::{Cases, Filter},
    },
    search::{Limits, Signals, mate::Solver},
};

/// The most that one search may take.
const MAX_SECONDS: f64 = 10.0;
/// The most time for one position of a review, in milliseconds.
const MAX_REVIEW_THINK: u32 = 1000;
const MAX_PLIES: usize = 1200;
const MAX_LISTED: usize = 200;
const SOLVER_MEGABYTES: usize = 64;

/// A request's options. Each means what it does on the command line.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Options {
    position: Option<String>,
    /// The name of a file that the server was started with.
    with: Option<String>,
    elo: Option<u16>,
    pub think: Option<u32>,
    top: Option<usize>,
    #[serde(rename = "in")]
    within: Option<String>,
    seconds: Option<f64>,
    threshold: Option<f32>,
    seed: Option<u64>,
    pattern: Option<String>,
    player: Option<String>,
    first: Option<bool>,
    solution: Option<bool>,
    along: Option<bool>,
    pgn: Option<bool>,
    html: Option<bool>,
}

pub(super) struct Request<'a> {
    pub service: &'a Service,
    pub options: Options,
    pub body: Bytes,
    pub signals: Arc<Signals>,
}

impl Request<'_> {
    pub fn answer(&self, command: &str) -> Result<Response> {
        let Options { top, seed, along, pgn, .. } = self.options;
        ensure!(top.is_none_or(|top| top <= MAX_LISTED), "top may be at most {MAX_LISTED}");
        ensure!(self.options.elo.is_none_or(|rating| rating <= MAX_RATING), "elo may be at most {MAX_RATING}");
        let json = match command {
            "info" => self.info(),
            "position" => answers::position(&self.game(games::parse_position)?),
            "suggest" => self.suggest()?,
            "ratings" => self.ask(|advisor| Ok(answers::ratings(advisor, &self.game(games::parse_position)?)))?,
            "connectivity" => Measures { game: self.game(games::parse_problem)?, along: along.unwrap_or(false) }.json(),
            "similar" => {
                let mut likeness =
                    Likeness::new(self.library()?, self.game(games::parse_position)?.end(), top.unwrap_or(10))?;
                likeness.with_games = pgn.unwrap_or(false);
                likeness.json()
            }
            "find" => {
                let pattern = self.options.pattern.as_deref().context("this request needs a pattern")?.parse()?;
                let matches = self
                    .library()?
                    .find(&pattern, &Filter { player: self.options.player.clone(), ..Filter::default() })?;
                Found::new(self.library()?, &matches, top.unwrap_or(20))?.json()
            }
            "recall" => {
                let time = self.seconds(5.0, 600.0)?;
                let showing = Showing {
                    time,
                    seed: seed.unwrap_or(0),
                    threshold: self.options.threshold.unwrap_or(Showing::default().threshold),
                };
                self.loaded()?.knowledge.recall(&games::parse_board(self.text()?)?, showing)?.json()
            }
            "evaluate" => {
                let (game, time) = (self.game(games::parse_position)?, self.think()?.or(self.service.options.time()));
                let limits = self.limits(Limits::time(time.unwrap_or(Duration::from_millis(500))));
                answers::verdict(
                    &game.end(),
                    &self.service.searchers.with(|searcher| searcher.search(&game, &limits, &mut |_| ()))?,
                )
            }
            "play" => self.play()?,
            "mate" => self.mate()?,
            "beauty" => {
                let (game, limits) = (
                    self.game(games::parse_problem)?,
                    (self.within()?, self.seconds(2.0, MAX_SECONDS)?, top.unwrap_or(10)),
                );
                self.service.threads.install(|| Gems::new(|visit| visit(Ok(game)), limits, &self.signals, &()))?.json()
            }
            "games" => {
                json!({ "games": self.posted()?.iter().take(top.unwrap_or(MAX_LISTED)).map(answers::game_tree).collect::<Value>() })
            }
            _ => self.review()?,
        };
        Ok(Json(json).into_response())
    }

    fn text(&self) -> Result<&str> {
        self.options.position.as_deref().context("this request needs a position: a FEN, or moves from the start")
    }

    fn game(&self, parse: fn(&str) -> crate::Result<Game>) -> Result<Game> {
        let game = parse(self.text()?)?;
        ensure!(game.moves.len() <= MAX_PLIES, "a game may have at most {MAX_PLIES} plies");
        Ok(game)
    }

    fn posted(&self) -> Result<Vec<Game>> {
        let games = games::parse(&self.body)?;
        ensure!(!games.is_empty(), "no game was found: expected PGN, or a FEN");
        Ok(games)
    }

    fn rating(&self) -> Option<u16> {
        self.options.elo.map(|rating| self.service.options.to_fide(rating)).or(self.service.options.rating())
    }

    fn within(&self) -> Result<Option<i32>> {
        Ok(self.options.within.as_deref().map(games::parse_stipulation).transpose()?)
    }

    fn seconds(&self, usual: f64, most: f64) -> Result<Duration> {
        let seconds = Some(self.options.seconds.unwrap_or(usual)).filter(|&seconds| seconds > 0.0 && seconds <= most);
        seconds.map(Duration::from_secs_f64).ok_or_else(|| anyhow!("seconds must be above 0 and at most {most}"))
    }

    fn think(&self) -> Result<Option<Duration>> {
        let time = self.options.think.filter(|&time| time > 0).map(|time| Duration::from_millis(time.into()));
        ensure!(
            time.is_none_or(|time| time.as_secs_f64() <= MAX_SECONDS),
            "think may be at most {} milliseconds",
            1000.0 * MAX_SECONDS
        );
        Ok(time)
    }

    fn limits(&self, limits: Limits) -> Limits {
        Limits { signals: Arc::clone(&self.signals), ..limits }
    }

    fn loaded(&self) -> Result<&Loaded> {
        let (loaded, name) = (&self.service.loaded, self.options.with.as_ref());
        let found = loaded.iter().find(|own| name.is_none_or(|name| own.name == *name));
        found.ok_or_else(|| {
            anyhow!(
                "no file that is loaded has the name {}: /api/info lists them",
                excerpt(name.map_or("", String::as_str))
            )
        })
    }

    fn ask<T>(&self, ask: impl FnOnce(&dyn Advisor) -> Result<T>) -> Result<T> {
        let advisor = &self.loaded()?.advisor;
        ask(advisor)
    }

    /// The library that is named, or else the first, or else the bundled sample's.
    fn library(&self) -> Result<&Cases> {
        let named = self.options.with.as_ref().map(|_| self.loaded()).transpose()?;
        let mut candidates = self.service.loaded.iter().filter(|own| named.is_none_or(|named| named.name == own.name));
        match candidates
            .find_map(|own| if let Knowledge::Cases(library) = own.knowledge { Some(library) } else { None })
        {
            Some(library) => Ok(library),
            None if named.is_some() => bail!("that file holds no games; this needs one from `learn --method cases`"),
            None => self
                .service
                .sample
                .get_or_init(|| library::whole(&games::Reader::new(&[games::SAMPLE], &())))
                .as_ref()
                .map_err(|error| anyhow!("{error}")),
        }
    }

    fn info(&self) -> Value {
        let describe = |Loaded { name, knowledge, advisor }: &Loaded| {
            let header = knowledge.header();
            json!({ "name": name, "method": header.method, "games": header.games, "player": header.details["player"], "elo": advisor.usual_rating() })
        };
        json!({ "version": env!("CARGO_PKG_VERSION"), "elo": self.rating(), "knowledge": self.service.loaded.iter().map(describe).collect::<Value>() })
    }

    fn suggest(&self) -> Result<Value> {
        let (game, explained) = (self.game(games::parse_position)?, self.options.top.unwrap_or(usize::MAX));
        let suggest = |advisor: &dyn Advisor| Suggestion::new(advisor, &game, self.rating(), explained).json();
        self.ask(|advisor| {
            let Some(time) = self.think()? else { return Ok(suggest(advisor)) };
            let thinker = self.service.options.thinker(advisor, time)?.with_signals(Arc::clone(&self.signals));
            let suggestion = suggest(&thinker);
            Ok(suggestion)
        })
    }

    fn play(&self) -> Result<Value> {
        let (game, mut human) = (self.game(games::parse_position)?, Human::default());
        (human.rating, human.seed) = (self.rating(), self.options.seed);
        let limits = self.limits(Limits::time(self.think()?.unwrap_or(Duration::from_secs_f64(MAX_SECONDS))));
        let (position, line) = (game.end(), self.ask(|advisor| Ok(human.play(advisor, &game, &limits)?))?);
        let mv = *line.moves.first().filter(|&&mv| position.is_legal(mv)).context("the game is over")?;
        Ok(json!({ "uci": games::uci(&position, mv), "san": games::san(&position, mv) }))
    }

    fn mate(&self) -> Result<Value> {
        let (first, depth) = (self.options.first.unwrap_or(false), self.options.solution.unwrap_or(false).then_some(2));
        let solving = Solving { within: self.within()?, first, time: self.seconds(2.0, MAX_SECONDS)?, depth };
        Ok(Solved::new(&mut Solver::new(SOLVER_MEGABYTES)?, &self.game(games::parse_problem)?, solving, &self.signals)?
            .json())
    }

    /// The first game, or with `player` a summing up of that player's games.
    fn review(&self) -> Result<Value> {
        let games = self.posted()?;
        ensure!(
            self.options.player.is_some() || games.len() == 1,
            "a review is of one game, and there are {}",
            games.len()
        );
        ensure!(games.iter().all(|game| game.moves.len() <= MAX_PLIES), "a game may have at most {MAX_PLIES} plies");
        ensure!(
            self.options.think.is_none_or(|time| time <= MAX_REVIEW_THINK),
            "in a review, think may be at most {MAX_REVIEW_THINK} milliseconds"
        );
        let mut reviewer: Reviewer<'_> = self.service.options.reviewer(&self.loaded()?.advisor)?;
        (reviewer.rating, reviewer.limits) =
            (self.rating(), self.limits(self.think()?.map_or(reviewer.limits.clone(), Limits::time)));
        // With `pgn` or `html`, the JSON has those too, so that one review serves for all three.
        let (mut json, pgn, html) = if let Some(name) = &self.options.player {
            let (player, games) = Player::among_games(name, games)?;
            let profile = self
                .service
                .threads
                .install(|| reviewer.profile(&player, &games, self.options.top.unwrap_or(20), &()))?;
            (profile.json(), profile.puzzles(), answers::profile_html(&profile))
        } else {
            let review = self.service.threads.install(|| reviewer.review(&games[0], &()))?;
            (review.json(), review.text(), answers::reviews_html(std::slice::from_ref(&review))?)
        };
        for (key, is_wanted, text) in [("pgn", self.options.pgn, pgn), ("html", self.options.html, html)] {
            if is_wanted == Some(true) {
                json[key] = text.into();
            }
        }
        Ok(json)
    }
}
