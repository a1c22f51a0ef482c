//! Decides each resource's owner. The first ground that applies wins, and doubt means unknown.

use super::Owner;
use super::clusters::{Cluster, ClusterId, Clusters, Traces};
use super::doubts::{OtherManager, named_regions, other_manager};
use super::recorded::outside_creation;
use super::records::RecordGround;
use super::sightings::Tie;
use crate::base::symbol;
use crate::base::tags::{LEGACY_KEY, OWNED, SHARED};
use crate::estate::{Estate, Handle};
use crate::facts::state::{Managed, Root};
use crate::kinds::{Detail, Kind, Resource};
use crate::programs::Program;
use crate::programs::marks::{CLUSTER_API_KEY_PREFIX, STACK_ID_KEY, STACK_NAME_KEY, marks};

#[derive(Clone, Copy, Debug)]
pub(super) struct Ownership {
    pub(super) owner: Owner,
    pub(super) ground: Ground,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ground {
    TwoStates,
    TwoClusters,
    StateAndController(Program),
    State,
    Code,
    Stack,
    PartOf(Handle),
    /// An AWS service made the interface for a resource of a state.
    MadeForState,
    NamedAsBorrowed(ClusterId),
    /// One of the cluster's own objects names it as something to use.
    Lent(ClusterId),
    OtherManager(OtherManager),
    Imported,
    /// CloudTrail says that Terraform, its like or a person created it.
    MadeOutside,
    /// It is of IAM, and says that it was made for a region in which the cluster is not.
    OtherRegion(ClusterId),
    MarkedShared(ClusterId),
    /// It is an access point that other clusters are meant to mount too.
    Reusable,
    NetworkTaggedByHand(ClusterId),
    /// Clusters of one name in several scopes may each be meant.
    Namesakes,
    Created(Tie),
    Record(RecordGround),
    /// None where it is not known which.
    AwsService(Option<Program>),
    NoEvidence,
}

pub(super) fn decide(estate: &Estate, clusters: &Clusters, traces: &Traces) -> Vec<Ownership> {
    let judge = Judge { estate, clusters, traces };
    estate.gather(|handle, _, ownerships| ownerships.push(judge.ownership(handle)))
}

struct Judge<'a> {
    estate: &'a Estate,
    clusters: &'a Clusters,
    traces: &'a Traces,
}

