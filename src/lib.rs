//! Chess intuition that you can inspect: learn patterns ("chunks") from games, predict human moves, and see why.
//!
//! ```
//! use degroot::{advisor::{Advisor, Question}, games, memory::intuition::Intuition};
//!
//! let position = games::parse_fen("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq -")?;
//! let (model, question) = (Intuition::built_in(), Question::new(&position));
//! let best = model.ranked(question)?[0];
//! assert_eq!(games::san(&position, best.step), "Nxh4");
//! for reason in &model.explain(question, &[best.step])?[0].reasons {
//!     println!("{:+.1} {}", reason.weight, reason.text);
//! }
//! # Ok::<(), degroot::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | read games and positions | [`games::Reader`], [`games::parse_position`] |
//! | predict moves, and say why | [`advisor::Advisor`], [`memory::intuition::Intuition`], [`judgement::Thinker`] |
//! | learn, and open what was learned | [`memory::Recipe`], [`memory::Knowledge`] |
//! | search a library of games | [`memory::cases::Cases`] |
//! | play, review and solve | [`judgement::Bot`], [`judgement::review::Reviewer`], [`search::mate::Solver`] |
//! | measure a method, or your own | [`lab::Score`] |

pub mod advisor;
pub mod answers;
#[cfg(feature = "cli")]
pub mod cli;
mod error;
pub mod games;
pub mod ideas;
pub mod judgement;
pub mod lab;
pub mod memory;
mod nn;
mod pages;
mod parallel;
pub mod perception;
mod progress;
mod render;
pub mod search;
#[cfg(feature = "cli")]
mod server;
pub mod store;
#[cfg(feature = "cli")]
mod uci;

pub use error::{Error, Result};
pub use progress::Progress;
pub use shakmaty;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
