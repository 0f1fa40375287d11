//! What the commands that look into a case library share.

use std::path::Path;

use anyhow::{Result, bail};

use super::Console;
use crate::{
    games::{Reader, SAMPLE},
    memory::cases::{Cases, Options},
    store::{KnowledgeFile, Method},
};

/// Opens a library, or lets `build` make one of the bundled sample.
pub(super) fn open(
    path: Option<&Path>,
    build: fn(&Reader<'_>) -> crate::Result<Cases>,
    console: &Console,
) -> Result<Cases> {
    let Some(path) = path else {
        console.warn("Searching the bundled sample of world champions' games. For others: degroot learn FILE --method cases -o OUT, then --with OUT.");
        return Ok(build(&Reader::new(&[SAMPLE], &()))?);
    };
    let file = KnowledgeFile::open(path)?;
    if file.header().method != Method::Cases {
        bail!("{}: holds no games; this needs a file from `learn --method cases`", path.display());
    }
    Ok(Cases::load(&file)?)
}

pub(super) fn whole(reader: &Reader<'_>) -> crate::Result<Cases> {
    Ok(Cases::learn(reader, Options::default(), None)?.0)
}
