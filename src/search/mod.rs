//! Looking ahead.

mod outside;

pub use outside::OutsideEngine;