impl Judge<'_> {
    fn ownership(&self, handle: Handle) -> Ownership {
        let (owner, ground) = self.owner(handle);
        Ownership { owner, ground }
    }

    fn owner(&self, handle: Handle) -> (Owner, Ground) {
        let resource = &self.estate[handle];
        let claims = || self.traces.of(handle).iter().filter(|(_, tie)| tie.is_claim());
        let claim = claims().next();
        let rivals = || claims().filter(|(other, _)| claim.is_some_and(|(first, _)| first != other));
        let name = |cluster: ClusterId| &self.clusters.all[cluster.index()].name;
        let is_managed = (self.estate.state_entries(handle))
            .any(|found| matches!(found.entry.manages, Managed::Resource(_) | Managed::Adopted(_)));

        if self.has_two_states(handle) {
            return (Owner::Contested, Ground::TwoStates);
        }
        if rivals().any(|&(other, _)| claim.is_some_and(|&(first, _)| !symbol::may_equal(name(first), name(other)))) {
            return (Owner::Contested, Ground::TwoClusters);
        }
        if resource.is_foreseen() && resource.declared.as_ref().is_some_and(|own| !own.is_by_product) {
            return (Owner::Terraform, Ground::Code);
        }
        if is_managed {
            return match Program::tracking(&resource.tags) {
                Some(controller) => (Owner::Contested, Ground::StateAndController(controller)),
                None => (Owner::Terraform, Ground::State),
            };
        }
        if resource.tags.contains(STACK_NAME_KEY) || resource.tags.contains(STACK_ID_KEY) {
            return (Owner::CloudFormation, Ground::Stack);
        }
        if let Some(parent) = self.estate.parent(handle) {
            return (self.owner(parent).0, Ground::PartOf(parent));
        }
        if !self.estate.makers(handle).is_empty() {
            return (Owner::Terraform, Ground::MadeForState);
        }
        let doubt = match claim {
            Some(_) if rivals().next().is_some() => Some(Ground::Namesakes),
            Some(&(cluster, _)) => self.doubt(handle, cluster),
            None => self.other_manager(handle),
        };
        match (doubt, claim) {
            (Some(doubt), _) => (Owner::Unknown, doubt),
            (None, Some(&(cluster, tie))) => (Owner::Cluster(cluster), Ground::Created(tie)),
            (None, None) => match Program::service_behind(resource) {
                None if !resource.is_service_managed() => (Owner::Unknown, Ground::NoEvidence),
                service => (Owner::Aws, Ground::AwsService(service)),
            },
        }
    }

    fn has_two_states(&self, handle: Handle) -> bool {
        let resource = &self.estate[handle];
        // A state that does not tell its account may mean another resource of the same name.
        let is_unambiguous = || {
            resource.kind().id_prefix().is_some()
                || self.estate.find(&resource.id).filter(|&other| self.estate[other].kind() == resource.kind()).count()
                    == 1
        };
        let mut certain = self.estate.managers(handle).filter(|found| {
            matches!(&found.entry.manages, Managed::Resource(own) if own.scope == resource.scope || is_unambiguous())
        });
        // A state of the same lineage that came without code may be an old copy.
        let may_be_copies = |a: &Root, b: &Root| {
            let lineages = [a, b].map(|root| root.state.as_ref().and_then(|state| state.lineage.as_ref()));
            lineages[0].is_some() && lineages[0] == lineages[1] && (a.code.is_none() || b.code.is_none())
        };
        let are_two = |a: &Root, b: &Root| !std::ptr::eq(a, b) && !may_be_copies(a, b);
        certain.next().is_some_and(|first| certain.any(|other| are_two(first.root, other.root)))
    }

    /// Why a cluster's claim is not to be believed.
    fn doubt(&self, handle: Handle, id: ClusterId) -> Option<Ground> {
        let (resource, cluster) = (&self.estate[handle], &self.clusters.all[id.index()]);
        let is_borrowed = |handle: Handle| self.traces.of(handle).contains(&(id, Tie::Borrows));
        // A borrowed VPC comes with its internet gateway.
        let came_with_vpc = resource.kind() == Kind::InternetGateway && self.vpc(handle).is_some_and(is_borrowed);
        if is_borrowed(handle) || came_with_vpc {
            Some(Ground::NamedAsBorrowed(id))
        } else if let Some(ground) = self.other_manager(handle) {
            Some(ground)
        } else if borrowing_object(self.estate, handle, cluster).is_some() {
            Some(Ground::Lent(id))
        } else if other_region(self.estate, resource, cluster).is_some() {
            Some(Ground::OtherRegion(id))
        } else if matches!(&resource.detail, Detail::AccessPoint(own) if own.is_reusable) {
            Some(Ground::Reusable)
        } else if cluster.names().any(|name| resource.tags.for_cluster(name) == Some(SHARED)) {
            Some(Ground::MarkedShared(id))
        } else {
            (resource.kind().is_network() && !self.built_network(handle, cluster))
                .then_some(Ground::NetworkTaggedByHand(id))
        }
    }

    fn other_manager(&self, handle: Handle) -> Option<Ground> {
        let is_imported = || self.estate.naming_imports(handle).any(|import| import.kind.is_some());
        other_manager(&self.estate[handle])
            .map(Ground::OtherManager)
            .or_else(|| is_imported().then_some(Ground::Imported))
            .or_else(|| outside_creation(self.estate, handle).map(|_| Ground::MadeOutside))
    }

    fn built_network(&self, handle: Handle, cluster: &Cluster) -> bool {
        let resource = &self.estate[handle];
        let has_cluster_api_key = |resource: &Resource| {
            resource.tags.under(CLUSTER_API_KEY_PREFIX).any(|(name, value)| cluster.goes_by(name) && value == OWNED)
        };
        if has_cluster_api_key(resource) {
            // Cluster API puts its key on the NAT gateways of a VPC that it only borrows, too.
            let is_own_vpc =
                |vpc: Handle| has_cluster_api_key(&self.estate[vpc]) && self.owner_is_not_outside(vpc, handle);
            return match self.estate.vpc_of(handle) {
                Some(_) => self.vpc(handle).is_some_and(is_own_vpc),
                None => cluster.vpcs.iter().flat_map(|vpc| self.estate.find(vpc)).any(is_own_vpc),
            };
        }
        let configured = self.estate.settings.clusters.get(&cluster.name).and_then(|settings| settings.installer);
        resource.tags.get(LEGACY_KEY).is_some_and(|name| cluster.goes_by(name))
            || marks(resource.kind(), &resource.tags).any(|mark| mark.claims && mark.installer.is_some())
            || configured.is_some_and(|own| own.spec().tags_own_network)
    }

    /// Whether no better evidence gives the VPC to someone else. `asker` may be the VPC itself.
    fn owner_is_not_outside(&self, vpc: Handle, asker: Handle) -> bool {
        vpc == asker || matches!(self.owner(vpc).0, Owner::Cluster(_))
    }

    fn vpc(&self, handle: Handle) -> Option<Handle> {
        self.estate.resolve(&self.estate[handle].scope, Kind::Vpc, self.estate.vpc_of(handle)?)
    }
}

/// The cluster's own object that names the resource as something that was there before it.
pub(super) fn borrowing_object<'e>(estate: &'e Estate, handle: Handle, cluster: &Cluster) -> Option<&'e str> {
    let resource = &estate[handle];
    // The controller writes a binding for each target group that it makes itself.
    if resource.kind() == Kind::TargetGroup && resource.tags.iter().any(|(key, _)| key.ends_with("/stack")) {
        return None;
    }
    let mut own = estate.naming_objects(handle).filter(|(name, _)| name.is_some_and(|name| cluster.goes_by(name)));
    own.find(|(_, object)| object.borrows.contains(&resource.kind())).map(|(_, object)| object.object.as_str())
}

/// A region that an IAM resource names, and in which the cluster is not known to be.
pub(super) fn other_region<'r>(estate: &Estate, resource: &'r Resource, cluster: &Cluster) -> Option<&'r str> {
    let is_home = |region: &str| match cluster.scope.region.as_deref() {
        Some(own) => own == region,
        None => estate.coverage.scopes.iter().any(|read| read.scope.region.as_deref() == Some(region)),
    };
    named_regions(resource).into_iter().find(|region| !is_home(region))
}
