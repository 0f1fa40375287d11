//! Sections that are too large for memory.

use std::{
    io::{self, Read, Seek, Write},
    path::Path,
};

use tempfile::SpooledTempFile;

use super::Section;

/// Such sections are read a little at a time, so their blocks are small.
const BLOCK_BYTES: usize = 16 << 10;
const PENDING_BYTES: usize = 64 * BLOCK_BYTES;

/// Room for data that moves from memory to a nameless file in `folder` once it is large. Without a folder it stays.
pub(crate) fn scratch(folder: Option<&Path>) -> SpooledTempFile {
    match folder {
        Some(folder) => tempfile::spooled_tempfile_in(4 << 20, folder),
        None => tempfile::spooled_tempfile(usize::MAX),
    }
}

/// A section that is written bit by bit.
pub(crate) struct Spool {
    section: Section,
    pending: Vec<u8>,
    stored: SpooledTempFile,
}

impl Spool {
    pub fn new(name: &str, folder: Option<&Path>) -> Self {
        let section = Section { name: name.into(), bytes: 0, block_bytes: Some(BLOCK_BYTES), checksums: Vec::new() };
        Self { section, pending: Vec::new(), stored: scratch(folder) }
    }

    pub fn len(&self) -> usize {
        self.section.bytes
    }

    pub fn extend<T: bytemuck::NoUninit>(&mut self, items: &[T]) -> io::Result<()> {
        self.pending.extend_from_slice(bytemuck::cast_slice(items));
        self.section.bytes += size_of_val(items);
        if self.pending.len() < PENDING_BYTES {
            Ok(())
        } else {
            self.store(self.pending.len() / BLOCK_BYTES * BLOCK_BYTES)
        }
    }

    fn store(&mut self, bytes: usize) -> io::Result<()> {
        self.section.checksums.extend(self.pending[..bytes].chunks(BLOCK_BYTES).map(crc32fast::hash));
        self.stored.write_all(&self.pending[..bytes])?;
        self.pending.drain(..bytes);
        Ok(())
    }

    pub(super) fn finish(mut self) -> io::Result<(Section, impl Read)> {
        self.store(self.pending.len())?;
        self.stored.rewind()?;
        Ok((self.section, io::BufReader::with_capacity(PENDING_BYTES, self.stored)))
    }
}
