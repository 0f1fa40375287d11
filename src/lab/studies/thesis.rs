//! Figures printed in Cook's thesis, to set beside ours.

use serde::{Deserialize, de::DeserializeOwned};

use crate::{memory::clamp::Library, perception::Placed};

fn rows<T: DeserializeOwned>(csv: &str) -> Vec<T> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().collect::<Result<_, _>>().expect("the tables are tested")
}

/// A row of Tables 12.1 and 12.2. Where the two differ on top-4, this is Table 12.1's.
#[derive(Clone, Default, Deserialize)]
pub(super) struct LibraryRow {
    area: u8,
    size: u8,
    defensive: bool,
    pub chunks: Option<u64>,
    pub scored: Option<f64>,
    pub success: Option<f64>,
    pub effect: Option<f64>,
    pub top1: Option<f64>,
    pub top2: Option<f64>,
    pub top3: Option<f64>,
    pub top4: Option<f64>,
    pub adjusted: Option<f64>,
}

/// Blank for a library that the thesis could not build.
pub(super) fn library(library: Library) -> LibraryRow {
    let is_it = |row: &LibraryRow| Library { area: row.area, size: row.size, defensive: row.defensive } == library;
    rows(include_str!("thesis/libraries.csv")).into_iter().find(is_it).unwrap_or_default()
}

/// A figure for each of some pieces on squares.
pub(super) struct ByPiece(Vec<(String, f64)>);

impl ByPiece {
    pub fn get(&self, placed: Placed) -> Option<f64> {
        let name = placed.to_string();
        self.0.iter().find(|(listed, _)| *listed == name).map(|&(_, figure)| figure)
    }
}

/// Table 6.1.
pub(super) fn rareness() -> ByPiece {
    ByPiece(rows(include_str!("thesis/rareness.csv")))
}

/// Table 7.12.
pub(super) fn position_a() -> ByPiece {
    ByPiece(rows(include_str!("thesis/position-a.csv")))
}

/// Table 8.1.
pub(super) fn coates_parkin_from() -> ByPiece {
    ByPiece(rows(include_str!("thesis/coates-parkin-from.csv")))
}

/// Table 7.1: a move's departure and arrival, CLAMP's score, and Fritz's.
pub(super) fn coates_parkin_to() -> Vec<(String, String, f64, f64)> {
    rows(include_str!("thesis/coates-parkin-to.csv"))
}

/// Section 7.8: each test with White to move, the best move's rank, and how many moves were ranked.
pub(super) const BRATKO_KOPEC: [(u32, usize, usize); 12] = [
    (4, 38, 38),
    (5, 14, 47),
    (6, 14, 27),
    (7, 29, 38),
    (8, 7, 16),
    (9, 28, 38),
    (11, 9, 36),
    (13, 19, 46),
    (14, 3, 32),
    (15, 35, 44),
    (16, 10, 35),
    (20, 25, 42),
];
