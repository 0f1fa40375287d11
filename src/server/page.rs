//! The page's files, which are built into the program.

use axum::{
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Response},
};

use super::api::refusal;
use crate::render::Diagram;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../web/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files!(
    "index.html",
    "style.css",
    "api.js",
    "board.js",
    "charts.js",
    "dom.js",
    "explore.js",
    "insights.js",
    "likely.js",
    "ideas.js",
    "main.js",
    "moves.js",
    "play.js",
    "review.js",
    "scale.js",
    "setup.js",
    "stage.js",
    "tree.js"
);

pub(super) async fn file(uri: Uri) -> Response {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let (kind, text) = match (FILES.iter().find(|(own, _)| *own == name), name.rsplit('.').next()) {
        (Some((_, text)), Some("html")) => {
            ("text/html; charset=utf-8", text.replace("<!-- pieces -->", &Diagram::pieces()))
        }
        (Some((_, text)), Some("css")) => ("text/css; charset=utf-8", (*text).to_owned()),
        (Some((_, text)), _) => ("text/javascript; charset=utf-8", (*text).to_owned()),
        _ if name == "icon.svg" => {
            let square = r##"<rect width="48" height="48" rx="8" fill="#8ca2ad"/><use href="#piece1"/>"##;
            (
                "image/svg+xml",
                format!(
                    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 48"><defs>{}</defs>{square}</svg>"#,
                    Diagram::pieces()
                ),
            )
        }
        _ => return refusal(StatusCode::NOT_FOUND, "there is no such page"),
    };
    ([(header::CONTENT_TYPE, kind)], text).into_response()
}
