//! Whether a cluster runs. It is absent or abandoned only on a view with no gap.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::sightings::{Sighting, Sign};
use crate::base::Scope;
use crate::base::words::count;
use crate::estate::{Estate, Handle};
use crate::kinds::{Kind, Resource};
use crate::programs::Installer;
use crate::programs::marks;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Running,
    /// Nodes or load balancers of EKS or Karpenter remain, and no control plane does.
    Abandoned,
    Declared,
    /// It shows no sign of life, but the view is partial.
    Unknown,
    Absent,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Abandoned => "abandoned",
            Self::Declared => "declared",
            Self::Unknown => "unknown",
            Self::Absent => "absent",
        }
    }

    /// Whether its controllers are known to be gone, so that what it owns are orphans.
    pub fn is_gone(self) -> bool {
        matches!(self, Self::Abandoned | Self::Absent)
    }
}

/// The status, with its evidence.
pub(super) fn status(
    estate: &Estate,
    scopes: &[Scope],
    sightings: &[&Sighting],
    alive: &BTreeSet<Handle>,
    installer: Option<Installer>,
) -> (Status, Vec<String>) {
    let mut evidence = Vec::new();
    let mut by_kind: BTreeMap<(bool, Kind), Vec<&Resource>> = BTreeMap::new();
    for own in alive.iter().map(|&handle| &estate[handle]) {
        by_kind.entry((own.kind() != Kind::EksCluster, own.kind())).or_default().push(own);
    }
    let is_in_eks = by_kind.contains_key(&(false, Kind::EksCluster));
    for ((_, kind), all) in by_kind {
        // Without EKS's word, the reader may want to look at what is taken for alive.
        evidence.push(match (kind, count(all.len(), kind.noun())) {
            (Kind::EksCluster, _) => "EKS lists it".to_owned(),
            (_, counted) if is_in_eks => counted,
            (_, counted) if all.len() == 1 => format!("{counted} ({})", short_id(all[0])),
            (_, counted) => format!("{counted} (such as {})", short_id(all[0])),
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
    let has_answered = sightings.iter().any(|sighting| matches!(sighting.sign, Sign::Answered(_)));
    if is_running && !has_answered && estate.coverage.complete && lacks_control_plane(estate, alive, installer) {
        evidence.insert(0, "no control plane is left".to_owned());
        return (Status::Abandoned, evidence);
    }
    evidence.extend(declarations);
    if !evidence.is_empty() {
        return (if is_running { Status::Running } else { Status::Declared }, evidence);
    }
    let coverage = &estate.coverage;
    let (status, reason) =
        if !coverage.has_aws() || !scopes.iter().all(|scope| coverage.has_listed(scope, Kind::Instance)) {
            (Status::Unknown, "only tags name it, and the instances where it would run were not listed")
        } else if !coverage.complete {
            (Status::Unknown, "only tags name it, but there is a gap in coverage")
        } else {
            (Status::Absent, "it is not in EKS or in any code, and has no node and no load balancer in use")
        };
    (status, vec![reason.to_owned()])
}

fn short_id(resource: &Resource) -> &str {
    resource.name().filter(|_| resource.id.starts_with("arn:")).unwrap_or(&resource.id)
}

/// Whether all that is alive is known to rely on a control plane elsewhere. Any other machine may be one.
fn lacks_control_plane(estate: &Estate, alive: &BTreeSet<Handle>, installer: Option<Installer>) -> bool {
    let has_marks = |own: &Handle| marks::is_worker(&estate[*own].tags);
    let is_worker = |own: &Handle| match estate[*own].kind() {
        Kind::Instance => has_marks(own) || estate.parent(*own).iter().any(has_marks),
        Kind::AutoScalingGroup => has_marks(own) || estate.parts(*own).iter().any(has_marks),
        _ => false,
    };
    let is_balancer = |own: &Handle| matches!(estate[*own].kind(), Kind::LoadBalancer | Kind::ClassicLoadBalancer);
    let is_of_eks = installer.is_some_and(|own| own.spec().runs_on_eks);
    alive.iter().all(|own| is_worker(own) || is_balancer(own))
        && (is_of_eks || alive.iter().any(|own| is_worker(own) || has_marks(own)))
}
