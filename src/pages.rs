use std::io;

use memmap2::MmapMut;

/// Memory for a table that is read at random. It is aligned, and its zeroes cost nothing until they are used.
pub(crate) fn zeroed(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    // Only a hint: large pages save a miss in the page table at nearly every look.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// The same for a size that a user chose.
pub(crate) fn megabytes(megabytes: usize) -> crate::Result<MmapMut> {
    zeroed(megabytes.max(1).saturating_mul(1 << 20))
        .map_err(|_| crate::Error::Invalid(format!("there is no room for a table of {megabytes} MB")))
}
