//! The formats for a pull request, which `check` and `plan` share.

mod github;
mod markdown;
mod sarif;

use cotenant_core::estate::Coverage;
use cotenant_core::finding::{Finding, Location};

use crate::cli::Format;
use crate::failure::{Failure, Result};

pub struct Review<'a> {
    /// `check` or `plan`.
    pub command: &'static str,
    /// One sentence that sums it all up.
    pub summary: String,
    pub findings: &'a [Finding],
    pub changes: Vec<ReviewedChange<'a>>,
    pub coverage: &'a Coverage,
    /// What could not be checked.
    pub broken: &'a [Failure],
    /// An input file to which SARIF ties what has no place in the code; viewers drop it otherwise.
    pub anchor: Option<&'a str>,
}

/// A planned change with its verdict.
pub struct ReviewedChange<'a> {
    pub verdict: &'static str,
    /// Real changes and fights are shown open; the rest is folded.
    pub counts_as_change: bool,
    pub action: String,
    pub address: &'a str,
    pub reason: &'a str,
    pub location: Option<&'a Location>,
}

impl Review<'_> {
    pub fn print(&self, format: Format) -> Result<()> {
        match format {
            Format::Sarif => super::print_json(&sarif::log(self)),
            Format::Github => super::print_verbatim(&github::annotations(self)),
            Format::Markdown => super::print_verbatim(&markdown::comment(self)),
            Format::Text | Format::Json => unreachable!("each command has its own text and JSON"),
        }
    }

    /// What kept the run from seeing everything, and whether each is a failure.
    fn blind_spots(&self) -> Vec<(bool, String)> {
        let gaps = super::coverage::describe_gaps(self.coverage).into_iter();
        let gaps = gaps.map(|(has_failed, gap)| (has_failed, format!("Not read: {gap}")));
        self.broken.iter().map(|failure| (true, format!("Not checked: {}", failure.message()))).chain(gaps).collect()
    }
}
