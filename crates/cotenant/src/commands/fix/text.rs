//! The reasons, then the diff. `git apply` and `patch` take the whole output as it is.

use std::io::IsTerminal;

use cotenant_core::base::words::{count, list};
use cotenant_terraform::fix::{Remedy, RemedyKind};

use super::FixAnswer;
use crate::failure::Result;
use crate::output::{self, Page, Tone, inert};

pub(super) fn print(answer: &FixAnswer, in_full: bool) -> Result<()> {
    let mut page = Page::for_stdout();
    for remedy in &answer.remedies {
        add_remedy(&mut page, remedy, in_full);
    }
    page.print()?;
    answer.files.iter().try_for_each(|file| print_diff(&file.diff))?;

    if !answer.remedies.is_empty() {
        output::print_verbatim("\n")?;
    }
    let mut page = Page::for_stdout();
    output::add_coverage(&mut page, answer.coverage);
    page.paragraph(0, Tone::Strong, &summary(answer));
    page.print()
}

fn add_remedy(page: &mut Page, remedy: &Remedy, in_full: bool) {
    let (tone, word) = match remedy.kind {
        RemedyKind::Edit => (Tone::Good, "edit"),
        RemedyKind::ByHand => (Tone::Warning, "by hand"),
        RemedyKind::NeedsAws => (Tone::Warning, "not yet"),
        RemedyKind::LeftAlone => (Tone::Note, "no edit"),
    };
    page.gap();
    page.labelled(0, (tone, &format!("{word}[{}]:", remedy.rule.name())), &remedy.summary);
    if let Some(location) = &remedy.location {
        page.line(2, &[(Tone::Faint, "--> "), (Tone::Plain, &location.to_string())]);
    }
    if !remedy.addresses.is_empty() {
        page.labelled(
            2,
            (Tone::Faint, "on:"),
            &if in_full { remedy.addresses.join(", ") } else { list(&remedy.addresses) },
        );
    }
    page.labelled(2, (Tone::Note, "why:"), &remedy.why);
    for line in remedy.code.iter().filter(|_| remedy.kind != RemedyKind::Edit) {
        page.line(6, &[(Tone::Plain, line)]);
    }
}

fn print_diff(diff: &str) -> Result<()> {
    if !std::io::stdout().is_terminal() {
        // Tabs and line ends must stay for the diff to apply; nothing else may act on a terminal.
        let parts = diff.split("\r\n").map(|part| {
            let pieces = part.split_inclusive(['\t', '\n']).map(|piece| {
                let text = piece.trim_end_matches(['\t', '\n']);
                format!("{}{}", inert(text), &piece[text.len()..])
            });
            pieces.collect::<String>()
        });
        return output::print_verbatim(&format!("\n{}", parts.collect::<Vec<_>>().join("\r\n")));
    }
    let mut page = Page::for_stdout();
    page.line(0, &[]);
    for (number, line) in diff.lines().enumerate() {
        let tone = match line.chars().next() {
            _ if number < 2 => Tone::Strong,
            Some('+') => Tone::Good,
            Some('-') => Tone::Error,
            Some('@') => Tone::Faint,
            _ => Tone::Plain,
        };
        page.line(0, &[(tone, &line.replace('\t', "    "))]);
    }
    page.print()
}

fn summary(answer: &FixAnswer) -> String {
    let number = |kind| answer.remedies.iter().filter(|remedy| remedy.kind == kind).count();
    let (edits, files) = (count(number(RemedyKind::Edit), "edit"), count(answer.files.len(), "file"));
    let mut sentences = Vec::new();
    if answer.written {
        sentences.push(format!("Made {edits} in {files}."));
    } else if !answer.files.is_empty() {
        sentences.push(format!("{edits} in {files}. Nothing was written: add `--write`."));
        if answer.files.iter().any(|file| file.hides_secret) {
            sentences.push("The diff leaves out a secret, so it will not apply as a patch.".to_owned());
        } else if answer.files.iter().any(|file| file.lacks_context) {
            sentences
                .push("The diff leaves out lines that may be secret: `git apply` needs `--unidiff-zero`.".to_owned());
        }
    }
    for (kind, words) in [(RemedyKind::ByHand, "to do by hand"), (RemedyKind::NeedsAws, "waiting for a view of AWS")] {
        sentences.extend((number(kind) > 0).then(|| format!("{} {words}.", count(number(kind), "step"))));
    }
    if !answer.errors.is_empty() {
        sentences
            .push(format!("{} in the code kept part of it from being checked.", count(answer.errors.len(), "error")));
    }
    match sentences.is_empty() {
        true if answer.coverage.unread_modules.is_empty() => "Nothing to fix.".to_owned(),
        true => "Nothing to fix in what could be read.".to_owned(),
        false => sentences.join(" "),
    }
}
