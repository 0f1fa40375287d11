//! The web board and its API. `docs/web.md` lists the requests.

mod api;
mod guard;
mod page;
mod routes;

use std::{
    io,
    net::{IpAddr, Ipv4Addr, TcpListener},
    sync::Arc,
};

use axum::{Router, extract::DefaultBodyLimit, middleware, routing::any};

use self::api::Service;
use crate::{
    Error, Result,
    answers::{AdvisorOptions, Context, Request},
};

/// The most that a request's body may hold.
const MAX_BODY_BYTES: usize = 2 << 20;
/// How many requests are worked on at once. Others wait.
const WORKERS: usize = 64;

/// Open a board in the browser: explore, play and review
#[derive(clap::Args)]
pub(crate) struct ServeRequest {
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8064)]
    port: u16,
    /// The address to listen on. Anybody who can reach it can use the board
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A name by which the board may be reached, beside localhost and its address; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

impl Request for ServeRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let &Self { port, host, ref allow_host, ref advisor } = self;
        let listener = TcpListener::bind((host, port)).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => Error::Invalid(format!(
                "port {port} is in use: stop the program that has it, or choose another with --port"
            )),
            _ => Error::Invalid(format!("cannot listen on port {port} of {host}: {error}")),
        })?;
        listener.set_nonblocking(true)?;
        let (service, hosts) = (
            Arc::new(Service::new(advisor, &context.typed)?),
            Arc::new(guard::Hosts { address: host, names: allow_host.clone() }),
        );
        let router = Router::new()
            .route("/api/{command}", any(api::answer))
            .fallback(page::file)
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(middleware::from_fn_with_state(hosts, guard::check))
            .with_state(service);
        let url = format!("http://{}/", listener.local_addr()?);
        context.result(&serde_json::json!({ "url": url }), || format!("The board is at {url}\nCtrl-C stops it.\n"))?;
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(WORKERS).build()?;
        Ok(runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })?)
    }
}
