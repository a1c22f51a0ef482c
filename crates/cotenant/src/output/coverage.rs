//! Says what an answer rests on, and what could not be seen.

use std::collections::BTreeMap;

use cotenant_core::base::Scope;
use cotenant_core::base::words::{count, list};
use cotenant_core::estate::Coverage;
use cotenant_core::facts::history::WindowSource;
use cotenant_core::facts::{Gap, GapCause, InventorySource};
use jiff::Timestamp;

use super::{Page, Tone};
use crate::failure::Exit;

/// A failed call is never exit 0, whatever the answer was.
pub fn exit_for_gaps(coverage: &Coverage) -> Exit {
    if coverage.failures().next().is_some() { Exit::ActOn } else { Exit::Clean }
}

pub fn add_coverage(page: &mut Page, coverage: &Coverage) {
    add_read(page, coverage);
    if !coverage.has_aws() {
        let text = "AWS. Add `--live` or a snapshot to see what others wrote there.";
        page.labelled(0, (Tone::Faint, "Not read:"), text);
    }
    add_unread_states(page, coverage, Some("cotenant check --verbose"));
    if let Some(modules) = describe_unread_modules(&coverage.unread_modules) {
        page.labelled(0, (Tone::Faint, "Not read:"), &format!("{modules}. Add `--fetch-modules`."));
    }
    add_gaps(page, coverage);
}

/// For a command that says by itself that AWS and some modules were not read.
pub fn add_brief_coverage(page: &mut Page, coverage: &Coverage, in_full: bool) {
    add_read(page, coverage);
    add_unread_states(page, coverage, (!in_full).then_some("--verbose"));
    add_gaps(page, coverage);
}

pub fn describe_unread_modules(sources: &[String]) -> Option<String> {
    match sources {
        [] => None,
        [only] => Some(format!("the module {only}, which is not downloaded")),
        all @ [first, ..] => Some(format!("{} modules that are not downloaded, such as {first}", all.len())),
    }
}

fn add_read(page: &mut Page, coverage: &Coverage) {
    page.gap();
    let mut read: Vec<String> = (coverage.scopes.iter())
        .map(|covered| match (covered.source, covered.taken_at) {
            (InventorySource::Live, _) => format!("{} (live)", covered.scope),
            (_, Some(taken_at)) => format!("{} (snapshot, {} old)", covered.scope, age(taken_at)),
            (_, None) => format!("{} (files)", covered.scope),
        })
        .collect();
    if !coverage.states.is_empty() {
        read.push(count(coverage.states.len(), "Terraform state"));
    }
    if !read.is_empty() {
        page.labelled(0, (Tone::Faint, "Read:"), &list(read));
    }
    add_windows(page, coverage);
}

/// For an answer that rests on CloudTrail alone.
pub fn add_history_coverage(page: &mut Page, coverage: &Coverage) {
    add_windows(page, coverage);
    describe_gaps(coverage).into_iter().filter(|(has_failed, _)| *has_failed).for_each(|(_, gap)| {
        page.labelled(0, (Tone::Warning, "Gap:"), &gap);
    });
}

fn add_windows(page: &mut Page, coverage: &Coverage) {
    for (label, text) in windows(coverage) {
        page.labelled(0, label, &text);
    }
}

/// What time the history covers, for a format that has no page.
pub fn describe_history(coverage: &Coverage) -> impl Iterator<Item = String> {
    windows(coverage).into_iter().map(|((_, label), text)| format!("{label} {text}"))
}

