//! Every place where an input names a cluster, and what that says of it.

use super::launchers::cluster_of_configuration;
use crate::base::Scope;
use crate::base::tags::LEGACY_KEY;
use crate::estate::{Backend, Estate, Handle, Pulse};
use crate::kinds::{Detail, Kind, Origin};
use crate::programs::Installer;
use crate::programs::marks::{CNI_INSTANCE_KEY, Mark, installer_hint, marks};
use crate::programs::names::cluster_in_name;

/// One place where a cluster's name turns up.
pub(super) struct Sighting<'a> {
    pub(super) scope: Scope,
    pub(super) resource: Option<(Handle, Tie)>,
    pub(super) sign: Sign<'a>,
    pub(super) installer: Option<Installer>,
}

#[derive(Clone, Copy)]
pub(super) enum Sign<'a> {
    /// The resource shows that the cluster runs.
    Alive,
    /// The API server of this context answered.
    Answered(&'a str),
    DeclaredBy(&'a str),
    Trace,
}

/// How a cluster is tied to a resource directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tie {
    /// A tag claims it for the cluster.
    Claims,
    /// It is the cluster's control plane, or lives under that.
    IsCluster,
    /// The VPC CNI made it for one of the cluster's nodes.
    MadeForNode,
    /// Only the cluster's Auto Scaling groups launch from it.
    Launches,
    /// One of the cluster's PersistentVolumes was provisioned as it.
    Provisioned,
    /// The cluster's manifest or objects say that it was there before.
    Borrows,
    Uses,
}

impl Tie {
    /// Whether it says that the cluster created the resource.
    pub(super) fn is_claim(self) -> bool {
        !matches!(self, Self::Borrows | Self::Uses)
    }
}

pub(super) fn sight_on_resources<'a>(estate: &'a Estate, sight: &mut impl FnMut(&'a str, Sighting<'a>)) {
    let found = estate.gather(|handle, _, found| sight_on(estate, handle, &mut |name, own| found.push((name, own))));
    found.into_iter().for_each(|(name, sighting)| sight(name, sighting));
}

fn sight_on<'a>(estate: &'a Estate, handle: Handle, sight: &mut impl FnMut(&'a str, Sighting<'a>)) {
    let resource = &estate[handle];
    let at = |scope: &Scope, tie, sign, installer| Sighting {
        scope: scope.clone(),
        resource: Some((handle, tie)),
        sign,
        installer,
    };
    let sign = if shows_life(estate, handle) { Sign::Alive } else { Sign::Trace };
    let mut is_claimed = false;
    for (scope, tags) in resource.views() {
        for mark in marks(resource.kind(), tags) {
            is_claimed |= mark.claims;
            let is_kops_pair = resource.kind().is_network() && tags.get(LEGACY_KEY) == Some(mark.cluster);
            let hint = || installer_hint(tags).or(is_kops_pair.then_some(Installer::Kops));
            let installer = mark.claims.then(|| mark.installer.or_else(hint)).flatten();
            sight(mark.cluster, at(scope, if mark.claims { Tie::Claims } else { Tie::Uses }, sign, installer));
        }
    }
    let eks_name = match &resource.detail {
        Detail::NodeGroup(group) => Some(group.cluster.as_str()).filter(|name| !name.is_empty()),
        _ => resource.cluster_name(),
    };
    if let Some(name) = eks_name {
        let address = estate.managers(handle).next().map(|found| &found.entry.address);
        let declared =
            address.or(resource.is_foreseen().then_some(&resource.id)).map_or(Sign::Trace, |own| Sign::DeclaredBy(own));
        let sign = if resource.origin == Origin::Aws { Sign::Alive } else { declared };
        sight(name, at(&resource.scope, Tie::IsCluster, sign, Some(Installer::Eks)));
    }
    if let Some(name) = resource.detail.cluster().filter(|name| !name.is_empty()) {
        sight(name, at(&resource.scope, Tie::IsCluster, Sign::Trace, None));
    }
    if let Some(name) = cluster_in_name(resource).filter(|_| resource.origin == Origin::Aws) {
        sight(name, at(&resource.scope, Tie::Uses, Sign::Trace, None));
    }
    if let Some(name) = cluster_of_configuration(estate, handle).filter(|_| !is_claimed) {
        sight(name, at(&resource.scope, Tie::Launches, Sign::Trace, None));
    }
    if let Some(name) = cluster_of_cni_interface(estate, handle).filter(|_| !is_claimed) {
        sight(name, at(&resource.scope, Tie::MadeForNode, Sign::Trace, None));
    }
}

/// Whether the resource shows that the clusters whose marks it carries still run.
pub(crate) fn shows_life(estate: &Estate, handle: Handle) -> bool {
    let has_living_target = |of: Handle| estate.backends(of).iter().any(|own| is_living(estate, handle, own));
    estate[handle].origin == Origin::Aws
        && match &estate[handle].detail {
            Detail::Instance(_) | Detail::AutoScalingGroup(_) => true,
            Detail::ClassicLoadBalancer(_) => has_living_target(handle),
            Detail::LoadBalancer(_) => estate.target_groups(handle).any(has_living_target),
            _ => false,
        }
}

