//! What the server has loaded, and how requests take turns with it.

use std::{fmt::Display, sync::Arc};

use axum::{
    Json,
    body::Bytes,
    extract::{
        Path, Query, State,
        rejection::{BytesRejection, QueryRejection},
    },
    http::{Method, StatusCode},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::routes::{ROUTES, Route, Work};
use crate::{
    Error, Result,
    answers::{AdvisorOptions, Command, Context, Given, Model, Named},
    error::ensure,
    games,
    search::{Searchers, Signals},
};

pub(super) struct Service {
    /// The options that the server was started with.
    defaults: Vec<Named>,
    models: Vec<(String, Arc<Model>)>,
    searchers: Searchers,
    /// Searches take turns, and have threads of their own, so that they hold up no quick request.
    turns: Arc<Semaphore>,
    threads: rayon::ThreadPool,
}

pub(super) fn refusal(status: StatusCode, reason: impl Display) -> Response {
    (status, Json(json!({ "error": reason.to_string() }))).into_response()
}

/// When a client leaves, its request is dropped, and this with it.
struct StopOnDrop(Arc<Signals>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

pub(super) async fn answer(
    State(service): State<Arc<Service>>,
    Path(path): Path<String>,
    method: Method,
    query: Result<Query<Vec<Named>>, QueryRejection>,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    let Some(route) = ROUTES.iter().find(|route| route.path == path) else {
        return refusal(StatusCode::NOT_FOUND, "there is no such request");
    };
    let (query, body) = match (query, body) {
        _ if method != if route.is_posted { Method::POST } else { Method::GET } => {
            return refusal(
                StatusCode::METHOD_NOT_ALLOWED,
                "games and review take a POST of PGN, and the others a GET",
            );
        }
        (Err(rejection), _) => return refusal(rejection.status(), rejection.body_text()),
        (_, Err(rejection)) => {
            return refusal(rejection.status(), format!("a body may hold {} MB", super::MAX_BODY_BYTES >> 20));
        }
        (Ok(Query(query)), Ok(body)) => (query, body),
    };
    let searches =
        route.work != Work::Quick || query.iter().any(|(name, time)| name == "think" && time != "0" && time != "auto");
    let turn = if searches { Arc::clone(&service.turns).acquire_owned().await.ok() } else { None };
    let stopper = StopOnDrop(Arc::default());
    let signals = Arc::clone(&stopper.0);
    let work = tokio::task::spawn_blocking(move || {
        let (ask, _turn) = (|| service.ask(route, query, &body, signals), turn);
        if route.work == Work::Parallel { service.threads.install(ask) } else { ask() }
    });
    match work.await {
        Ok(Ok(json)) => Json(json).into_response(),
        Ok(Err(error)) => refusal(StatusCode::BAD_REQUEST, error),
        Err(error) => refusal(StatusCode::INTERNAL_SERVER_ERROR, error),
    }
}

impl Service {
    pub fn new(options: &AdvisorOptions, typed: &[Named]) -> Result<Self> {
        let mut models: Vec<(String, Arc<Model>)> = Vec::new();
        for path in options.with.iter().map(Some).chain([None]) {
            let stem = path.and_then(|path| path.file_name()).map_or("built-in".into(), |name| name.to_string_lossy());
            let mut names = (1..).map(|copy| if copy == 1 { stem.to_string() } else { format!("{stem} ({copy})") });
            let name = names.find(|name| models.iter().all(|(taken, _)| taken != name)).unwrap_or_default();
            models.push((name, path.map_or_else(|| Ok(Model::built_in()), |path| Model::open(path).map(Arc::new))?));
        }
        // A library is loaded for its games, so it is not the first to be asked for moves.
        models.sort_by_key(|(_, model)| model.library().is_ok());
        options.require_fitting(models.iter().map(|(_, model)| &**model))?;
        let cores = rayon::current_num_threads();
        Ok(Self {
            defaults: typed.to_vec(),
            models,
            searchers: Searchers::new(options.engine.command().as_ref())?,
            turns: Arc::new(Semaphore::new(cores.max(2))),
            threads: rayon::ThreadPoolBuilder::new().num_threads(cores).build().map_err(Error::invalid)?,
        })
    }

    fn ask(&self, route: &Route, mut query: Vec<Named>, body: &[u8], signals: Arc<Signals>) -> Result<Value> {
        let position = query.extract_if(.., |(name, _)| name == "position").last();
        let mut given = position.map_or(Given::Arguments, |(_, text)| Given::Text(text));
        if route.is_posted {
            let games = games::parse(body)?;
            ensure!(!games.is_empty(), "no game was found: expected PGN, or a FEN");
            let is_one = route.path != "review" || games.len() == 1 || query.iter().any(|(name, _)| name == "player");
            ensure!(is_one, "a review is of one game, and there are {}", games.len());
            given = Given::Games(games);
        }
        let mut context = Context::new(given, &());
        (context.models, context.signals) = (self.models.clone(), signals);
        (context.server, context.is_json) = (Some(&self.searchers), true);
        Command::named(route.command)?.ask(&route.options(query, &self.defaults)?, &context)?;
        Ok(context.answers().first().map(|answer| answer.json()).unwrap_or_default())
    }
}
