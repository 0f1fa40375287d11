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

/// Starts bringing one line of memory into the cache. Any place will do, even one past the end.
#[inline(always)]
pub(crate) fn prefetch(memory: &[u8], place: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn fetch(_sse: Sse2, address: *const u8) {
                _mm_prefetch::<_MM_HINT_T1>(address.cast());
            }
        );
        if let Some(sse) = fearless_simd::Level::baseline().as_sse2() {
            fetch(sse, memory.as_ptr().wrapping_add(place));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (memory, place);
}