/// Another cluster's node or pod says nothing of this one, and nor does whatever took over a pod's address.
fn is_living(estate: &Estate, balancer: Handle, backend: &Backend) -> bool {
    let names_on = |at: Handle| marks(estate[at].kind(), &estate[at].tags).map(|mark| mark.cluster);
    let Some(holder) = backend.holder else { return backend.pulse != Pulse::Stale };
    let mut names: Vec<&str> = estate.with_parents(holder).flat_map(names_on).collect();
    if names.is_empty() {
        let groups = estate.needs(holder).iter().filter(|&&need| estate[need].kind() == Kind::SecurityGroup);
        names.extend(groups.flat_map(|&group| names_on(group)));
    }
    match backend.pulse {
        Pulse::Stale => false,
        _ if !names.is_empty() => names_on(balancer).any(|name| names.contains(&name)),
        Pulse::Healthy => true,
        Pulse::Possible => estate.with_parents(holder).any(|own| estate[own].kind() == Kind::Instance),
    }
}

/// The VPC CNI names the cluster only when it is told the name. Its node or its groups then tell.
fn cluster_of_cni_interface(estate: &Estate, handle: Handle) -> Option<&str> {
    let interface = &estate[handle];
    let node = interface.tags.get(CNI_INSTANCE_KEY).filter(|_| interface.kind() == Kind::NetworkInterface)?;
    let groups = estate.needs(handle).iter().copied().filter(|&need| estate[need].kind() == Kind::SecurityGroup);
    let tellers: Vec<Handle> =
        estate.resolve(&interface.scope, Kind::Instance, node).map_or_else(|| groups.collect(), |node| vec![node]);
    let found: Vec<Mark> =
        tellers.iter().flat_map(|&teller| marks(estate[teller].kind(), &estate[teller].tags)).collect();
    let name = found.iter().find(|mark| mark.claims)?.cluster;
    found.iter().all(|mark| mark.cluster == name).then_some(name)
}

pub(super) fn sight_in_declarations<'a>(estate: &'a Estate, sight: &mut impl FnMut(&'a str, Sighting<'a>)) {
    let anywhere = Scope::default();
    let bare = |scope: &Scope, sign, installer| Sighting { scope: scope.clone(), resource: None, sign, installer };
    // A manifest's account is not that of the shared subnets that it names, so only their region counts.
    let on = |resource: Handle, tie, sign, installer| {
        let scope = Scope { account: None, ..estate[resource].scope.clone() };
        Sighting { scope, resource: Some((resource, tie)), sign, installer }
    };
    for manifest in &estate.manifests {
        let scope = Scope::new("", manifest.region.as_deref().unwrap_or_default());
        let (sign, installer) = (Sign::DeclaredBy(&manifest.source), Some(manifest.installer));
        sight(&manifest.cluster, bare(&scope, sign, installer));
        for borrowed in &manifest.borrowed {
            let named = estate
                .find(&borrowed.id)
                .filter(|&found| estate[found].kind() == borrowed.kind && estate[found].scope.may_be(&scope));
            named.for_each(|found| sight(&manifest.cluster, on(found, Tie::Borrows, Sign::Trace, None)));
        }
    }
    for objects in &estate.objects {
        let Some(name) = &objects.cluster else { continue };
        let sign = if objects.is_live { Sign::Answered(&objects.source) } else { Sign::DeclaredBy(&objects.source) };
        sight(name, bare(&anywhere, sign, None));
        for node in objects.node_instances.iter().flat_map(|id| estate.find(id)) {
            sight(name, on(node, Tie::Uses, if shows_life(estate, node) { Sign::Alive } else { Sign::Trace }, None));
        }
        let by_id = objects
            .loans()
            .into_iter()
            .flat_map(|loan| estate.find(loan.name).filter(move |&found| estate[found].kind() == loan.kind()));
        // A name that several accounts have does not tell which is meant.
        let bound = objects.bindings.iter().filter(|own| !own.is_generated && estate.bound_by(own).count() == 1);
        for found in by_id.chain(bound.flat_map(|own| estate.bound_by(own))) {
            sight(name, on(found, Tie::Uses, Sign::Trace, None));
        }
        for volume in &objects.volumes {
            let tie = if volume.is_provisioned { Tie::Provisioned } else { Tie::Borrows };
            estate.find(&volume.volume_id).for_each(|found| sight(name, on(found, tie, Sign::Trace, None)));
        }
    }
    for root in &estate.roots {
        let is_foreseen = |name: &str| estate.find(name).any(|own| estate[own].is_foreseen());
        for name in root.code.iter().flat_map(|code| &code.eks_clusters).filter(|name| !is_foreseen(name)) {
            sight(name, bare(&anywhere, Sign::DeclaredBy("an `aws_eks_cluster` in the code"), Some(Installer::Eks)));
        }
    }
    for (name, settings) in &estate.settings.clusters {
        sight(name, bare(&anywhere, Sign::DeclaredBy("the configuration"), settings.installer));
    }
    for held in &estate.held_tags {
        let resource = estate.find(&held.resource).find(|&found| estate[found].tags_seen_from(&held.scope).is_some());
        sight(
            &held.cluster,
            Sighting { resource: resource.map(|found| (found, Tie::Uses)), ..bare(&held.scope, Sign::Trace, None) },
        );
    }
}
