//! The papers' experiments and our own, each giving a report with its tables and plots.

mod accuracy;
mod adaptation;
mod beauty;
mod caulfield;
mod chump;
mod connectivity;
mod contender;
mod families;
mod forecasts;
mod guidance;
mod inputs;
mod libraries;
mod methods;
mod narrow;
mod opponent;
mod ordering;
mod positions;
mod problems;
mod profiles;
mod rareness;
mod reasons;
mod recall;
mod report;
mod review;
mod skill;
mod small_collections;
mod suite;
mod tal;
mod test_suites;
mod thesis;
mod walls;

pub use inputs::Inputs;
pub use report::Report;

use crate::Result;

/// An experiment that can be rerun.
#[derive(Debug)]
pub struct Study {
    /// What the command line calls it.
    pub name: &'static str,
    /// What it finds out.
    pub about: &'static str,
    run: fn(&Inputs<'_>, &mut Report) -> Result<()>,
}

macro_rules! studies {
    ($($name:literal => $run:path, $about:literal;)*) => { &[$(Study { name: $name, about: $about, run: $run }),*] };
}

/// Every study.
pub const STUDIES: &[Study] = studies! {
    "libraries" => libraries::run, "CLAMP's 42 libraries: size and accuracy (Cook, Tables 12.1 and 12.2)";
    "rareness" => rareness::run, "How rare each arrival is (Cook, Table 6.1)";
    "profiles" => profiles::run, "Which moves a chunk comes before (Cook, section 6.12)";
    "coates-parkin" => positions::coates_parkin, "One position by arrivals, departures and both (Cook, Tables 7.1 and 8.1 to 8.4)";
    "position-a" => positions::position_a, "De Groot's Position A (Cook, Table 7.12)";
    "bratko-kopec" => suite::run, "The Bratko-Kopec test, given as an EPD file (Cook, section 7.8)";
    "small-collections" => small_collections::run, "Whether CLAMP's unfilled collections score like full ones";
    "accuracy" => accuracy::run, "Intuition's accuracy by rating and phase, and its calibration";
    "forecasts" => forecasts::run, "The calibration of moves and results at each rating, thinking times, and what a search adds";
    "families" => families::run, "What each theme and family of intuition's chunks contributes";
    "reasons" => reasons::run, "Whether intuition's reasons are what moves its scores";
    "adaptation" => adaptation::run, "What adapting intuition to one player gains";
    "ordering" => ordering::run, "Ordering a plain search by chunks (Cook, Table 9.3)";
    "deep-ordering" => guidance::nodes, "Nodes that chunks save in our engine, against standard ordering";
    "guidance" => guidance::matches, "Each use of chunks in search, in matches at equal time";
    "narrow" => narrow::run, "Accuracy and strength by the width of TAL's narrow search";
    "suites" => test_suites::run, "Test suites such as Bratko-Kopec, WAC and STS, given as EPD files";
    "opponent" => opponent::run, "The human opponent's strength, likeness and technique";
    "tal" => tal::frequencies, "How often TAL's chunks occur in 350 games (Flinter and Keane, section 5)";
    "cases" => tal::retrieval, "How well cases are retrieved and their moves adapted, beside BM25";
    "connectivity" => connectivity::run, "Connectivity and mobility against results and ratings (Kopec)";
    "walls" => walls::run, "Finding mates with standard ordering and with beauty (Walls)";
    "beauty" => beauty::run, "The beauty of composed problems beside that of mates from games";
    "mate-signs" => problems::signs, "Learning the mate solver's own ordering";
    "ggha" => caulfield::chunks, "GGHA's test matrix, errors, projections and reconstructions (Caulfield)";
    "ggha-matches" => caulfield::matches, "ChunkQuery and the bonus, in matches at fixed depths (Caulfield, chapter 7)";
    "recall" => recall::run, "CHREST's recall of game and random positions (de Groot; Chase and Simon)";
    "skill" => skill::run, "CHREST's chunks on the board, by ply and by rating (Cook, chapter 5)";
    "chump" => chump::run, "CHUMP from 300 games, beside CLAMP (Cook, chapter 10)";
    "methods" => methods::run, "Every method on the same games: accuracy, size and speed";
    "review" => review::run, "The mistakes that a review marks, beside a stronger engine's";
};

impl Study {
    /// Runs the experiment.
    ///
    /// # Errors
    ///
    /// If an input that it needs is missing, unreadable or of the wrong method, or an outside engine fails.
    pub fn run(&self, inputs: &Inputs<'_>) -> Result<Report> {
        let mut report = Report::new(self);
        (self.run)(inputs, &mut report)?;
        Ok(report)
    }
}
