//! What every command that plans a change set shares: printing it, saving it and opening it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cotenant_core::base::secret::{SENSITIVE, Secrets};
use cotenant_core::base::words::{command, count, list};
use cotenant_core::changes::{Action, ChangeSet, DraftError, Import, Kept, Purpose, Refusal, Step, Unreadable};
use serde::{Deserialize, Serialize};

use crate::cli::{Format, Global};
use crate::failure::{Exit, Failure, Result};
use crate::inputs::read_text;
use crate::output::{self, Page, Tone};

/// How many resources are shown under one reason for keeping them, without `--verbose`.
const MOST_KEPT: usize = 12;

#[derive(Debug, Default, clap::Args)]
pub struct ChangeSetArgs {
    /// Save the change set, for `cotenant apply`
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

/// Saves the change set if asked to, and prints it.
pub fn present(set: &ChangeSet, args: &ChangeSetArgs, global: &Global) -> Result<Exit> {
    if let Some(path) = &args.output {
        save(set, path)?;
        if !set.steps.is_empty() && (set.scope.account.is_none() || set.scope.region.is_none()) {
            let text = "the inputs do not tell the account and region, so `apply` will refuse this change set; \
                        plan from `--live` or a `scan` snapshot";
            output::remark((Tone::Warning, "warning:"), text);
        }
    }
    if global.format == Format::Json {
        return output::print_json(set).map(|()| Exit::Clean);
    }
    if global.format.is_table() {
        return super::table::table(set).print(global.format).map(|()| Exit::Clean);
    }
    let mut page = Page::for_stdout();
    add_change_set(&mut page, set, global.verbose);
    match &args.output {
        _ if set.is_preview => page.paragraph(0, Tone::Plain, "This is a preview. Nothing was changed or saved."),
        _ if set.steps.is_empty() => {}
        Some(path) => {
            let command = command("apply", &path.to_string_lossy(), "");
            page.paragraph(0, Tone::Plain, &format!("Nothing was changed. To carry this out, run `{command}`."));
        }
        None => page.paragraph(0, Tone::Plain, "Nothing was changed. Save this with `-o FILE` for `cotenant apply`."),
    }
    page.print().map(|()| Exit::Clean)
}

/// `apply` needs each tag as it is. It reads no Terraform, so the file tells it which of them not to print.
fn save(set: &ChangeSet, path: &Path) -> Result<()> {
    #[derive(Serialize)]
    struct Saved<'a> {
        #[serde(flatten)]
        set: &'a ChangeSet,
        sensitive: Vec<String>,
    }
    let mut text = serde_json::to_string_pretty(set).map_err(Failure::new)?;
    let sensitive = output::secrets::among(&text);
    if !sensitive.is_empty() {
        text = serde_json::to_string_pretty(&Saved { set, sensitive }).map_err(Failure::new)?;
    }
    output::save_exact(path, &(text + "\n"))
}

pub fn open(path: &Path) -> Result<ChangeSet> {
    #[derive(Deserialize)]
    struct Marks {
        sensitive: Vec<String>,
    }
    let (text, mut secrets) = (read_text(path)?, Secrets::new());
    let marks = serde_json::from_str::<Marks>(&text);
    marks.iter().flat_map(|marks| &marks.sensitive).for_each(|secret| secrets.insert(secret));
    output::secrets::conceal_too(secrets);
    let set = ChangeSet::parse(&text).map_err(|error| {
        let hint = match error {
            Unreadable::Newer(_) => "upgrade cotenant, or plan again with this release",
            Unreadable::Malformed(_) => {
                "give a file that `teardown`, `handover`, `claim`, `release`, `gc` or `undo` saved with `-o`"
            }
        };
        Failure::about(path.display(), error).hint(hint)
    })?;
    let mut writes = set.steps.iter().filter(|step| matches!(step.action, Action::Tag { .. } | Action::Hold { .. }));
    if writes
        .any(|step| step.action.tag().is_some_and(|(key, value)| key.contains(SENSITIVE) || value.contains(SENSITIVE)))
    {
        return Err(Failure::about(path.display(), "it is a printed change set, which leaves out sensitive tags")
            .hint("plan again, and save the change set with `-o FILE`"));
    }
    Ok(set)
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        refusal.hints.into_iter().fold(Failure::new(refusal.message).details(refusal.details), Failure::hint)
    }
}

impl From<DraftError> for Failure {
    fn from(error: DraftError) -> Self {
        Refusal::from(error).into()
    }
}

pub fn import_blocks(imports: &[Import]) -> String {
    let blocks = imports.iter().map(|Import { to, id }| format!("import {{\n  to = {to}\n  id = \"{id}\"\n}}\n"));
    blocks.collect::<Vec<_>>().join("\n")
}

pub(super) fn heading(set: &ChangeSet) -> String {
    let cluster = set.cluster.as_ref().map_or(String::new(), |cluster| format!(" {cluster}"));
    let place = if set.scope.is_unknown() { String::new() } else { format!(" in {}", set.scope) };
    format!("{}{cluster}{place}", set.command.name())
}

