//! Memory and search together: intuition checked by calculation, an opponent that plays like a person, game review, and beauty.
//!
//! ```
//! use degroot::{advisor::{Advisor, Question}, games, judgement::{Budget, Thinker}, memory::intuition::Intuition};
//!
//! let position = games::parse_fen("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - -")?;
//! let thinker = Thinker::new(Intuition::built_in(), Budget::Nodes(50_000));
//! assert_eq!(games::san(&position, thinker.ranked(Question::new(&position))?[0].step), "Qd8+");
//! # Ok::<(), degroot::Error>(())
//! ```

pub mod beauty;
mod blend;
mod bot;
mod calculation;
mod features;
mod human;
mod options;
mod pace;
mod remark;
mod reranker;
pub mod review;
mod thinker;

pub use self::{blend::Blend, options::Kind};
pub(crate) use self::{blend::Example, calculation::Calculation, human::Human, options::OPTIONS, thinker::rewound};
pub use self::{bot::Bot, thinker::Thinker};
pub use crate::advisor::Budget;
