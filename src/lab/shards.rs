//! Cutting large files into small ones, between games.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use crate::{Progress, Result, games::Source, store::Output};

/// A file of whole games, cut from a larger one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Where it was written.
    pub path: PathBuf,
    /// The name of the file that it was cut from.
    pub origin: String,
    /// How many lines of that file come before it.
    pub lines_before: u64,
}

/// Writes the sources' games, in order, as files of about `bytes` of text each. They are compressed and
/// checksummed, so that damage to one shows when it is read.
///
/// # Errors
///
/// If a source is unreadable, truncated or empty, or a file cannot be written.
pub fn split(sources: &[Source], folder: &Path, bytes: usize, progress: &dyn Progress) -> Result<Vec<Shard>> {
    let mut shards = Vec::new();
    for source in sources {
        source.for_each_piece(bytes, progress, |text, origin, lines_before| {
            let path = folder.join(format!("shard-{:06}.zst", shards.len()));
            shards.push(Shard { path: path.clone(), origin: origin.into(), lines_before });
            Output::for_games(path, &[])?.write(|out| {
                let mut encoder = zstd::Encoder::new(out, 1)?;
                encoder.include_checksum(true)?;
                encoder.write_all(text)?;
                encoder.finish().map(drop)
            })
        })?;
    }
    Ok(shards)
}
