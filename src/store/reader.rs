use std::{
    fmt::Display,
    fs::File,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use serde::de::DeserializeOwned;

use super::{ALIGNMENT, BLOCK_BYTES, Contents, FORMAT_VERSION, Header, MAGIC, Method, PREAMBLE_BYTES};
use crate::{Error, Result, error::InFile};

/// Smaller files are checked whole on opening; in larger ones each block is checked when it is first read.
const CHECKED_ON_OPENING: usize = 64 << 20;

/// An open knowledge file. Clones share it.
#[derive(Clone)]
pub struct KnowledgeFile {
    path: PathBuf,
    bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    header: Header,
    sections: Arc<[OpenSection]>,
}

struct OpenSection {
    name: String,
    range: Range<usize>,
    /// The base-2 logarithm of its blocks' length.
    block_bits: u32,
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
        #[cfg(native)]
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
        let file = Self { path: name.as_ref().to_owned(), bytes: Arc::new(bytes), header, sections: sections.into() };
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
        self.bytes().len()
    }

    /// The whole of it, unchecked.
    pub fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    /// Checks every block.
    ///
    /// # Errors
    ///
    /// At the first damaged one.
    pub fn verify(&self) -> Result<()> {
        self.sections
            .iter()
            .enumerate()
            .try_for_each(|(number, section)| self.part(number, 0..section.range.len()).map(drop))
    }

    /// The header's details, if the file is of this method.
    pub(crate) fn details<T: DeserializeOwned>(&self, method: Method) -> Result<T> {
        if self.header.method != method {
            return Err(Error::file(
                &self.path,
                format!("is of the method {}, and {method} is needed", self.header.method),
            ));
        }
        T::deserialize(&self.header.details).map_err(|error| self.damaged(error))
    }

    pub(crate) fn name(&self) -> &Path {
        &self.path
    }

    pub(crate) fn section_names(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().map(|section| section.name.as_str())
    }

    pub(crate) fn section(&self, name: &str) -> Result<&[u8]> {
        let (number, bytes) = self.find(name)?;
        self.part(number, 0..bytes)
    }

    /// A section's number and length.
    pub(super) fn find(&self, name: &str) -> Result<(usize, usize)> {
        let number = self.section_names().position(|other| other == name);
        number
            .map(|number| (number, self.sections[number].range.len()))
            .ok_or_else(|| self.damaged(format!("no section {name}")))
    }

    /// Some of a section, with the blocks that hold it checked.
    #[inline]
    pub(super) fn part(&self, number: usize, range: Range<usize>) -> Result<&[u8]> {
        let section = &self.sections[number];
        let (bytes, bits) = (&self.bytes()[section.range.clone()], section.block_bits);
        let fault = |what: &str| self.damaged(format!("{what} section {}", section.name));
        let part = bytes.get(range.clone()).ok_or_else(|| fault("a reference past the end of"))?;
        for index in range.start >> bits..range.end.div_ceil(1 << bits) {
            let (checksum, sound) = &section.blocks[index];
            if !sound.load(Relaxed) {
                if !is_sound(&bytes[index << bits..bytes.len().min((index + 1) << bits)], *checksum) {
                    return Err(fault("wrong checksum in"));
                }
                sound.store(true, Relaxed);
            }
        }
        Ok(part)
    }

    pub(crate) fn damaged(&self, detail: impl Display) -> Error {
        Error::file(&self.path, damaged(detail))
    }

    pub(crate) fn newer(&self, detail: impl Display) -> Error {
        Error::file(&self.path, newer(detail))
    }
}

/// A fuzzer cannot guess checksums, and must get past them.
fn is_sound(bytes: &[u8], checksum: u32) -> bool {
    cfg!(fuzzing) || crc32fast::hash(bytes) == checksum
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
    if !is_sound(contents, u32::from_le_bytes(checksum)) {
        return Err(damaged("wrong checksum in the header"));
    }
    // The checksum holds, so what cannot be understood was written on purpose.
    let Contents { header, sections } = serde_json::from_slice(contents).map_err(newer)?;
    let mut opened = Vec::new();
    for section in sections {
        let start = end.next_multiple_of(ALIGNMENT);
        let padding = bytes.get(end..start).ok_or_else(truncated)?;
        end = start.checked_add(section.bytes).filter(|&end| end <= bytes.len()).ok_or_else(truncated)?;
        let block = section.block_bytes.unwrap_or(BLOCK_BYTES);
        let is_covered = block.is_power_of_two() && section.checksums.len() == section.bytes.div_ceil(block);
        if padding.iter().any(|&byte| byte != 0) || !is_covered {
            return Err(damaged(format!("section {} is out of place", section.name)));
        }
        let blocks = section.checksums.into_iter().map(|checksum| (checksum, AtomicBool::new(false))).collect();
        opened.push(OpenSection { name: section.name, range: start..end, block_bits: block.ilog2(), blocks });
    }
    if end == bytes.len() { Ok((header, opened)) } else { Err(damaged("bytes follow its end")) }
}
