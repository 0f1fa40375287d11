/// A game's tags in their original order. Names match in any letter case.
///
/// ```
/// let game = degroot::games::parse("[Event \"Hastings\"]\n1. e4 *")?.remove(0);
/// assert_eq!(game.tags.get("event"), Some("Hastings"));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    /// A line a tag: its name, a space, its value. One string keeps reading to one allocation a game.
    pub(super) lines: String,
}

impl Tags {
    /// The value of the first tag of this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (bytes, mut start) = (self.lines.as_bytes(), 0);
        memchr::memchr_iter(b'\n', bytes).find_map(|end| {
            let (from, space) = (start, std::mem::replace(&mut start, end + 1) + name.len());
            let is_it = space < end && bytes[space] == b' ' && bytes[from..space].eq_ignore_ascii_case(name.as_bytes());
            is_it.then(|| &self.lines[space + 1..end])
        })
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines.split_terminator('\n').filter_map(|line| line.split_once(' '))
    }

    /// Gives a tag this value, in place of any that it had.
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.remove(name);
        self.push(name, value);
    }

    pub(crate) fn remove(&mut self, name: &str) {
        let is_kept = |line: &&str| !line.split(' ').next().is_some_and(|own| own.eq_ignore_ascii_case(name));
        self.lines = self.lines.split_inclusive('\n').filter(is_kept).collect();
    }

    /// Adds a tag. What PGN does not allow in a name is dropped, and line ends in the value become spaces.
    pub fn push(&mut self, name: &str, value: &str) {
        self.lines.extend(name.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '_'));
        self.lines.push(' ');
        self.lines.extend(value.chars().map(|c| if matches!(c, '\n' | '\r') { ' ' } else { c }));
        self.lines.push('\n');
    }
}