/// Accounts and regions that were asked for the same time are one line.
fn windows(coverage: &Coverage) -> Vec<((Tone, &'static str), String)> {
    let mut lines = Vec::new();
    for alike in coverage.history.chunk_by(|a, b| (a.source, a.from) == (b.source, b.from)) {
        let first = &alike[0];
        let source = match first.source {
            WindowSource::Files => count(first.files, "file"),
            WindowSource::Lookup => format!("live in {}", list(alike.iter().map(|window| &window.scope))),
        };
        let records = count(alike.iter().map(|window| window.records as usize).sum(), "record");
        let time = |at: Timestamp| at.strftime("%Y-%m-%d %H:%MZ").to_string();
        let span = first
            .from
            .zip(first.to)
            .map_or(String::new(), |(from, to)| format!(" from {} to {}", time(from), time(to)));
        lines.push(((Tone::Faint, "Read:"), format!("CloudTrail{span} ({source}, {records})")));
    }
    if coverage.history.iter().any(|window| window.is_thinned) {
        let text = "the oldest events, which were too many to hold. Narrow with `cotenant history --id`, `--tag` or `--since`.";
        lines.push(((Tone::Warning, "Left out:"), text.to_owned()));
    }
    lines
}

/// On a checkout no state is expected, so many are one line that points to a `fuller` answer, if there is one.
fn add_unread_states(page: &mut Page, coverage: &Coverage, fuller: Option<&str>) {
    const MOST_NAMED: usize = 3;
    let (is_checkout, number) = (!coverage.has_aws() && coverage.states.is_empty(), coverage.unread_states.len());
    if let Some(fuller) = fuller.filter(|_| is_checkout && number > MOST_NAMED) {
        let text = format!("{}; `{fuller}` says how to give each", count(number, "Terraform state"));
        return page.labelled(0, (Tone::Faint, "Not read:"), &text);
    }
    let mut unread_by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (root, reason) in &coverage.unread_states {
        unread_by_reason.entry(reason).or_default().push(if root == "." { "this folder" } else { root });
    }
    for (reason, roots) in unread_by_reason {
        page.labelled(0, (Tone::Faint, "Not read:"), &format!("the state of {}: {reason}", list(roots)));
    }
}

fn add_gaps(page: &mut Page, coverage: &Coverage) {
    for (_, gap) in describe_gaps(coverage) {
        page.labelled(0, (Tone::Warning, "Gap:"), &gap);
    }
    if !coverage.gaps_in_estate().is_empty() {
        page.paragraph(5, Tone::Faint, "On a partial view, no cluster counts as absent and nothing as an orphan.");
    }
}

/// Gaps with one cause are one line. Each comes with whether a call failed.
pub(super) fn describe_gaps(coverage: &Coverage) -> Vec<(bool, String)> {
    describe(coverage.gaps.iter())
}

/// The gaps that bear on no cluster's status, for a command whose answer they do bear on.
pub fn add_unlisted(page: &mut Page, coverage: &Coverage) {
    describe_unlisted(coverage).for_each(|gap| page.labelled(0, (Tone::Warning, "Gap:"), &gap));
}

pub fn describe_unlisted(coverage: &Coverage) -> impl Iterator<Item = String> {
    describe(coverage.unlisted()).into_iter().map(|(_, gap)| gap)
}

fn describe<'a>(gaps: impl Iterator<Item = &'a Gap>) -> Vec<(bool, String)> {
    let mut alike: BTreeMap<(&Scope, GapCause, &str), Vec<&str>> = BTreeMap::new();
    for gap in gaps {
        alike.entry((&gap.scope, gap.cause, &gap.detail)).or_default().push(&gap.subject);
    }
    let mut lines = Vec::new();
    for ((scope, cause, detail), subjects) in alike {
        let why = match cause {
            GapCause::Denied => "denied",
            GapCause::Throttled => "throttled",
            GapCause::Failed => "failed",
            GapCause::NotGiven => "not given",
        };
        let place = if scope.is_unknown() { String::new() } else { format!(" in {scope}") };
        let detail = if detail.is_empty() { String::new() } else { format!(" ({detail})") };
        lines.push((cause != GapCause::NotGiven, format!("{}{place}: {why}{detail}", list(subjects))));
    }
    lines
}

pub fn age(taken_at: Timestamp) -> String {
    let minutes = usize::try_from(Timestamp::now().duration_since(taken_at).as_mins()).unwrap_or(0);
    match minutes {
        0..120 => count(minutes, "minute"),
        120..2880 => count(minutes / 60, "hour"),
        _ => count(minutes / 1440, "day"),
    }
}
