//! The answer to each command, as JSON, as text and as a picture. The command line, the web page and Python all give these.
//!
//! ```
//! use degroot::{answers::{Show, Suggestion}, games, memory::intuition::Intuition};
//!
//! let suggestion = Suggestion::new(Intuition::built_in(), &games::parse_position("e4 Nf6 e5")?, None, 1);
//! assert_eq!(suggestion.json()["moves"][0]["san"], "Nd5");
//! assert!(suggestion.svg()?.starts_with("<svg"));
//! # Ok::<(), degroot::Error>(())
//! ```

mod beauty;
mod connectivity;
mod find;
mod mate;
mod position;
mod profile;
mod recall;
mod report;
mod review;
mod score;
mod similar;
mod suggestion;

pub(crate) use self::position::verdict;
pub use self::suggestion::Suggestion;
#[doc(hidden)]
pub use self::{
    beauty::Gems,
    connectivity::Measures,
    find::{Found, parse_range},
    mate::{Solved, Solving},
    position::{game_tree, position, ratings},
    report::{profile_html, reviews_html},
    similar::Likeness,
};

/// Something that can be shown to programs and to people.
///
/// ```
/// # use degroot::{answers::{Show, Suggestion}, games, memory::intuition::Intuition};
/// let answer = Suggestion::new(Intuition::built_in(), &games::parse_position("e4")?, None, 3);
/// assert!(answer.text().contains("Black to move") && answer.json()["fen"].is_string());
/// # Ok::<(), degroot::Error>(())
/// ```
pub trait Show {
    /// As `--json` prints it.
    fn json(&self) -> serde_json::Value;

    /// For a terminal, with ANSI colours.
    fn text(&self) -> String;

    /// As a picture that needs no other file.
    ///
    /// # Errors
    ///
    /// Never, unless the program is broken.
    fn svg(&self) -> crate::Result<String>;
}
