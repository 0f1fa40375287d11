//! The toolkit of every network: layers whose shapes are data, one optimiser, one training loop, int8 weights, and
//! the vector code.
//!
//! A network is a list of [`Layer`]s, and a [`Model`] that says how an example passes through them.

pub(crate) mod layers;
mod matrix;
mod optimiser;
mod parameters;
mod quantised;
mod training;
pub(crate) mod vector;

pub(crate) use self::{
    matrix::{Matrix, Rows},
    parameters::{Gradient, Layer, Parameters, SHAPE_SECTION, Weights, shape_section, stored_widths},
    quantised::Quantised,
    training::{Model, Schedule, Trainer},
    vector::level,
};
