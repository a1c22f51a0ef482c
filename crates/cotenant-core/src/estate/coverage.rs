//! What was seen and what was not. A listing that failed is never an empty listing.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::Scope;
use crate::facts::code::{UnseenCause, by_calls};
use crate::facts::history::Window;
use crate::facts::state::Root;
use crate::facts::{Gap, GapCause, Inventory, InventorySource};
use crate::kinds::{Kind, Omission, Origin, Place, Resource};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Coverage {
    /// Whether AWS was read with no gap, so that what is not listed does not exist.
    pub complete: bool,
    pub scopes: Vec<CoveredScope>,
    pub gaps: Vec<Gap>,
    /// The Terraform states that were read.
    pub states: Vec<String>,
    /// Terraform roots whose state was not read, with the reason.
    pub unread_states: BTreeMap<String, String>,
    /// The sources of the modules that are not downloaded and may make a network or a cluster, the most often called first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread_modules: Vec<String>,
    /// What was read of CloudTrail.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Window>,
    /// How many of the gaps, at their end, are CloudTrail's.
    #[serde(skip)]
    history_gap_count: usize,
    /// Failed calls for what shows no cluster, such as IAM roles, log groups and deletion protection.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub auxiliary_gaps: Vec<Gap>,
}

/// The part of a region that a question is about.
#[derive(Clone, Copy, Debug)]
pub enum Reach<'a> {
    Region,
    Vpc(&'a str),
    /// Whichever VPCs the scan was narrowed to, for an asker that touches nothing outside them.
    Scanned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    /// There may be any number of them.
    Unseen,
    /// All are known, but not their tags.
    Resources,
    Whole,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CoveredScope {
    #[serde(flatten)]
    pub scope: Scope,
    pub source: InventorySource,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taken_at: Option<Timestamp>,
    /// The VPCs that the scan was narrowed to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only_vpcs: Vec<String>,
    /// The types that were listed to the last page.
    pub listed: BTreeSet<Kind>,
    /// The tagging API was read.
    #[serde(skip)]
    pub has_net: bool,
}

impl Coverage {
    pub(super) fn new(inventories: Vec<Inventory>, mut gaps: Vec<Gap>, resources: &[Resource], roots: &[Root]) -> Self {
        let mut scopes = Vec::new();
        let (mut failures, mut auxiliary_gaps) = (Vec::new(), Vec::new());
        for Inventory { scope, source, taken_at, only_vpcs, listed, gaps, auxiliary_gaps: own, tagged, .. } in
            inventories
        {
            auxiliary_gaps.extend(own);
            failures.extend(gaps.into_iter().map(|gap| (gap, taken_at)));
            scopes.push(CoveredScope { scope, source, taken_at, only_vpcs, listed, has_net: tagged.is_some() });
        }
        let was_read_later = |gap: &Gap, failed_at: Option<Timestamp>| {
            let mut later = scopes.iter().filter(|own| own.scope == gap.scope && own.taken_at > failed_at);
            gap.kind.is_some_and(|kind| later.any(|own| own.listed.contains(&kind) && own.only_vpcs.is_empty()))
        };
        gaps.extend(failures.into_iter().filter(|(gap, at)| !was_read_later(gap, *at)).map(|(gap, _)| gap));
        scopes.sort_by(|a, b| a.scope.cmp(&b.scope));

        for root in roots.iter().filter(|root| root.has_failed_read) {
            let (subject, detail) =
                (format!("the state of {}", root.name), root.unread_state.clone().unwrap_or_default());
            gaps.push(Gap { scope: Scope::default(), kind: None, subject, cause: GapCause::Failed, detail });
        }
        let states = roots.iter().filter_map(|root| Some(root.state.as_ref()?.source.clone())).collect();
        let unread_states =
            roots.iter().filter_map(|root| Some((root.name.clone(), root.unread_state.clone()?))).collect();
        let unseen = roots.iter().flat_map(|root| &root.code).flat_map(|code| &code.unseen).map(|own| &own.cause);
        let unread_modules = by_calls(unseen.filter(|cause| cause.may_matter()).filter_map(UnseenCause::module));
        let (history, history_gap_count) = Default::default();
        let mut coverage = Self {
            complete: false,
            scopes,
            gaps,
            states,
            unread_states,
            unread_modules,
            history,
            history_gap_count,
            auxiliary_gaps,
        };
        let left_out =
            [coverage.missing_listings(), coverage.unread_tags(resources), coverage.unread_accounts(resources)];
        coverage.gaps.extend(left_out.into_iter().flatten());
        coverage.gaps.sort();
        coverage.gaps.dedup();
        coverage.complete = coverage.has_aws() && coverage.gaps.is_empty();
        coverage
    }

    /// A gap in the history fails a run and stops a teardown like any other, but leaves the listings complete.
    pub(super) fn with_history(mut self, windows: Vec<Window>, mut gaps: Vec<Gap>) -> Self {
        (self.history, self.history_gap_count) = (windows, gaps.len());
        self.gaps.append(&mut gaps);
        self
    }

    /// The gaps that may hide a resource, a state or a cluster.
    pub fn gaps_in_estate(&self) -> &[Gap] {
        &self.gaps[..self.gaps.len() - self.history_gap_count]
    }

    /// Whether any listing of AWS is among the inputs.
    pub fn has_aws(&self) -> bool {
        !self.scopes.is_empty()
    }

    /// How much is known of a type within `reach` of where `scope` is. Every other question is this one.
    pub fn sight(&self, scope: &Scope, reach: Reach, kind: Kind) -> Sight {
        let reaches = |own: &CoveredScope| match reach {
            _ if own.only_vpcs.is_empty() || kind.spec().place != Place::Vpc => true,
            Reach::Region => false,
            Reach::Vpc(vpc) => own.only_vpcs.iter().any(|own| own == vpc),
            Reach::Scanned => true,
        };
        if !self.scopes.iter().any(|own| own.scope.may_be(scope) && own.listed.contains(&kind) && reaches(own)) {
            return Sight::Unseen;
        }
        let gaps = self.gaps.iter().filter(|gap| gap.kind == Some(kind) && gap.scope.may_be(scope));
        let sights = gaps.map(|gap| if gap.cause == GapCause::NotGiven { Sight::Resources } else { Sight::Unseen });
        sights.min().unwrap_or(Sight::Whole)
    }

    /// Whether this type was listed in full, tags included, where a resource in `scope` lives.
    pub fn has_listed(&self, scope: &Scope, kind: Kind) -> bool {
        self.has_listed_in(scope, kind, None)
    }

    /// The same for one VPC, for which a scan that was narrowed to it will do.
    pub fn has_listed_in(&self, scope: &Scope, kind: Kind, vpc: Option<&str>) -> bool {
        self.sight(scope, vpc.map_or(Reach::Region, Reach::Vpc), kind) == Sight::Whole
    }

    /// Whether every resource of a type is known in what was scanned, even if its tags are not.
    pub(crate) fn knows_all(&self, scope: &Scope, kind: Kind) -> bool {
        self.sight(scope, Reach::Scanned, kind) >= Sight::Resources
    }

    /// Whether resources of this type may be at work unseen, and the inputs have no excuse for that.
    pub(crate) fn misses(&self, scope: &Scope, kind: Kind) -> bool {
        let is_expected = match kind.spec().omission {
            Omission::HidesClusters | Omission::HidesUsers => true,
            Omission::Redundant | Omission::OftenElsewhere => false,
            Omission::Predated => self
                .gaps
                .iter()
                .chain(&self.auxiliary_gaps)
                .any(|gap| gap.kind == Some(kind) && gap.scope.may_be(scope)),
        };
        is_expected && !self.knows_all(scope, kind)
    }

    /// The types that could be using the resource unseen.
    pub(crate) fn unseen_users(&self, resource: &Resource) -> impl Iterator<Item = Kind> {
        resource.kind().possible_users().iter().copied().filter(|&user| self.misses(&resource.scope, user))
    }

    /// The calls that failed, now or when a snapshot was taken. With one, no run exits 0.
    pub fn failures(&self) -> impl Iterator<Item = &Gap> {
        self.gaps.iter().filter(|gap| gap.cause != GapCause::NotGiven)
    }

    /// The listings that failed without bearing on whether a cluster runs. Leftovers may hide behind them.
    pub fn unlisted(&self) -> impl Iterator<Item = &Gap> {
        self.auxiliary_gaps.iter().filter(|gap| match gap.kind {
            Some(kind) => gap.cause != GapCause::NotGiven && !self.knows_all(&gap.scope, kind),
            None => true,
        })
    }

    fn missing_listings(&self) -> Vec<Gap> {
        let mut missing = Vec::new();
        for covered in &self.scopes {
            let same_place = || self.scopes.iter().filter(|own| own.scope.may_be(&covered.scope));
            if same_place().all(|own| !own.only_vpcs.is_empty()) {
                missing.push(not_given(
                    &covered.scope,
                    None,
                    "other VPCs".into(),
                    "the scan was narrowed with `--vpc`",
                ));
            }
            for &kind in Kind::ALL.iter().filter(|kind| kind.spec().omission == Omission::HidesClusters) {
                let has_failed =
                    self.gaps.iter().any(|gap| gap.scope == covered.scope && gap.kind.is_none_or(|own| own == kind));
                if !has_failed && !same_place().any(|own| own.listed.contains(&kind)) {
                    missing.push(not_given(&covered.scope, Some(kind), plural(kind), "no listing is among the inputs"));
                }
            }
        }
        missing
    }

    fn unread_tags(&self, resources: &[Resource]) -> Vec<Gap> {
        let unread: BTreeSet<(&Scope, Kind)> = (resources.iter())
            .filter(|resource| {
                resource.tags_unread && resource.origin == Origin::Aws && resource.kind().bears_on_absence()
            })
            .map(|resource| (&resource.scope, resource.kind()))
            .collect();
        (unread.into_iter())
            .filter(|&(scope, kind)| !self.gaps.iter().any(|gap| gap.kind == Some(kind) && gap.scope.may_be(scope)))
            .map(|(scope, kind)| {
                not_given(scope, Some(kind), format!("tags of {}", plural(kind)), "they come from a separate call")
            })
            .collect()
    }

    /// A participant sees the owner's subnets, and the owner sees participants' interfaces.
    fn unread_accounts(&self, resources: &[Resource]) -> Vec<Gap> {
        let read: BTreeSet<&Scope> = self.scopes.iter().map(|own| &own.scope).collect();
        let sharers: BTreeSet<(&str, &str, &str)> = (resources.iter())
            .filter(|resource| {
                resource.origin == Origin::Aws && matches!(resource.kind(), Kind::Subnet | Kind::NetworkInterface)
            })
            .filter_map(|resource| {
                let (owner, viewer) = (resource.owner_account.as_deref()?, resource.scope.account.as_deref()?);
                let place = (resource.scope.region.as_deref().unwrap_or_default(), resource.vpc.as_deref()?);
                (owner != viewer).then_some((owner, place.0, place.1))
            })
            .collect();
        (sharers.into_iter())
            .map(|(account, region, vpc)| (Scope::new(account, region), account, vpc))
            .filter(|(scope, ..)| !read.iter().any(|own| own.may_be(scope)))
            .map(|(scope, account, vpc)| {
                not_given(&scope, None, format!("account {account}"), &format!("it shares subnets of {vpc}"))
            })
            .collect()
    }
}

fn plural(kind: Kind) -> String {
    format!("{}s", kind.noun())
}

fn not_given(scope: &Scope, kind: Option<Kind>, subject: String, detail: &str) -> Gap {
    Gap { scope: scope.clone(), kind, subject, cause: GapCause::NotGiven, detail: detail.to_owned() }
}
