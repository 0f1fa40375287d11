use std::path::Path;

use super::{
    ALIGNMENT, BLOCK_BYTES, Contents, FORMAT_VERSION, Header, MAGIC, PREAMBLE_BYTES, Section, write_atomically,
};
use crate::Result;

/// Writes a knowledge file of these named sections.
pub(crate) fn write(path: &Path, header: &Header, sections: &[(String, impl AsRef<[u8]>)]) -> Result<()> {
    let describe = |name: &String, bytes: &[u8]| Section {
        name: name.clone(),
        bytes: bytes.len(),
        checksums: bytes.chunks(BLOCK_BYTES).map(crc32fast::hash).collect(),
    };
    let listed = sections.iter().map(|(name, bytes)| describe(name, bytes.as_ref())).collect();
    write_atomically(path, |out| {
        let contents = serde_json::to_vec(&Contents { header: header.clone(), sections: listed })?;
        out.write_all(MAGIC)?;
        for number in [FORMAT_VERSION, contents.len() as u32, crc32fast::hash(&contents)] {
            out.write_all(&number.to_le_bytes())?;
        }
        out.write_all(&contents)?;
        let mut written = PREAMBLE_BYTES + contents.len();
        for bytes in sections.iter().map(|(_, bytes)| bytes.as_ref()) {
            let start = written.next_multiple_of(ALIGNMENT);
            out.write_all(&[0; ALIGNMENT][..start - written])?;
            out.write_all(bytes)?;
            written = start + bytes.len();
        }
        Ok(())
    })
}
