use std::fmt;

use serde::{Serialize, Serializer};

/// One value of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// No value.
    Blank,
    /// Words.
    Text(String),
    /// A whole number.
    Count(u64),
    /// A number, and how many decimals of it are shown.
    Number(f64, usize),
}

impl Cell {
    /// A number with three decimals, as log losses and correlations are shown.
    pub fn fine(number: f64) -> Self {
        Self::Number(number, 3)
    }

    /// The value with nothing added for the eye.
    fn plain(&self) -> String {
        match self {
            Self::Text(text) => crate::games::printable(text),
            Self::Count(count) => count.to_string(),
            Self::Number(number, decimals) if number.is_finite() => format!("{number:.decimals$}"),
            Self::Blank | Self::Number(..) => String::new(),
        }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// With one decimal, as percentages are shown.
impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number, 1)
    }
}

macro_rules! counts {
    ($($whole:ty),*) => {$(impl From<$whole> for Cell {
        fn from(count: $whole) -> Self {
            Self::Count(count as u64)
        }
    })*};
}
counts!(u8, u16, u32, u64, usize);

/// A row of anything that makes a [`Cell`]. `..more` stands for each of several.
macro_rules! row {
    () => { std::iter::empty::<$crate::render::Cell>() };
    (..$more:expr $(, $($rest:tt)*)?) => {
        IntoIterator::into_iter($more).map($crate::render::Cell::from).chain(row![$($($rest)*)?])
    };
    ($cell:expr $(, $($rest:tt)*)?) => { row![..[$cell], $($($rest)*)?] };
}
pub(crate) use row;

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Blank, Into::into)
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Blank => out.serialize_none(),
            Self::Text(text) => out.serialize_str(text),
            Self::Count(count) => out.serialize_u64(*count),
            Self::Number(number, _) => out.serialize_f64(*number),
        }
    }
}

/// A whole number with its thousands set off by commas.
pub fn thousands(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", thousands(number / 1000), number % 1000) }
}

/// Text for a CSV file. A spreadsheet would run what starts like a formula, so that gets an apostrophe before it.
pub fn inert(text: &str) -> String {
    let text = crate::games::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// Rows under headings. It displays as aligned Markdown, which reads well in a terminal too.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with no rows, and these headings, which ` | ` divides.
    pub fn new(columns: impl AsRef<str>) -> Self {
        Self { columns: columns.as_ref().split(" | ").map(str::to_owned).collect(), rows: Vec::new() }
    }

    /// Adds a row. One that is short is filled with blanks.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().chain(std::iter::repeat(Cell::Blank)).take(self.columns.len()).collect());
    }

    /// Writes the table as CSV.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    #[cfg(feature = "cli")]
    pub fn write_csv(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        let field = |cell: &Cell| if let Cell::Text(text) = cell { inert(text) } else { cell.plain() };
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(&self.columns)?;
        self.rows.iter().try_for_each(|row| writer.write_record(row.iter().map(field)))?;
        writer.flush()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |cell: &Cell| match cell {
            Cell::Count(count) => thousands(*count),
            // A chunk's brackets are safe, but a name from a file could otherwise be markup.
            _ if cell.plain().parse::<crate::perception::Chunk>().is_ok() => cell.plain(),
            _ => cell.plain().replace('|', "\\|").replace('<', "\\<"),
        };
        let rows: Vec<Vec<String>> = self.rows.iter().map(|row| row.iter().map(show).collect()).collect();
        let layout = |column: usize| {
            let width = rows.iter().chain([&self.columns]).map(|row| row[column].chars().count()).fold(3, usize::max);
            (width, self.rows.iter().any(|row| matches!(row[column], Cell::Text(_))))
        };
        let layouts: Vec<(usize, bool)> = (0..self.columns.len()).map(layout).collect();
        let rule: Vec<String> =
            layouts.iter().map(|&(width, text)| "-".repeat(width - 1) + if text { "-" } else { ":" }).collect();
        for row in [&self.columns, &rule].into_iter().chain(&rows) {
            for (value, &(width, text)) in row.iter().zip(&layouts) {
                if text { write!(out, "| {value:<width$} ")? } else { write!(out, "| {value:>width$} ")? }
            }
            writeln!(out, "|")?;
        }
        Ok(())
    }
}
