//! Whether a cluster runs. It is absent only on a view with no gap.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::sightings::{Sighting, Sign};
use crate::estate::{Estate, Handle, Kind, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Running,
    Declared,
    /// It shows no sign of life, but the view is partial.
    Unknown,
    Absent,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Declared => "declared",
            Self::Unknown => "unknown",
            Self::Absent => "absent",
        }
    }
}

/// The status, with its evidence.
pub(super) fn status(
    estate: &Estate,
    scopes: &[Scope],
    sightings: &[&Sighting],
    alive: &BTreeSet<Handle>,
) -> (Status, Vec<String>) {
    let mut evidence = Vec::new();
    for same_kind in alive.iter().collect::<Vec<_>>().chunk_by(|a, b| estate[**a].kind() == estate[**b].kind()).rev() {
        let first = &estate[*same_kind[0]];
        evidence.push(match (first.kind(), same_kind.len()) {
            (Kind::EksCluster, _) => "EKS lists it".to_owned(),
            (Kind::NodeGroup, _) => "EKS lists its node groups".to_owned(),
            (kind, 1) => format!("the {} {} carries its marks", kind.noun(), first.id),
            (kind, number) => format!("{number} {}s carry its marks, such as {}", kind.noun(), first.id),
        });
    }
    let mut declarations = BTreeSet::new();
    for sighting in sightings {
        match sighting.sign {
            Sign::Answered(context) => evidence.push(format!("its API server answered ({context})")),
            Sign::DeclaredBy(source) => drop(declarations.insert(format!("{source} declares it"))),
            Sign::Alive | Sign::Trace => {}
        }
    }
    let is_running = !evidence.is_empty();
    evidence.extend(declarations);
    if !evidence.is_empty() {
        return (if is_running { Status::Running } else { Status::Declared }, evidence);
    }
    let coverage = &estate.coverage;
    let (status, reason) = if !coverage.has_aws()
        || !scopes.iter().all(|scope| coverage.has_listed(scope, Kind::Instance))
    {
        (Status::Unknown, "only tags name it, and the instances where it would run were not listed")
    } else if !coverage.complete {
        (Status::Unknown, "only tags name it, but there is a gap in coverage")
    } else {
        (
            Status::Absent,
            "EKS does not list it; no instance, Auto Scaling group or load balancer with targets carries its marks; nothing declares it",
        )
    };
    (status, vec![reason.to_owned()])
}
