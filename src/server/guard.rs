//! Keeping other web sites out. A page elsewhere can make a browser send requests here, or point its own name here.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::Response,
};

use super::api::refusal;

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// What the server may be called.
pub(super) struct Hosts {
    pub address: IpAddr,
    pub names: Vec<String>,
}

impl Hosts {
    fn allow(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
        match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address == self.address || address.is_loopback() || self.address.is_unspecified(),
            Err(_) => self
                .names
                .iter()
                .map(String::as_str)
                .chain(["localhost"])
                .any(|name| name.eq_ignore_ascii_case(authority.host())),
        }
    }
}

pub(super) async fn check(State(hosts): State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    let [host, origin, site] = ["host", "origin", "sec-fetch-site"]
        .map(|name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default().to_owned()));
    let host = host.unwrap_or_default();
    let is_own = |origin: &String| origin.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(&host));
    // A link to the page may come from anywhere.
    let is_foreign = request.uri().path().starts_with("/api/") && site.is_some_and(|site| site.ends_with("-site"));
    let mut response = match () {
        _ if !hosts.allow(&host) => refusal(StatusCode::FORBIDDEN, "this host name is not allowed: see --allow-host"),
        _ if is_foreign || !origin.iter().all(is_own) => {
            refusal(StatusCode::FORBIDDEN, "requests from other sites are not allowed")
        }
        _ => next.run(request).await,
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
