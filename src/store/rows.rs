use std::{marker::PhantomData, ops::Range};

use bytemuck::Pod;

use super::KnowledgeFile;
use crate::Result;

/// A section as a table of equal rows. Only the blocks that are read get checked.
pub(crate) struct Rows<T> {
    file: KnowledgeFile,
    section: usize,
    len: usize,
    row: PhantomData<T>,
}

impl<T: Pod> Rows<T> {
    pub fn open(file: &KnowledgeFile, name: &str) -> Result<Self> {
        let (section, bytes) = file.find(name)?;
        Ok(Self { file: file.clone(), section, len: bytes / size_of::<T>(), row: PhantomData })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Some rows. Their type must need no alignment, since a file in memory has none.
    #[inline]
    pub fn slice(&self, rows: Range<usize>) -> Result<&[T]> {
        const { assert!(align_of::<T>() == 1) };
        let [start, end] = [rows.start, rows.end].map(|row| row.saturating_mul(size_of::<T>()));
        self.file.part(self.section, start..end).map(bytemuck::cast_slice)
    }

    pub fn all(&self) -> Result<&[T]> {
        self.slice(0..self.len)
    }

    #[inline]
    pub fn get(&self, row: usize) -> Result<T> {
        Ok(self.slice(row..row + 1)?[0])
    }

    /// The first row that is not `before` what is sought, in sorted rows.
    pub fn seek(&self, before: impl Fn(T) -> bool) -> Result<usize> {
        let (mut low, mut high) = (0, self.len);
        while low < high {
            let middle = low.midpoint(high);
            if before(self.get(middle)?) { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    }
}
