use std::marker::PhantomData;

use bytemuck::Pod;

use super::vector::Number;
use crate::pages::{Pages, zeroed};

/// Rows of numbers, the first of which starts on a cache line.
pub(crate) struct Matrix<T = f32> {
    memory: Pages,
    rows: usize,
    width: usize,
    number: PhantomData<T>,
}

impl<T: Pod> Clone for Matrix<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.rows, self.width);
        copy.values_mut().copy_from_slice(self.values());
        copy
    }
}

impl<T: Pod> Default for Matrix<T> {
    fn default() -> Self {
        Self::zeros(0, 1)
    }
}

impl<T: Pod> Matrix<T> {
    pub fn zeros(rows: usize, width: usize) -> Self {
        let memory = zeroed(rows * width * size_of::<T>()).expect("memory for the network");
        Self { memory, rows, width, number: PhantomData }
    }

    /// Gives a buffer another shape and any content, in the same memory if that is enough.
    #[inline(always)]
    pub fn reshape(&mut self, rows: usize, width: usize) -> &mut [T] {
        if rows * width * size_of::<T>() > self.memory.len() {
            *self = Self::zeros(rows.next_power_of_two(), width);
        }
        (self.rows, self.width) = (rows, width);
        self.values_mut()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row_count(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn values(&self) -> &[T] {
        &bytemuck::cast_slice(&self.memory)[..self.rows * self.width]
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.memory)[..self.rows * self.width]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.values()[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let width = self.width;
        &mut self.values_mut()[row * width..][..width]
    }

    /// Its first `rows`, with rows and columns swapped.
    pub fn transposed(&self, rows: usize) -> Self {
        let mut swapped = Self::zeros(self.width, rows);
        let places = swapped.values_mut().iter_mut().enumerate();
        places.for_each(|(place, value)| *value = self.row(place % rows)[place / rows]);
        swapped
    }
}

/// A layer's weights to read, as floats or as bytes with a scale for each row.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, T> {
    pub(super) values: &'a [T],
    pub(super) scales: &'a [f32],
    pub width: usize,
}

impl<T: Number> Rows<'_, T> {
    #[inline(always)]
    pub(super) fn scale(&self, row: usize) -> f32 {
        if T::IS_SCALED { self.scales[row] } else { 1.0 }
    }
}
