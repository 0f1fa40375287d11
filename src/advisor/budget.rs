use std::{fmt, time::Duration};

/// How much to search.
///
/// ```
/// # use degroot::{advisor::{Advisor, Question}, games, memory::intuition::Intuition};
/// let position = games::parse_position("e4 Nf6 e5")?.end();
/// # use degroot::judgement::{Budget, Thinker};
/// let repeatable = || Thinker::new(Intuition::built_in(), Budget::Nodes(5000)).ranked(Question::new(&position));
/// assert_eq!(repeatable()?, repeatable()?);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// For this long.
    Time(Duration),
    /// This many positions, which gives the same result on any machine.
    Nodes(u64),
}

impl Budget {
    /// The search that answers for one position by default. It takes under 30 ms.
    pub const AUTO: Self = Self::Nodes(40_000);
}

/// As `--think` takes it.
impl fmt::Display for Budget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AUTO => out.write_str("auto"),
            Self::Time(time) => write!(out, "{}", time.as_micros() as f64 / 1e3),
            Self::Nodes(nodes) => write!(out, "{nodes} nodes"),
        }
    }
}

/// What an answer says of its search: `auto`, milliseconds, or `0` for none.
pub(crate) fn think_label(budget: Option<Budget>) -> String {
    budget.map_or("0".into(), |budget| budget.to_string())
}
