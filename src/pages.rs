//! Memory for large tables that are read at random. It starts zeroed, on a cache line.

/// Its zeroes cost nothing until they are used.
#[cfg(native)]
pub(crate) type Pages = memmap2::MmapMut;

#[cfg(native)]
pub(crate) fn zeroed(bytes: usize) -> Option<Pages> {
    let memory = Pages::map_anon(bytes).ok()?;
    // Only a hint: large pages save a miss in the page table at nearly every look.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Some(memory)
}

#[cfg(not(native))]
pub(crate) type Pages = aligned_vec::AVec<u8, aligned_vec::ConstAlign<64>>;

#[cfg(not(native))]
pub(crate) fn zeroed(bytes: usize) -> Option<Pages> {
    Some(Pages::from_iter(64, std::iter::repeat_n(0, bytes)))
}

/// The same for a size that a user chose.
pub(crate) fn megabytes(megabytes: usize) -> crate::Result<Pages> {
    zeroed(megabytes.max(1).saturating_mul(1 << 20))
        .ok_or_else(|| crate::Error::Invalid(format!("there is no room for a table of {megabytes} MB")))
}
