//! One group of findings for each thing to do, the worst first.

use std::borrow::Cow;
use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::Finding;
use super::checks::harm_of;
use crate::base::words::{count, list};
use crate::base::{Rule, Scope, Severity, parallel};
use crate::estate::{Estate, Handle};
use crate::ownership::Picture;

/// The findings that one action ends.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Group<'a> {
    /// What `group` is in each of its findings.
    #[serde(rename = "group")]
    pub number: usize,
    /// The rule and the severity of its worst finding.
    pub rule: Rule,
    pub severity: Severity,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The worst first. A single one says no more than the title.
    #[serde(skip)]
    pub consequences: Vec<Alike<'a>>,
}

/// Findings that say the same of different subjects.
#[derive(Debug)]
pub struct Alike<'a> {
    pub findings: Vec<&'a Finding>,
    /// Where each is in the list that was grouped.
    pub places: Vec<usize>,
}

impl<'a> Group<'a> {
    fn new(number: usize, consequences: Vec<Alike<'a>>) -> Self {
        let first = consequences[0].findings[0];
        let (title, help) = match &first.cause {
            Some(cause) if consequences.len() > 1 => {
                let all: Vec<&Finding> = consequences.iter().flat_map(|own| &own.findings).copied().collect();
                (cause.title(&all), cause.help(&all))
            }
            _ => (say_once(&consequences[0].findings), None),
        };
        Self {
            number,
            rule: first.rule,
            severity: first.severity,
            title,
            help: help.or(first.help.clone()),
            consequences,
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = &'a Finding> {
        self.consequences.iter().flat_map(|own| &own.findings).copied()
    }
}

impl Alike<'_> {
    /// What they say under the title of their cause.
    pub fn brief(&self) -> String {
        let first = self.findings[0];
        match &first.brief {
            Some(brief) if self.findings.iter().all(|own| own.brief == first.brief) => brief.clone(),
            Some(brief) if first.is_example => as_example(brief, first),
            _ => say_once(&self.findings),
        }
    }
}

pub fn groups(findings: &[Finding]) -> Vec<Group<'_>> {
    let mut alike: Vec<Alike> = Vec::new();
    let mut known = FxHashMap::default();
    for (place, finding) in findings.iter().enumerate() {
        let words = match &finding.headline {
            Some(headline) => (headline, None),
            None => (&finding.message, finding.help.as_ref()),
        };
        let at = *known.entry((finding.rule, finding.severity, &finding.cause, words)).or_insert(alike.len());
        if at == alike.len() {
            alike.push(Alike { findings: Vec::new(), places: Vec::new() });
        }
        alike[at].findings.push(finding);
        alike[at].places.push(place);
    }
    alike.sort_by_key(|own| (Reverse(own.findings[0].severity), harm_of(own.findings[0].rule)));

    let mut together: Vec<Vec<Alike>> = Vec::new();
    let mut known = FxHashMap::default();
    for own in alike {
        let cause = own.findings[0].cause.as_ref();
        let at = cause.map_or(together.len(), |cause| *known.entry(cause).or_insert(together.len()));
        if at == together.len() {
            together.push(Vec::new());
        }
        together[at].push(own);
    }
    together.into_iter().zip(1..).map(|(consequences, number)| Group::new(number, consequences)).collect()
}

/// Gives each finding its group, and the names of the resources that it speaks of. This comes last, once none is dropped any more.
pub fn label(picture: &Picture, findings: &mut [Finding]) {
    shorten_echoes(findings);
    findings.par_iter_mut().with_min_len(parallel::BATCH).for_each(|finding| {
        let name = subject(&picture.estate, finding).and_then(|handle| picture.shown_name(handle));
        finding.name = name.filter(|name| finding.resource.as_deref() != Some(name)).map(str::to_owned);
        // An address needs no root in a finding about that very root.
        let root = finding.root.as_ref().filter(|_| picture.estate.roots.len() > 1);
        let qualifiers = root.map(|root| [format!(" {root}:module."), format!(" {root}:aws_")]);
        let texts = [&mut finding.headline, &mut finding.brief, &mut finding.help].into_iter().flatten();
        for text in texts.chain([&mut finding.message]) {
            for (qualified, bare) in qualifiers.iter().flatten().zip([" module.", " aws_"]) {
                if text.contains(qualified) {
                    *text = text.replace(qualified, bare);
                }
            }
            if let Cow::Owned(named) = picture.with_names(text) {
                *text = named;
            }
        }
    });
    let mut numbers = vec![0; findings.len()];
    for group in groups(findings) {
        group.consequences.iter().flat_map(|own| &own.places).for_each(|&place| numbers[place] = group.number);
    }
    findings.iter_mut().zip(numbers).for_each(|(finding, number)| finding.group = number);
}

/// A plan that removes a needed tag only confirms the fight over it, which has told the harm.
fn shorten_echoes(findings: &mut [Finding]) {
    const ECHO: &str = "The saved plan does just that.";
    let place = |own: &Finding| (own.cause.clone(), own.resource.clone(), own.tag.clone(), own.cluster.clone());
    let fights = findings.iter().filter(|own| own.rule == Rule::TagFight && own.severity == Severity::Error);
    let told: FxHashSet<_> = fights.filter(|own| own.cause.is_some()).map(place).collect();
    for finding in findings.iter_mut().filter(|own| own.rule == Rule::BreaksCluster && told.contains(&place(own))) {
        (finding.headline, finding.brief) = (Some(ECHO.to_owned()), Some(ECHO.to_owned()));
    }
}

/// The resource that a finding is about.
pub fn subject(estate: &Estate, finding: &Finding) -> Option<Handle> {
    let [account, region] = [&finding.account, &finding.region].map(|part| part.as_deref().unwrap_or_default());
    let scope = Scope::new(account, region);
    estate.find(finding.resource.as_ref()?).find(|&found| {
        estate[found].scope.may_be(&scope) && finding.kind.is_none_or(|kind| estate[found].kind() == kind)
    })
}

/// `2 errors and 1 note`, counting groups.
pub fn tally(groups: &[Group]) -> String {
    list([Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|severity| {
        let number = groups.iter().filter(|group| group.severity == severity).count();
        (number > 0).then(|| count(number, severity.name()))
    }))
}

/// What findings that are alike say.
pub fn say_once(findings: &[&Finding]) -> String {
    let first = findings[0];
    match &first.headline {
        _ if findings.iter().all(|finding| finding.message == first.message) => first.message.clone(),
        Some(headline) if !first.is_example => headline.clone(),
        _ => as_example(&first.message, first),
    }
}

fn as_example(text: &str, finding: &Finding) -> String {
    let text = text.trim_end_matches('.');
    match finding.resource.as_ref().or(finding.address.as_ref()) {
        Some(subject) if !text.contains(subject) => {
            format!("{text} (on {}, for one).", finding.name.as_ref().unwrap_or(subject))
        }
        _ => format!("{text}, for example."),
    }
}
