//! What the server has loaded, and how requests take turns with it.

use std::{
    fmt::Display,
    sync::{Arc, OnceLock},
};

use anyhow::Result;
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
use serde_json::json;
use tokio::sync::Semaphore;

use super::request::{Options, Request};
use crate::{
    advisor::Advisor,
    cli::advisor::AdvisorOptions,
    memory::{Knowledge, cases::Cases},
    search::{Searchers, Signals},
};

const BUILT_IN: &str = "built-in";

const QUICK: [&str; 8] = ["info", "position", "suggest", "ratings", "connectivity", "similar", "find", "recall"];
const SEARCHING: [&str; 4] = ["evaluate", "play", "mate", "beauty"];
const POSTED: [&str; 2] = ["games", "review"];

pub(super) struct Loaded {
    pub name: String,
    pub knowledge: &'static Knowledge,
    pub advisor: Box<dyn Advisor>,
}

pub(super) struct Service {
    pub options: AdvisorOptions,
    pub loaded: Vec<Loaded>,
    pub sample: OnceLock<crate::Result<Cases>>,
    pub searchers: Searchers,
    /// Searches take turns, and have threads of their own, so that they hold up no quick request.
    turns: Arc<Semaphore>,
    pub threads: rayon::ThreadPool,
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
    Path(command): Path<String>,
    method: Method,
    options: Result<Query<Options>, QueryRejection>,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    let is = |commands: &[&str]| commands.contains(&command.as_str());
    let (options, body) = match (options, body) {
        _ if !is(&QUICK) && !is(&SEARCHING) && !is(&POSTED) => {
            return refusal(StatusCode::NOT_FOUND, "there is no such request");
        }
        _ if method != if is(&POSTED) { Method::POST } else { Method::GET } => {
            return refusal(
                StatusCode::METHOD_NOT_ALLOWED,
                "games and review take a POST of PGN, and the others a GET",
            );
        }
        (Err(rejection), _) => return refusal(rejection.status(), rejection.body_text()),
        (_, Err(rejection)) => {
            return refusal(rejection.status(), format!("a body may hold {} MB", super::MAX_BODY_BYTES >> 20));
        }
        (Ok(Query(options)), Ok(body)) => (options, body),
    };
    let searches = is(&SEARCHING) || command == "review" || options.think.is_some_and(|time| time > 0);
    let turn = if searches { Arc::clone(&service.turns).acquire_owned().await.ok() } else { None };
    let stopper = StopOnDrop(Arc::default());
    let signals = Arc::clone(&stopper.0);
    let work = tokio::task::spawn_blocking(move || {
        let (request, _turn) = (Request { service: &service, options, body, signals }, turn);
        request.answer(&command)
    });
    match work.await {
        Ok(answered) => answered.unwrap_or_else(|error| refusal(StatusCode::BAD_REQUEST, error)),
        Err(error) => refusal(StatusCode::INTERNAL_SERVER_ERROR, error),
    }
}

impl Service {
    pub fn new(options: AdvisorOptions) -> Result<Self> {
        // What is loaded is needed until the program ends.
        let mut named: Vec<(String, &'static Knowledge)> = Vec::new();
        for path in options.files().iter().map(|path| Some(path.as_path())).chain([None]) {
            let stem = path.and_then(|path| path.file_name()).map_or(BUILT_IN.into(), |name| name.to_string_lossy());
            let mut names = (1..).map(|copy| if copy == 1 { stem.to_string() } else { format!("{stem} ({copy})") });
            let name = names.find(|name| named.iter().all(|(taken, _)| taken != name)).unwrap_or_default();
            named.push((name, Box::leak(Box::new(Knowledge::load(&crate::cli::advisor::open(path)?)?))));
        }
        // A library is loaded for its games, so it is not the first to be asked for moves.
        named.sort_by_key(|(_, knowledge)| matches!(knowledge, Knowledge::Cases(_)));
        let advisors = options.intuitions(named.iter().map(|&(_, knowledge)| knowledge))?;
        let loaded = named
            .into_iter()
            .zip(advisors)
            .map(|((name, knowledge), advisor)| Loaded { name, knowledge, advisor })
            .collect();
        let cores = rayon::current_num_threads();
        Ok(Self {
            searchers: Searchers::new(options.engine.command().as_ref())?,
            turns: Arc::new(Semaphore::new(cores.max(2))),
            threads: rayon::ThreadPoolBuilder::new().num_threads(cores).build()?,
            sample: OnceLock::new(),
            loaded,
            options,
        })
    }
}
