//! The papers' experiments and our own, each giving a report with its tables and plots.

mod accuracy;
mod adaptation;
mod beauty;
mod caulfield;
mod chump;
mod connectivity;
mod contender;
mod families;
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

/// Every study.
pub const STUDIES: &[Study] = &[
    Study {
        name: "libraries",
        about: "CLAMP's 42 libraries: size and accuracy (Cook, Tables 12.1 and 12.2)",
        run: libraries::run,
    },
    Study { name: "rareness", about: "How rare each arrival is (Cook, Table 6.1)", run: rareness::run },
    Study { name: "profiles", about: "Which moves a chunk comes before (Cook, section 6.12)", run: profiles::run },
    Study {
        name: "coates-parkin",
        about: "One position by arrivals, departures and both (Cook, Tables 7.1 and 8.1 to 8.4)",
        run: positions::coates_parkin,
    },
    Study { name: "position-a", about: "De Groot's Position A (Cook, Table 7.12)", run: positions::position_a },
    Study {
        name: "bratko-kopec",
        about: "The Bratko-Kopec test, given as an EPD file (Cook, section 7.8)",
        run: suite::run,
    },
    Study {
        name: "small-collections",
        about: "Whether CLAMP's unfilled collections score like full ones",
        run: small_collections::run,
    },
    Study {
        name: "accuracy",
        about: "Intuition's accuracy by rating and phase, and its calibration",
        run: accuracy::run,
    },
    Study {
        name: "families",
        about: "What each theme and family of intuition's chunks contributes",
        run: families::run,
    },
    Study { name: "reasons", about: "Whether intuition's reasons are what moves its scores", run: reasons::run },
    Study { name: "adaptation", about: "What adapting intuition to one player gains", run: adaptation::run },
    Study { name: "ordering", about: "Ordering a plain search by chunks (Cook, Table 9.3)", run: ordering::run },
    Study {
        name: "deep-ordering",
        about: "Nodes that chunks save in our engine, against standard ordering",
        run: guidance::nodes,
    },
    Study { name: "guidance", about: "Each use of chunks in search, in matches at equal time", run: guidance::matches },
    Study { name: "narrow", about: "Accuracy and strength by the width of TAL's narrow search", run: narrow::run },
    Study {
        name: "suites",
        about: "Test suites such as Bratko-Kopec, WAC and STS, given as EPD files",
        run: test_suites::run,
    },
    Study { name: "opponent", about: "The human opponent's strength, likeness and technique", run: opponent::run },
    Study {
        name: "tal",
        about: "How often TAL's chunks occur in 350 games (Flinter and Keane, section 5)",
        run: tal::frequencies,
    },
    Study {
        name: "cases",
        about: "How well cases are retrieved and their moves adapted, beside BM25",
        run: tal::retrieval,
    },
    Study {
        name: "connectivity",
        about: "Connectivity and mobility against results and ratings (Kopec)",
        run: connectivity::run,
    },
    Study { name: "walls", about: "Finding mates with standard ordering and with beauty (Walls)", run: walls::run },
    Study {
        name: "beauty",
        about: "The beauty of composed problems beside that of mates from games",
        run: beauty::run,
    },
    Study { name: "mate-signs", about: "Learning the mate solver's own ordering", run: problems::signs },
    Study {
        name: "ggha",
        about: "GGHA's test matrix, errors, projections and reconstructions (Caulfield)",
        run: caulfield::chunks,
    },
    Study {
        name: "ggha-matches",
        about: "ChunkQuery and the bonus, in matches at fixed depths (Caulfield, chapter 7)",
        run: caulfield::matches,
    },
    Study {
        name: "recall",
        about: "CHREST's recall of game and random positions (de Groot; Chase and Simon)",
        run: recall::run,
    },
    Study {
        name: "skill",
        about: "CHREST's chunks on the board, by ply and by rating (Cook, chapter 5)",
        run: skill::run,
    },
    Study { name: "chump", about: "CHUMP from 300 games, beside CLAMP (Cook, chapter 10)", run: chump::run },
    Study { name: "methods", about: "Every method on the same games: accuracy, size and speed", run: methods::run },
    Study { name: "review", about: "The mistakes that a review marks, beside a stronger engine's", run: review::run },
];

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
