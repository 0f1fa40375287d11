use std::marker::PhantomData;

use bytemuck::Pod;
use memmap2::MmapMut;

/// Rows of numbers, each starting on a cache line.
pub struct Table<T = f32> {
    memory: MmapMut,
    width: usize,
    number: PhantomData<T>,
}

impl<T: Pod> Clone for Table<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.row_count(), self.width);
        copy.memory.copy_from_slice(&self.memory);
        copy
    }
}

impl<T: Pod> Table<T> {
    pub fn zeros(rows: usize, width: usize) -> Self {
        let memory = crate::pages::zeroed(rows * width * size_of::<T>()).expect("memory for the model");
        Self { memory, width, number: PhantomData }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row_count(&self) -> usize {
        self.values().len() / self.width
    }

    #[inline(always)]
    pub fn values(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory)
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.values()[row * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let width = self.width;
        &mut self.values_mut()[row * width..][..width]
    }

    /// The rows, with their width known to the compiler.
    #[inline(always)]
    pub fn rows<const WIDTH: usize>(&self) -> &[[T; WIDTH]] {
        debug_assert_eq!(WIDTH, self.width);
        self.values().as_chunks().0
    }

    #[inline(always)]
    pub fn rows_mut<const WIDTH: usize>(&mut self) -> &mut [[T; WIDTH]] {
        debug_assert_eq!(WIDTH, self.width);
        self.values_mut().as_chunks_mut().0
    }
}
