//! Writing a file so that a failed or interrupted run leaves the earlier one whole.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use crate::{Error, Result, error::InFile, games::Source};

/// A path that has been checked: it can be written, and is none of the inputs.
#[derive(Clone, Debug)]
pub struct Output(PathBuf);

impl Output {
    /// Checks `path` before the long work whose result will go there.
    ///
    /// # Errors
    ///
    /// If it is one of `inputs` under any name, is a folder, or is in a folder that cannot be written.
    pub fn new(path: impl Into<PathBuf>, inputs: &[Source]) -> Result<Self> {
        let path = path.into();
        if path.is_dir() {
            return Err(Error::file(&path, "is a folder, and a file's name is needed"));
        }
        if path.is_file() {
            let output = same_file::Handle::from_path(&path).in_file(&path)?;
            let is_output = |input: &Source| match input {
                // Opening a named pipe would disturb whatever writes to it.
                Source::File(input) => {
                    input.is_file() && same_file::Handle::from_path(input).is_ok_and(|input| input == output)
                }
                Source::Stdin => same_file::Handle::stdin().is_ok_and(|input| input == output),
                Source::Memory { .. } => false,
            };
            if inputs.iter().any(is_output) {
                return Err(Error::file(&path, "is also an input, and will not be overwritten"));
            }
        }
        if path.is_file() || !path.exists() {
            tempfile::tempfile_in(folder_of(&path)).in_file(&path)?;
        }
        Ok(Self(path))
    }
}

impl AsRef<Path> for Output {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where there is room for the work that leads to `path`. The system's temporary folder may be in memory.
pub(crate) fn scratch_folder(path: &Path) -> PathBuf {
    if path.exists() && !path.is_file() { std::env::temp_dir() } else { folder_of(path).to_owned() }
}

/// Writes a temporary file beside `path`, and renames it once it is complete.
///
/// # Errors
///
/// If writing fails. What was at `path` is then untouched.
pub fn write_atomically(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path.as_ref(), write).in_file(path)
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe is written to, never replaced.
        return write(&mut fs::OpenOptions::new().write(true).open(path)?);
    }
    // A link stays a link: the file that it points to is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let temporary =
        tempfile::Builder::new().prefix(".degroot-").make_in(folder_of(&path), |name| fs::File::create_new(name))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    let mut buffered = BufWriter::new(temporary.as_file());
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    temporary.persist(path)?;
    Ok(())
}
