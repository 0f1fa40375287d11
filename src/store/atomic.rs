//! Writing a file so that a failed or interrupted run leaves the earlier one whole, and nothing else behind.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

use crate::{Error, Result, error::InFile, games::Source};

/// A path that has been checked: it can be written, and writing it destroys no games by mistake. `-` is standard output.
#[derive(Clone, Debug)]
pub struct Output(PathBuf);

impl Output {
    /// Checks `path` before the long work whose result will go there.
    ///
    /// # Errors
    ///
    /// As [`Output::for_games`], and if it holds games, as the first of `-o *.pgn` does.
    pub fn new(path: impl Into<PathBuf>, inputs: &[Source]) -> Result<Self> {
        let output = Self::for_games(path, inputs)?;
        if is_stored(&output.0) && Source::File(output.0.clone()).holds_games() {
            return Err(Error::file(&output, "holds games, and will not be replaced with another kind of file"));
        }
        Ok(output)
    }

    /// The same for a result that is itself games.
    ///
    /// # Errors
    ///
    /// If it is one of `inputs` under any name, is a folder, or is in a folder that cannot be written.
    pub fn for_games(path: impl Into<PathBuf>, inputs: &[Source]) -> Result<Self> {
        let path = path.into();
        if path.is_dir() && !is_stdout(&path) {
            return Err(Error::file(&path, "is a folder, and a file's name is needed"));
        }
        if path.is_file() && !is_stdout(&path) {
            let output = same_file::Handle::from_path(&path).in_file(&path)?;
            if inputs.iter().any(|input| is_source(&output, input)) {
                return Err(Error::file(&path, "is also an input, and will not be overwritten"));
            }
        }
        if is_stored(&path) {
            tempfile::tempfile_in(folder_of(&path)).in_file(&path)?;
        }
        Ok(Self(path))
    }

    /// Whether the two are one file, which need not exist yet.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_file = self.0.is_file() && other.0.is_file();
        resolved(&self.0) == resolved(&other.0) || is_file && same_file::is_same_file(self, other).unwrap_or(false)
    }

    /// Writes a file without a name, and gives it this one once it is complete.
    ///
    /// # Errors
    ///
    /// If writing fails. What was there is then untouched.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match () {
            _ if is_stdout(&self.0) => Ok(write(&mut io::stdout()).and_then(|()| io::stdout().flush())?),
            _ if is_stored(&self.0) => replace(&resolved(&self.0), write).in_file(self),
            // A device or a pipe is written to, never replaced.
            _ => fs::OpenOptions::new().write(true).open(self).and_then(|mut out| write(&mut out)).in_file(self),
        }
    }
}

impl AsRef<Path> for Output {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

/// Whether an open file is this source.
pub(crate) fn is_source(file: &same_file::Handle, source: &Source) -> bool {
    match source {
        // Opening a named pipe would disturb whatever writes to it.
        Source::File(path) => path.is_file() && same_file::Handle::from_path(path).is_ok_and(|other| other == *file),
        Source::Stdin => same_file::Handle::stdin().is_ok_and(|other| other == *file),
        Source::Memory { .. } => false,
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether what is written to `path` can be opened afterwards, as it cannot from a device or a pipe.
pub(crate) fn is_stored(path: &Path) -> bool {
    !is_stdout(path) && (path.is_file() || !path.exists())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path without links, so that a link stays a link and the file that it points to is replaced.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

/// Where there is room for the work that leads to `path`. The system's temporary folder may be in memory.
pub(crate) fn scratch_folder(path: &Path) -> PathBuf {
    if is_stored(path) { folder_of(path).to_owned() } else { std::env::temp_dir() }
}

/// Writes a file that is not of games, as [`Output::write`] does.
///
/// # Errors
///
/// If `path` holds games, or writing fails. What was there is then untouched.
pub fn write_atomically(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Output::new(path.as_ref(), &[])?.write(write)
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let unnamed = tempfile::tempfile_in(folder_of(path))?;
    let mut buffered = BufWriter::new(&unnamed);
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    let named =
        tempfile::Builder::new().prefix(".degroot-").make_in(folder_of(path), |name| give_name(&unnamed, name))?;
    if let Ok(existing) = fs::metadata(path) {
        fs::set_permissions(&named, existing.permissions())?;
    }
    named.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Linux can link a file that has no name. Elsewhere it is copied.
fn give_name(mut unnamed: &File, name: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, linkat};
        let own = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(unnamed));
        if linkat(CWD, own, CWD, name, AtFlags::SYMLINK_FOLLOW).is_ok() {
            return Ok(());
        }
    }
    let mut copy = File::create_new(name)?;
    let copied = unnamed.rewind().and_then(|()| io::copy(&mut unnamed, &mut copy)).and_then(|_| copy.sync_all());
    copied.inspect_err(|_| drop(fs::remove_file(name)))
}