pub fn add_change_set(page: &mut Page, set: &ChangeSet, is_verbose: bool) {
    page.line(0, &[(Tone::Strong, &heading(set))]);
    page.gap();
    let width = set.steps.len().to_string().len();
    for step in &set.steps {
        add_step(page, step, width);
    }
    add_kept(page, set, is_verbose);
    page.gap();
    for line in import_blocks(&set.imports).lines() {
        page.line(0, &[(Tone::Plain, line)]);
    }
    page.gap();
    for note in &set.notes {
        page.labelled(0, (Tone::Note, "note:"), note);
    }
    if !set.states.is_empty() {
        page.labelled(0, (Tone::Faint, "States read:"), &set.states.join(", "));
    }
    page.gap();
    page.paragraph(0, Tone::Strong, &summary(set));
}

fn add_step(page: &mut Page, step: &Step, width: usize) {
    let (tone, sign) = match &step.action {
        Action::Delete { .. } => (Tone::Error, " - "),
        Action::Untag { .. } | Action::Revoke { .. } => (Tone::Warning, " - "),
        Action::Tag { previous: Some(_), .. } => (Tone::Warning, " ~ "),
        Action::Tag { .. } | Action::Authorize { .. } => (Tone::Good, " + "),
        Action::Hold { .. } | Action::Release { .. } => (Tone::Plain, " = "),
    };
    let warning = if step.is_deletion() { "  [cannot be undone]" } else { "" };
    let number = format!("{:>width$}", step.number);
    page.line(2, &[(Tone::Faint, &number), (tone, sign), (Tone::Plain, &step.to_string()), (Tone::Error, warning)]);
    page.paragraph(width + 7, Tone::Faint, &step.reason);
    if let Some(warning) = &step.warning {
        page.labelled(width + 7, (Tone::Warning, "warning:"), warning);
    }
    for part in step.parts() {
        page.line(width + 7, &[(Tone::Error, "- "), (Tone::Plain, &format!("with {part}"))]);
    }
}

fn add_kept(page: &mut Page, set: &ChangeSet, is_verbose: bool) {
    let mut by_reason: BTreeMap<&str, Vec<&Kept>> = BTreeMap::new();
    for item in &set.kept {
        by_reason.entry(&item.reason).or_default().push(item);
    }
    let mut groups: Vec<_> = by_reason.into_iter().collect();
    // Data comes last and so apart: it blocks nothing, but costs money.
    groups.sort_by_key(|(_, items)| (items[0].target.kind.holds_data(), items[0].tag.is_some(), items[0].target.kind));
    page.gap();
    if !groups.is_empty() {
        page.line(0, &[(Tone::Strong, kept_words(set))]);
    }
    for (reason, items) in groups {
        let shown = if is_verbose { items.len() } else { items.len().min(MOST_KEPT) };
        for item in &items[..shown] {
            let tag = item.tag.as_ref().map_or(String::new(), |key| format!("`{key}` on "));
            page.line(2, &[(Tone::Plain, &format!("{tag}{}", item.target))]);
        }
        if shown < items.len() {
            page.line(2, &[(Tone::Plain, &format!("and {} more (`--verbose` lists them)", items.len() - shown))]);
        }
        page.paragraph(6, Tone::Faint, reason);
    }
}

/// What an undo leaves as it is may be gone.
fn kept_words(set: &ChangeSet) -> &'static str {
    if set.command == Purpose::Undo { "Not restored" } else { "Kept" }
}

/// One line that counts the steps, such as `Plan: 2 resources to delete and 1 tag to remove; 4 kept.`
pub fn summary(set: &ChangeSet) -> String {
    let mut counts: BTreeMap<(u8, &str, &str), usize> = BTreeMap::new();
    for step in &set.steps {
        let kind = match step.action {
            Action::Delete { .. } => (0, "resource", "delete"),
            Action::Revoke { .. } => (1, "rule", "revoke"),
            Action::Authorize { .. } => (2, "rule", "restore"),
            Action::Tag { .. } => (3, "tag", "set"),
            Action::Untag { .. } => (4, "tag", "remove"),
            Action::Hold { .. } => (5, "claim", "record"),
            Action::Release { .. } => (6, "claim", "end"),
        };
        *counts.entry(kind).or_default() += 1 + step.parts().len();
    }
    let work = match list(counts.iter().map(|((_, noun, verb), &number)| format!("{} to {verb}", count(number, noun))))
    {
        nothing if nothing.is_empty() => "nothing to do".to_owned(),
        work => work,
    };
    let kept = if set.kept.is_empty() {
        String::new()
    } else {
        format!("; {} {}", set.kept.len(), kept_words(set).to_lowercase())
    };
    let only_records = !set.steps.is_empty() && set.steps.iter().all(|step| matches!(step.action, Action::Hold { .. }));
    let aside = if only_records { " These tags are already there, so only the ledger changes." } else { "" };
    format!("Plan: {work}{kept}.{aside}")
}
