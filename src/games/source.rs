//! Opening input: files and standard input, compressed or not.

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek},
    path::{Path, PathBuf},
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::blocks::{NOT_TEXT, describe};
use crate::{Error, Progress, Result, error::InFile};

/// How many archives may lie one inside another.
const MAX_LAYERS: u32 = 4;

/// Where games come from. Compression is recognised by content, not by name.
///
/// ```
/// # use degroot::games::Source;
/// assert!(matches!(Source::from("games.pgn.zst"), Source::File(_)));
/// assert!(matches!(Source::from("-"), Source::Stdin));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file.
    File(PathBuf),
    /// Standard input.
    Stdin,
    /// Bytes built into the program.
    Memory {
        /// What messages call it.
        name: &'static str,
        /// The content.
        bytes: &'static [u8],
    },
}

impl<P: AsRef<Path>> From<P> for Source {
    /// A file, or standard input for `-`.
    fn from(path: P) -> Self {
        if path.as_ref() == Path::new("-") { Self::Stdin } else { Self::File(path.as_ref().to_owned()) }
    }
}

impl Source {
    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Stdin => "-".into(),
            Self::Memory { name, .. } => (*name).into(),
        }
    }

    /// Its size in bytes as stored, if that is known.
    pub(super) fn size(&self) -> Result<Option<u64>> {
        Ok(match self {
            Self::File(path) => {
                Some(path.metadata().in_file(path)?).filter(|file| file.is_file()).map(|file| file.len())
            }
            Self::Stdin => None,
            Self::Memory { bytes, .. } => Some(bytes.len() as u64),
        })
    }

    /// Visits the text, or each text of a zip archive, with its name. UTF-16 arrives as UTF-8.
    pub(crate) fn for_each_text(
        &self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&str, &mut dyn Read) -> Result<()>,
    ) -> Result<()> {
        let name = self.name();
        let stored: Box<dyn Read> = match self {
            Self::File(path) => Box::new(File::open(path).in_file(path)?),
            Self::Stdin => Box::new(io::stdin().lock()),
            Self::Memory { bytes, .. } => Box::new(*bytes),
        };
        unpack(&name, &mut Counted { inner: stored, progress }, 0, progress, &mut visit)
    }
}

type Visit<'a> = dyn FnMut(&str, &mut dyn Read) -> Result<()> + 'a;

/// Takes off one layer of compression after another, of which there have been `depth`.
fn unpack(name: &str, stored: &mut dyn Read, depth: u32, progress: &dyn Progress, visit: &mut Visit<'_>) -> Result<()> {
    if depth > MAX_LAYERS {
        return Err(Error::file(name, format!("archives nest deeper than the limit of {MAX_LAYERS}")));
    }
    let mut magic = Vec::new();
    stored.take(4).read_to_end(&mut magic).map_err(describe).in_file(name)?;
    let mut stored = BufReader::with_capacity(1 << 16, Cursor::new(magic.clone()).chain(stored));
    let mut inner: Box<dyn Read> = match magic[..] {
        #[cfg(not(native))]
        [0x28, 0xB5, 0x2F, 0xFD] => Box::new(ruzstd::decoding::StreamingDecoder::new(stored).in_file(name)?),
        #[cfg(native)]
        [0x28, 0xB5, 0x2F, 0xFD] | [0x50..=0x5F, 0x2A, 0x4D, 0x18] => {
            let mut decoder = zstd::Decoder::with_buffer(stored).in_file(name)?;
            // As `zstd --long` needs. Memory is taken only as the window fills.
            decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 }).in_file(name)?;
            Box::new(decoder)
        }
        [0x1F, 0x8B, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(stored)),
        [b'B', b'Z', b'h', b'1'..=b'9'] => Box::new(bzip2::bufread::MultiBzDecoder::new(stored)),
        [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6] => return unzip(name, &mut stored, depth, progress, visit),
        [0xFD, b'7', b'z', b'X'] | [b'7', b'z', 0xBC, 0xAF] | [b'R', b'a', b'r', b'!'] => {
            return Err(Error::file(name, "unsupported compression: unpack it first, or use zst, gz, bz2 or zip"));
        }
        _ => {
            return visit(
                name,
                &mut DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&mut stored),
            );
        }
    };
    unpack(name, &mut inner, depth + 1, progress, visit)
}

/// Visits every member, and says which hold no games.
fn unzip(name: &str, stored: &mut dyn Read, depth: u32, progress: &dyn Progress, visit: &mut Visit<'_>) -> Result<()> {
    // A zip's directory is at its end, and the input may be a pipe.
    let mut copy = tempfile::tempfile().in_file(std::env::temp_dir())?;
    io::copy(stored, &mut copy).and_then(|_| copy.rewind()).in_file(name)?;
    let damaged = |error| Error::file(name, format!("truncated or damaged archive ({error})"));
    let mut archive = zip::ZipArchive::new(BufReader::new(copy)).map_err(damaged)?;
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(damaged)?;
        let inner = super::printable(&String::from_utf8_lossy(member.name_raw()));
        let own = inner.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        // A README may quote moves, and macOS adds a hidden twin of each file.
        if member.is_dir() || own.starts_with('.') || own.starts_with("readme") && !own.contains(".pgn") {
            continue;
        }
        match unpack(&format!("{name}/{inner}"), &mut member, depth + 1, progress, visit) {
            Err(Error::File { name, reason }) if reason == super::NO_GAMES || reason == NOT_TEXT => {
                progress.note(&format!("{name} holds no games, and is passed over"));
            }
            outcome => outcome?,
        }
    }
    Ok(())
}

struct Counted<'a> {
    inner: Box<dyn Read>,
    progress: &'a dyn Progress,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&bytes| self.progress.advance(bytes as u64))
    }
}
