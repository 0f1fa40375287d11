use std::{
    fmt::Display,
    fs::File,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use serde::de::DeserializeOwned;

use super::{ALIGNMENT, BLOCK_BYTES, Contents, FORMAT_VERSION, Header, MAGIC, Method, PREAMBLE_BYTES};
use crate::{Error, Result, error::InFile};

/// Smaller files are checked whole on opening; in larger ones each block is checked when it is first read.
const CHECKED_ON_OPENING: usize = 64 << 20;

/// An open knowledge file.
pub struct KnowledgeFile {
    path: PathBuf,
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    header: Header,
    sections: Vec<OpenSection>,
}

struct OpenSection {
    name: String,
    range: Range<usize>,
    /// Each block's checksum, and whether the block has been found to match it.
    blocks: Vec<(u32, AtomicBool)>,
}

impl KnowledgeFile {
    /// Opens a file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is not a knowledge file, is truncated or damaged, or was written by a newer release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut file = File::open(path).in_file(path)?;
        if file.metadata().in_file(path)?.is_file() {
            // SAFETY: the program replaces knowledge files by renaming, and never changes one in place.
            #[expect(unsafe_code)]
            let mapped = unsafe { memmap2::Mmap::map(&file) };
            return Self::from_bytes(path, mapped.in_file(path)?);
        }
        let mut bytes = Vec::new();
        file.by_ref().take(CHECKED_ON_OPENING as u64).read_to_end(&mut bytes).in_file(path)?;
        Self::from_bytes(path, bytes)
    }

    /// Opens a file that is in memory. Messages call it `name`.
    ///
    /// # Errors
    ///
    /// As [`KnowledgeFile::open`].
    pub fn from_bytes(name: impl AsRef<Path>, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        let (header, sections) = read_contents(bytes.as_ref()).in_file(&name)?;
        let file = Self { path: name.as_ref().to_owned(), bytes: Box::new(bytes), header, sections };
        if file.size() < CHECKED_ON_OPENING {
            file.verify()?;
        }
        Ok(file)
    }

    /// What the file says about itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its length in bytes.
    pub fn size(&self) -> usize {
        (*self.bytes).as_ref().len()
    }

    /// Checks every block.
    ///
    /// # Errors
    ///
    /// At the first damaged one.
    pub fn verify(&self) -> Result<()> {
        self.sections.iter().try_for_each(|section| self.checked(section).map(drop))
    }

    /// The header's details, if the file is of this method.
    pub(crate) fn details<T: DeserializeOwned>(&self, method: Method) -> Result<T> {
        if self.header.method != method {
            return Err(Error::file(&self.path, format!("holds {:?}, and {method:?} is needed", self.header.method)));
        }
        T::deserialize(&self.header.details).map_err(|error| self.damaged(error))
    }

    pub(crate) fn section_names(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().map(|section| section.name.as_str())
    }

    pub(crate) fn section(&self, name: &str) -> Result<&[u8]> {
        let section = self.sections.iter().find(|section| section.name == name);
        self.checked(section.ok_or_else(|| self.damaged(format!("no section {name}")))?)
    }

    fn checked(&self, section: &OpenSection) -> Result<&[u8]> {
        let bytes = &(*self.bytes).as_ref()[section.range.clone()];
        for (block, (checksum, sound)) in bytes.chunks(BLOCK_BYTES).zip(&section.blocks) {
            if !sound.load(Relaxed) && crc32fast::hash(block) != *checksum {
                return Err(self.damaged(format!("wrong checksum in section {}", section.name)));
            }
            sound.store(true, Relaxed);
        }
        Ok(bytes)
    }

    pub(crate) fn damaged(&self, detail: impl Display) -> Error {
        Error::file(&self.path, damaged(detail))
    }

    pub(crate) fn newer(&self, detail: impl Display) -> Error {
        Error::file(&self.path, newer(detail))
    }
}

fn damaged(detail: impl Display) -> String {
    format!("damaged knowledge file ({detail})")
}

fn newer(detail: impl Display) -> String {
    format!("written by a newer degroot ({detail}): upgrade to read it")
}

fn read_contents(bytes: &[u8]) -> Result<(Header, Vec<OpenSection>), String> {
    let truncated = || damaged("it is truncated");
    let preamble = bytes.strip_prefix(MAGIC).ok_or("not a knowledge file: make one with `degroot learn`")?;
    let [version, length, checksum] = *preamble.as_chunks::<4>().0.first_chunk().ok_or_else(truncated)?;
    match u32::from_le_bytes(version) {
        0 => return Err(damaged("format 0")),
        1..=FORMAT_VERSION => {}
        version => return Err(newer(format!("format {version}; this one reads up to {FORMAT_VERSION}"))),
    }
    let mut end = PREAMBLE_BYTES + u32::from_le_bytes(length) as usize;
    let contents = bytes.get(PREAMBLE_BYTES..end).ok_or_else(truncated)?;
    if crc32fast::hash(contents) != u32::from_le_bytes(checksum) {
        return Err(damaged("wrong checksum in the header"));
    }
    // The checksum holds, so what cannot be understood was written on purpose.
    let Contents { header, sections } = serde_json::from_slice(contents).map_err(newer)?;
    let mut opened = Vec::new();
    for section in sections {
        let start = end.next_multiple_of(ALIGNMENT);
        let padding = bytes.get(end..start).ok_or_else(truncated)?;
        end = start.checked_add(section.bytes).filter(|&end| end <= bytes.len()).ok_or_else(truncated)?;
        if padding.iter().any(|&byte| byte != 0) || section.checksums.len() != section.bytes.div_ceil(BLOCK_BYTES) {
            return Err(damaged(format!("section {} is out of place", section.name)));
        }
        let blocks = section.checksums.into_iter().map(|checksum| (checksum, AtomicBool::new(false))).collect();
        opened.push(OpenSection { name: section.name, range: start..end, blocks });
    }
    if end == bytes.len() { Ok((header, opened)) } else { Err(damaged("bytes follow its end")) }
}
