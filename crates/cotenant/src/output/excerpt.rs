//! Compiler-style source excerpts.

use std::collections::HashMap;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use cotenant_core::finding::{Label, Location, Severity};

use super::{Page, Tone, inert};
use crate::inputs::read_text;

/// The text of the files that findings point into, each read once.
#[derive(Default)]
pub struct Sources(HashMap<String, Option<String>>);

impl Sources {
    /// Shows each label in its source. The one at `primary` is what to change.
    pub fn add_excerpt(&mut self, page: &mut Page, severity: Severity, primary: Option<&Location>, labels: &[Label]) {
        let mut files: Vec<&str> = Vec::new();
        for file in primary.into_iter().chain(labels.iter().map(|label| &label.location)).map(|at| at.file.as_str()) {
            if !files.contains(&file) {
                self.0.entry(file.to_owned()).or_insert_with(|| read_text(Path::new(file)).ok());
                files.push(file);
            }
        }
        let mut snippets = Vec::new();
        for file in files {
            let text = self.0[file].as_deref().unwrap_or_default();
            let (shown, unshown): (Vec<&Label>, Vec<&Label>) = (labels.iter())
                .filter(|label| label.location.file == file)
                .partition(|label| text.get(label.location.span.clone()).is_some_and(|part| !part.is_empty()));
            for Label { location, text } in unshown {
                page.line(2, &[(Tone::Faint, "--> "), (Tone::Plain, &format!("{file}:{}: {text}", location.line))]);
            }
            let marks = shown.iter().map(|Label { location, text: words }| {
                let kind = if primary == Some(location) { AnnotationKind::Primary } else { AnnotationKind::Context };
                // Only the first line of a block is shown: the rest is long, and may hold secrets.
                let first_line = text[location.span.clone()].lines().next().unwrap_or_default();
                kind.span(location.span.start..location.span.start + first_line.len()).label(inert(words))
            });
            if !shown.is_empty() {
                snippets.push(Snippet::source(text).path(inert(file)).annotations(marks));
            }
        }
        if snippets.is_empty() {
            return;
        }
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let renderer = if page.has_color() { Renderer::styled() } else { Renderer::plain() };
        let rendered =
            renderer.term_width(page.width().min(1000)).render(&[Group::with_level(level).elements(snippets)]);
        for line in rendered.lines() {
            // The renderer replaces C0 controls in source text, but not C1.
            page.rendered(&format!(
                " {}",
                line.replace(|character| matches!(character, '\u{80}'..='\u{9f}'), "\u{fffd}")
            ));
        }
    }
}
