//! Models of everything that reads tags, and the simulation that runs them before and after a change.
//!
//! Each model maps an edit to the few questions that it can bear on, and asks those of the estate
//! with and without the edits. So a simulation costs what its edits touch, not what the estate holds.

mod blind_spots;
pub mod consequence;
pub(crate) mod doubts;
mod edit;
mod effect;
pub(crate) mod installers;
pub(crate) mod lookups;
mod models;
pub(crate) mod node_security_group;
pub mod placement;
pub(crate) mod pod_subnets;
mod profile;
mod provider_start;
mod reach;
mod readers;
pub(crate) mod rivals;
mod route_controller;
pub(crate) mod selectors;
mod stand_ins;
mod tag_change;
mod trial;
mod unseen;
mod workloads;

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::consequence::Consequence;
pub use self::edit::Edit;
pub(crate) use self::edit::View;
pub use self::effect::{Effect, Judgement, Outcome, Unseen};
pub use self::installers::{Doomed, is_named_alike};
use self::node_security_group as node_groups;
pub use self::profile::{Presence, Profile};
pub use self::readers::TagReader;
pub use self::stand_ins::StandIn;
pub use self::tag_change::TagChange;
use crate::base::parallel;
use crate::estate::Handle;
use crate::kinds::Kind;
use crate::ownership::{ClusterId, Picture, Status};

/// Answers what-if questions about one picture. It keeps what it works out, so keep one.
pub struct Simulator<'p> {
    pub picture: &'p Picture,
    profiles: Vec<OnceLock<Profile<'p>>>,
    objects: OnceLock<profile::ObjectsByCluster<'p>>,
    subnets: OnceLock<FxHashMap<&'p str, Vec<Handle>>>,
    firewall_subnets: OnceLock<FxHashSet<Handle>>,
    baselines: Vec<OnceLock<placement::Baselines>>,
    selectors: OnceLock<selectors::Selectors<'p>>,
    selected: OnceLock<Vec<Vec<Handle>>>,
    strangers: OnceLock<blind_spots::Strangers<'p>>,
    lookups: OnceLock<lookups::Lookups<'p>>,
    markers: OnceLock<installers::Markers<'p>>,
}

impl<'p> Simulator<'p> {
    pub fn new(picture: &'p Picture) -> Self {
        Self {
            picture,
            profiles: picture.clusters().map(|_| OnceLock::new()).collect(),
            objects: OnceLock::new(),
            subnets: OnceLock::new(),
            firewall_subnets: OnceLock::new(),
            baselines: picture.clusters().map(|_| OnceLock::new()).collect(),
            selectors: OnceLock::new(),
            selected: OnceLock::new(),
            strangers: OnceLock::new(),
            lookups: OnceLock::new(),
            markers: OnceLock::new(),
        }
    }

    /// What every reader does differently once all of the edits are made.
    pub fn run(&self, edits: &[Edit]) -> Outcome {
        let trial = trial::Trial::new(self, edits);
        let mut effects = Vec::new();
        placement::effects(&trial, &mut effects);
        lookups::effects(&trial, &mut effects);
        provider_start::effects(&trial, &mut effects);
        node_groups::effects(&trial, &mut effects);
        route_controller::effects(&trial, &mut effects);
        selectors::effects(&trial, &mut effects);
        pod_subnets::effects(&trial, &mut effects);
        readers::effects(&trial, &mut effects);
        workloads::effects(&trial, &mut effects);
        installers::effects(&trial, &mut effects);
        Outcome::new(edits.len(), effects, unseen::find(&trial))
    }

    /// For each edit, what it does alone and what it has a part in when all are made.
    /// Two tags can each be spare and still be needed as a pair.
    pub fn judge(&self, edits: &[Edit]) -> Vec<Judgement> {
        let each_alone = || edits.par_iter().map(|edit| self.run(std::slice::from_ref(edit)).effects).collect();
        let (together, each_alone): (_, Vec<_>) = rayon::join(|| self.run(edits), each_alone);
        let judge = |at: usize| {
            let (edit, alone) = (&edits[at], &each_alone[at]);
            let is_alone = !alone.is_empty();
            // Only the news is kept of a joint effect: it may name every edit.
            let is_news = |joint: &&Effect| {
                !alone.iter().any(|own| {
                    (&own.reader, own.cluster) == (&joint.reader, joint.cluster) && own.is_loss >= joint.is_loss
                })
            };
            let mut effects: Vec<&Effect> = alone.iter().chain(together.of_edit(at).filter(is_news)).collect();
            effects.sort_by_cached_key(|own| (!own.is_loss, own.when, !own.subjects.contains(&edit.resource())));
            let effects = effects.into_iter().map(Effect::without_lists).collect();
            Judgement { effects, is_alone, unseen: together.unseen_of(at).cloned() }
        };
        parallel::gather(edits.len(), &|at, judgements| judgements.push(judge(at)))
    }

    /// The controllers and versions that count for a cluster.
    pub fn profile(&self, cluster: ClusterId) -> &Profile<'p> {
        self.profiles[cluster.index()].get_or_init(|| {
            let objects = self.objects.get_or_init(|| profile::objects_by_cluster(self.picture));
            Profile::new(self.picture, cluster, objects.get(&cluster).cloned().unwrap_or_default())
        })
    }

    /// The clusters that run, or are declared, with their nodes and load balancers in this VPC.
    pub(crate) fn tenants(&self, vpc: &str) -> impl Iterator<Item = ClusterId> {
        let all = self.picture.clusters_in(vpc).iter().copied();
        all.filter(move |&cluster| self.is_live(cluster) && self.profile(cluster).vpcs.contains(&vpc))
    }

    pub(crate) fn is_live(&self, cluster: ClusterId) -> bool {
        matches!(self.picture[cluster].status, Status::Running | Status::Declared)
    }

    pub(crate) fn live_clusters(&self) -> impl Iterator<Item = ClusterId> {
        self.picture.clusters().map(|(cluster, _)| cluster).filter(|&cluster| self.is_live(cluster))
    }

    pub(crate) fn unedited(&self) -> View<'p> {
        View::new(&self.picture.estate, [])
    }

    pub(crate) fn subnets_of(&self, vpc: &str) -> &[Handle] {
        let by_vpc = self.subnets.get_or_init(|| {
            let mut by_vpc: FxHashMap<&str, Vec<Handle>> = FxHashMap::default();
            for (handle, subnet) in self.picture.estate.of_kind(Kind::Subnet) {
                subnet.vpc.iter().for_each(|vpc| by_vpc.entry(vpc).or_default().push(handle));
            }
            by_vpc
        });
        by_vpc.get(vpc).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn ids(&self, resources: impl IntoIterator<Item = Handle>) -> String {
        crate::base::words::list(resources.into_iter().map(|resource| &self.picture.estate[resource].id))
    }
}
