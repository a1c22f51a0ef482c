//! Findings as text: one block for each thing to do.

use std::collections::HashSet;

use cotenant_core::base::words::{list, named};
use cotenant_core::base::{Severity, Usd};
use cotenant_core::rules::Finding;
use cotenant_core::rules::groups::Group;

use super::{Page, Sources, Tone};

const MOST_LISTED: usize = 8;

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Tone::Error,
            Severity::Warning => Tone::Warning,
            Severity::Note => Tone::Note,
        }
    }
}

/// What some findings are about, a line for each resource.
pub(super) fn subjects(findings: &[&Finding]) -> Vec<String> {
    let differ = |part: fn(&Finding) -> &Option<String>| {
        let mut given = findings.iter().filter_map(|finding| part(finding).as_ref());
        given.next().is_some_and(|first| given.any(|other| other != first))
    };
    let (tags_differ, roots_differ) = (differ(|own| &own.tag), differ(|own| &own.root));
    let scopes_differ = differ(|own| &own.account) || differ(|own| &own.region);
    let same_subject = |a: &&Finding, b: &&Finding| {
        (&a.resource, &a.address, &a.root, &a.account, &a.region)
            == (&b.resource, &b.address, &b.root, &b.account, &b.region)
    };
    let describe = |same: &[&Finding]| {
        let finding = same[0];
        let mut parts: Vec<String> = [&finding.resource, &finding.address].into_iter().flatten().cloned().collect();
        // A file that cannot be read is its own subject, and is shown as the place.
        parts.retain(|part| finding.location.as_ref().is_none_or(|at| at.file != *part));
        if parts.is_empty() && finding.address.is_some() {
            return String::new();
        }
        // What exists only in code goes by its address.
        parts.dedup_by(|address, id| id.replace("[*]", "").ends_with(address.as_str()));
        if let (Some(name), Some(id)) = (&finding.name, parts.first_mut()) {
            *id = named(Some(name), id);
        }
        parts.extend(finding.root.iter().filter(|_| roots_differ).map(|root| format!("in {root}")));
        parts.extend([&finding.account, &finding.region].into_iter().flatten().filter(|_| scopes_differ).cloned());
        if tags_differ {
            parts.push(list(same.iter().filter_map(|finding| finding.tag.as_deref())));
        }
        parts.extend(super::describe_bill(&finding.bill));
        parts.join("  ")
    };
    findings.chunk_by(same_subject).map(describe).filter(|line| !line.is_empty()).collect()
}

/// Each line of code that a group wants changed, the worst finding's first.
pub(super) fn places(group: &Group) -> Vec<String> {
    let mut seen = HashSet::new();
    let locations = group.findings().filter_map(|finding| finding.location.as_ref());
    locations.filter(|at| seen.insert((&at.file, at.line))).map(ToString::to_string).collect()
}

pub fn add_findings(page: &mut Page, groups: &[Group], in_full: bool) {
    let mut sources = Sources::default();
    for group in groups {
        page.gap();
        let label = format!("{}[{}]:", group.severity.name(), group.rule.name());
        page.labelled(0, (group.severity.into(), &label), &group.title);
        let shown = group.findings().find(|own| own.location.is_some()).unwrap_or(group.consequences[0].findings[0]);
        sources.add_excerpt(page, group.severity, shown.location.as_ref(), &shown.labels);
        add_list(page, 2, "also at:", &places(group)[usize::from(shown.location.is_some())..], in_full);
        match group.consequences.as_slice() {
            [only] => add_list(page, 2, "on:", &subjects(&only.findings), in_full),
            _ => add_consequences(page, group, in_full),
        }
        if let Some(total) = Usd::total(group.findings().map(|finding| finding.bill.monthly_usd)) {
            let rest = super::unpriced(group.findings().map(|finding| &finding.bill));
            page.labelled(2, (Tone::Faint, "cost:"), &format!("an estimated {total} a month{rest}"));
        }
        if let Some(help) = &group.help {
            page.labelled(2, (Tone::Note, "help:"), help);
        }
    }
}

/// Each rule and severity is named once in a block, so that a search for it finds the block.
fn add_consequences(page: &mut Page, group: &Group, in_full: bool) {
    let mut named = HashSet::from([(group.rule, group.severity)]);
    let (mut shown, mut left_out) = (0, 0);
    for consequence in &group.consequences {
        let first = consequence.findings[0];
        if named.insert((first.rule, first.severity)) {
            let label = format!("- {}[{}]:", first.severity.name(), first.rule.name());
            page.labelled(2, (first.severity.into(), &label), &consequence.brief());
        } else if in_full || shown < MOST_LISTED {
            page.labelled(2, (Tone::Faint, "-"), &consequence.brief());
        } else {
            left_out += 1;
            continue;
        }
        shown += 1;
        add_list(page, 4, "on:", &subjects(&consequence.findings), in_full);
    }
    if left_out > 0 {
        page.line(2, &[(Tone::Faint, &format!("- and {left_out} more; `--verbose` lists all"))]);
    }
}

fn add_list(page: &mut Page, indent: usize, label: &str, items: &[String], in_full: bool) {
    let shown = if in_full || items.len() <= MOST_LISTED + 1 { items.len() } else { MOST_LISTED };
    let label = format!("{label} ");
    for (at, item) in items[..shown].iter().enumerate() {
        match at {
            0 => page.line(indent, &[(Tone::Faint, &label), (Tone::Plain, item)]),
            _ => page.line(indent + label.len(), &[(Tone::Plain, item)]),
        }
    }
    if shown < items.len() {
        let rest = format!("and {} more; `--verbose` lists all", items.len() - shown);
        page.line(indent + label.len(), &[(Tone::Faint, &rest)]);
    }
}
