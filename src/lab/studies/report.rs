use std::{fs, path::Path};

use serde_json::{Map, Value, json};

use super::Study;
use crate::{
    Result,
    error::InFile,
    games::{Source, Summary},
    render::{Diagram, Mark, Plot, Table},
    store::{Output, write_atomically},
};

/// A study's findings: Markdown, with a CSV file for each table and an SVG file for each picture.
pub struct Report {
    name: &'static str,
    markdown: String,
    tables: Vec<(String, Table)>,
    pictures: Vec<(String, String)>,
}

impl Report {
    pub(super) fn new(study: &Study) -> Self {
        Self { name: study.name, markdown: format!("# {}\n", study.about), tables: Vec::new(), pictures: Vec::new() }
    }

    pub(super) fn say(&mut self, paragraph: impl AsRef<str>) {
        self.markdown += &format!("\n{}\n", paragraph.as_ref());
    }

    /// Says how many test games were left out, if any were.
    pub(super) fn skips(&mut self, summary: &Summary) {
        if let skipped @ 1.. = summary.skipped_games {
            self.say(format!("{skipped} of the test games could not be read: `degroot games` says why."));
        }
    }

    pub(super) fn table(&mut self, name: &str, heading: &str, table: Table) {
        self.markdown += &format!("\n## {heading}\n\n{table}");
        self.tables.push((name.into(), table));
    }

    /// A table that is too long to read, and goes only into its CSV file.
    pub(super) fn data(&mut self, name: &str, about: &str, table: Table) {
        self.say(format!("[{name}.csv]({name}.csv) has {about}."));
        self.tables.push((name.into(), table));
    }

    pub(super) fn plot(&mut self, name: &str, plot: &Plot) -> Result<()> {
        self.plots(name, std::slice::from_ref(plot))
    }

    /// A plot of one series, under its title and the names of its two axes.
    pub(super) fn series(
        &mut self,
        name: &str,
        [title, x, y]: [&str; 3],
        mark: Mark,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Result<()> {
        self.plot(name, &Plot::new(title, x, y).with("", mark, 0, points))
    }

    pub(super) fn plots(&mut self, name: &str, plots: &[Plot]) -> Result<()> {
        self.picture(name, Plot::stack(plots)?);
        Ok(())
    }

    pub(super) fn diagrams(&mut self, name: &str, diagrams: &[Diagram]) {
        self.picture(name, Diagram::svg_sheet(diagrams));
    }

    fn picture(&mut self, name: &str, svg: String) {
        self.say(format!("![{name}]({name}.svg)"));
        self.pictures.push((name.into(), svg));
    }

    /// The text of the report.
    pub fn markdown(&self) -> &str {
        &self.markdown
    }

    /// The study's name and its tables.
    pub fn json(&self) -> Value {
        json!({ "study": self.name, "tables": self.tables.iter().map(|(name, table)| (name.clone(), json!(table))).collect::<Map<_, _>>() })
    }

    /// Writes `report.md`, the tables and the pictures into `folder`, which is made if need be.
    ///
    /// # Errors
    ///
    /// If a file cannot be written, or is one of `inputs`.
    pub fn write(&self, folder: &Path, inputs: &[Source]) -> Result<()> {
        fs::create_dir_all(folder).in_file(folder)?;
        let output = |name: &str, extension: &str| Output::new(folder.join(format!("{name}.{extension}")), inputs);
        for (name, table) in &self.tables {
            write_atomically(output(name, "csv")?, |out| table.write_csv(out))?;
        }
        for (name, svg) in &self.pictures {
            write_atomically(output(name, "svg")?, |out| out.write_all(svg.as_bytes()))?;
        }
        write_atomically(output("report", "md")?, |out| out.write_all(self.markdown.as_bytes()))
    }
}
