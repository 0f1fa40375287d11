use std::{
    io::{self, Read, Write},
    path::Path,
};

use super::{
    ALIGNMENT, BLOCK_BYTES, Contents, FORMAT_VERSION, Header, MAGIC, PREAMBLE_BYTES, Section, Spool, write_atomically,
};
use crate::Result;

/// Writes a knowledge file of these named sections.
pub(crate) fn write(path: &Path, header: &Header, sections: &[(String, impl AsRef<[u8]>)]) -> Result<()> {
    let describe = |name: &String, bytes: &[u8]| Section {
        name: name.clone(),
        bytes: bytes.len(),
        block_bytes: None,
        checksums: bytes.chunks(BLOCK_BYTES).map(crc32fast::hash).collect(),
    };
    let described = sections.iter().map(|(name, bytes)| (describe(name, bytes.as_ref()), bytes.as_ref()));
    write_atomically(path, |out| write_sections(out, header, described.collect()))
}

/// The same for sections that were spooled.
pub(crate) fn write_spools(out: &mut dyn Write, header: &Header, spools: Vec<Spool>) -> io::Result<()> {
    write_sections(out, header, spools.into_iter().map(Spool::finish).collect::<io::Result<_>>()?)
}

fn write_sections(out: &mut dyn Write, header: &Header, sections: Vec<(Section, impl Read)>) -> io::Result<()> {
    let (sections, bodies): (Vec<_>, Vec<_>) = sections.into_iter().unzip();
    let contents = serde_json::to_vec(&Contents { header: header.clone(), sections })?;
    out.write_all(MAGIC)?;
    for number in [FORMAT_VERSION, contents.len() as u32, crc32fast::hash(&contents)] {
        out.write_all(&number.to_le_bytes())?;
    }
    out.write_all(&contents)?;
    let mut written = PREAMBLE_BYTES + contents.len();
    for mut body in bodies {
        let start = written.next_multiple_of(ALIGNMENT);
        out.write_all(&[0; ALIGNMENT][..start - written])?;
        written = start + io::copy(&mut body, out)? as usize;
    }
    Ok(())
}
