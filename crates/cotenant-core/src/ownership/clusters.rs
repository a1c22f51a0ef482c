//! Finds the clusters, their status and their VPCs.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::marks::{CNI_INSTANCE_KEY, Mark, installer_hint, marks};
use crate::estate::tags::LEGACY_KEY;
use crate::estate::{Detail, Estate, Handle, Installer, Kind, Lists, Origin, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClusterId(u32);

impl ClusterId {
    /// From 0 up to the number of clusters.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn at(index: usize) -> Self {
        Self(index as u32)
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cluster {
    pub name: String,
    /// Where it runs, as far as that is known.
    #[serde(flatten)]
    pub scope: Scope,
    pub status: Status,
    pub vpcs: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub installer: Option<Installer>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Why it has this status.
    pub evidence: Vec<String>,
    /// Its EKS control plane, from AWS or from a state.
    #[serde(skip)]
    pub control_plane: Option<Handle>,
}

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

impl Cluster {
    /// Its name, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub fn goes_by(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}

#[derive(Debug, Default)]
pub(super) struct Clusters {
    pub(super) all: Vec<Cluster>,
    by_name: FxHashMap<String, Vec<ClusterId>>,
    pub(super) by_vpc: FxHashMap<String, Vec<ClusterId>>,
    /// Every scope in which each cluster left a trace. There are several where a VPC is shared.
    scopes: Vec<Vec<Scope>>,
}

impl Clusters {
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (ClusterId, &Cluster)> {
        self.all.iter().enumerate().map(|(at, cluster)| (ClusterId::at(at), cluster))
    }

    pub(super) fn named(&self, name: &str) -> &[ClusterId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn meant(&self, name: &str, scope: &Scope, vpc: Option<&str>) -> impl Iterator<Item = ClusterId> {
        let namesakes = self.named(name);
        let is_in_vpc = move |id: &ClusterId| {
            let cluster = &self.all[id.index()];
            cluster.scope.may_share_region(scope) && vpc.is_some_and(|vpc| cluster.vpcs.contains(vpc))
        };
        let by_vpc = namesakes.len() > 1 && namesakes.iter().any(is_in_vpc);
        let is_in_scope = move |id: &ClusterId| self.scopes[id.index()].iter().any(|own| own.may_be(scope));
        namesakes
            .iter()
            .copied()
            .filter(move |id| if by_vpc { is_in_vpc(id) } else { is_in_scope(id) || is_in_vpc(id) })
    }
}

/// How a cluster is tied to a resource directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tie {
    /// A tag claims it for the cluster.
    Claims,
    /// It is the cluster's control plane or one of its node groups.
    IsCluster,
    /// The VPC CNI made it for one of the cluster's nodes.
    MadeForNode,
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

/// For each resource, the clusters that are directly tied to it.
pub(super) type Traces = Lists<(ClusterId, Tie)>;

/// One place where a cluster's name turns up.
struct Sighting<'a> {
    scope: Scope,
    resource: Option<(Handle, Tie)>,
    sign: Sign<'a>,
    installer: Option<Installer>,
}

#[derive(Clone, Copy)]
enum Sign<'a> {
    /// The resource shows that the cluster runs.
    Alive,
    /// The API server of this context answered.
    Answered(&'a str),
    DeclaredBy(&'a str),
    Trace,
}

pub(super) fn find(estate: &Estate) -> (Clusters, Traces) {
    let aliases = aliases(estate);
    let mut sightings: FxHashMap<&str, Vec<Sighting>> = FxHashMap::default();
    let mut sight = |name, sighting| sightings.entry(*aliases.get(name).unwrap_or(&name)).or_default().push(sighting);
    sight_on_resources(estate, &mut sight);
    sight_in_declarations(estate, &mut sight);

    let mut aliases_of: FxHashMap<&str, Vec<String>> = FxHashMap::default();
    for (alias, name) in &aliases {
        aliases_of.entry(name).or_default().push((*alias).to_owned());
    }
    let (mut clusters, mut traces) = (Clusters::default(), Vec::new());
    for (name, sightings) in sightings.into_iter().collect::<BTreeMap<_, _>>() {
        for own in tell_apart(estate, &sightings) {
            let id = ClusterId::at(clusters.all.len());
            let cluster = describe(estate, name, aliases_of.get(name).cloned().unwrap_or_default(), &own);
            traces
                .extend(own.sightings.iter().filter_map(|sighting| sighting.resource).map(|(at, tie)| (at, (id, tie))));
            cluster.names().for_each(|name| clusters.by_name.entry(name.to_owned()).or_default().push(id));
            cluster.vpcs.iter().for_each(|vpc| clusters.by_vpc.entry(vpc.clone()).or_default().push(id));
            clusters.all.push(cluster);
            clusters.scopes.push(own.scopes);
        }
    }
    (clusters, Lists::new(estate.resources().len(), traces))
}

fn aliases(estate: &Estate) -> BTreeMap<&str, &str> {
    let of_objects = estate.objects.iter().filter_map(|objects| Some((objects.cluster.as_ref()?, &objects.aliases)));
    let configured = estate.settings.clusters.iter().map(|(name, settings)| (name, &settings.aliases));
    let pairs = of_objects
        .chain(configured)
        .flat_map(|(name, aliases)| aliases.iter().map(move |alias| (alias.as_str(), name.as_str())));
    // A name that is a cluster of its own is nobody's alias: merging the two could delete it.
    let is_cluster = |name: &str| {
        estate.find(name).any(|found| estate[found].kind() == Kind::EksCluster)
            || estate.manifests.iter().any(|manifest| manifest.cluster == name)
            || estate.settings.clusters.contains_key(name)
    };
    pairs.filter(|(alias, name)| alias != name && !is_cluster(alias)).collect()
}

fn sight_on_resources<'a>(estate: &'a Estate, sight: &mut impl FnMut(&'a str, Sighting<'a>)) {
    for (handle, resource) in estate.resources() {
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
            Detail::EksCluster(_) => Some(&resource.id),
            Detail::NodeGroup(group) => Some(&group.cluster).filter(|name| !name.is_empty()),
            _ => None,
        };
        if let Some(name) = eks_name {
            let declared =
                estate.managers(handle).next().map_or(Sign::Trace, |found| Sign::DeclaredBy(&found.entry.address));
            let sign = if resource.origin == Origin::Aws { Sign::Alive } else { declared };
            sight(name, at(&resource.scope, Tie::IsCluster, sign, Some(Installer::Eks)));
        }
        if let Some(name) = cluster_of_cni_interface(estate, handle).filter(|_| !is_claimed) {
            sight(name, at(&resource.scope, Tie::MadeForNode, Sign::Trace, None));
        }
    }
}

fn shows_life(estate: &Estate, handle: Handle) -> bool {
    let has_targets = |&group: &Handle| matches!(&estate[group].detail, Detail::TargetGroup(group) if group.targets.as_ref().is_some_and(|all| !all.is_empty()));
    estate[handle].origin == Origin::Aws
        && match &estate[handle].detail {
            Detail::Instance(_) | Detail::AutoScalingGroup(_) => true,
            Detail::ClassicLoadBalancer(balancer) => !balancer.instances.is_empty(),
            Detail::LoadBalancer(_) => estate.needs(handle).iter().any(has_targets),
            _ => false,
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

fn sight_in_declarations<'a>(estate: &'a Estate, sight: &mut impl FnMut(&'a str, Sighting<'a>)) {
    let anywhere = Scope::default();
    let bare = |scope: &Scope, sign, installer| Sighting { scope: scope.clone(), resource: None, sign, installer };
    // A manifest's account is not that of the shared subnets that it names, so only their region counts.
    let on = |resource: Handle, tie, sign, installer| {
        let scope = Scope { account: None, region: estate[resource].scope.region.clone() };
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
        for volume in &objects.volumes {
            let tie = if volume.is_provisioned { Tie::Provisioned } else { Tie::Borrows };
            estate.find(&volume.volume_id).for_each(|found| sight(name, on(found, tie, Sign::Trace, None)));
        }
    }
    for root in &estate.roots {
        for name in root.code.iter().flat_map(|code| &code.eks_clusters) {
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

/// The sightings that are of one cluster.
#[derive(Default)]
struct Namesake<'s, 'a> {
    scopes: Vec<Scope>,
    vpcs: BTreeSet<&'s str>,
    sightings: Vec<&'s Sighting<'a>>,
}

/// One name is one cluster for each account and region, unless the accounts share its VPC.
fn tell_apart<'s, 'a>(estate: &'s Estate, sightings: &'s [Sighting<'a>]) -> Vec<Namesake<'s, 'a>> {
    let vpc_of = |sighting: &Sighting| estate.vpc_of(sighting.resource?.0);
    let vagueness = |scope: &Scope| usize::from(scope.account.is_none()) + usize::from(scope.region.is_none());
    let mut by_scope: BTreeMap<(usize, &Scope), Vec<&Sighting>> = BTreeMap::new();
    for sighting in sightings {
        by_scope.entry((vagueness(&sighting.scope), &sighting.scope)).or_default().push(sighting);
    }
    let mut namesakes: Vec<Namesake> = Vec::new();
    for ((vagueness, scope), sightings) in by_scope {
        let vpcs: BTreeSet<&str> = sightings.iter().filter_map(|sighting| vpc_of(sighting)).collect();
        let fits = |own: &Namesake| match vagueness {
            0 => own.scopes[0].may_share_region(scope) && !own.vpcs.is_disjoint(&vpcs),
            _ => own.scopes.iter().any(|own| own.may_be(scope)),
        };
        let mut fitting: Vec<usize> = (0..namesakes.len()).filter(|&at| fits(&namesakes[at])).collect();
        if fitting.is_empty() {
            fitting.push(namesakes.len());
            namesakes.push(Namesake { scopes: vec![scope.clone()], ..Namesake::default() });
        } else if vagueness == 0 {
            fitting.iter().for_each(|&at| namesakes[at].scopes.push(scope.clone()));
        }
        for sighting in sightings {
            // What does not say where it is goes to the one in its VPC, and in doubt to them all.
            let vpc = vpc_of(sighting);
            let is_in_vpc = |own: &Namesake| vpc.is_some_and(|vpc| own.vpcs.contains(vpc));
            let by_vpc = fitting.len() > 1 && fitting.iter().any(|&at| is_in_vpc(&namesakes[at]));
            for &at in &fitting {
                if !by_vpc || is_in_vpc(&namesakes[at]) {
                    namesakes[at].vpcs.extend(vpc);
                    namesakes[at].sightings.push(sighting);
                }
            }
        }
    }
    namesakes
}

fn describe(estate: &Estate, name: &str, aliases: Vec<String>, own: &Namesake) -> Cluster {
    let resources = || own.sightings.iter().filter_map(|sighting| sighting.resource);
    let control_plane =
        resources().map(|(at, _)| at).find(|&at| estate[at].kind() == Kind::EksCluster && estate[at].id == name);
    let alive = own
        .sightings
        .iter()
        .filter(|sighting| matches!(sighting.sign, Sign::Alive))
        .filter_map(|sighting| sighting.resource);
    let alive: BTreeSet<Handle> = alive.map(|(at, _)| at).collect();
    let home =
        control_plane.or(alive.first().copied()).map(|at| &estate[at].scope).filter(|scope| own.scopes.contains(scope));
    let scope = home.unwrap_or(&own.scopes[0]).clone();

    let configured = estate.settings.clusters.get(name).and_then(|settings| settings.installer);
    // What is declared beats what tags suggest. eksctl builds on EKS, and OpenShift on Cluster API.
    let installer = configured.or_else(|| {
        let rank = |sighting: &Sighting, installer| {
            let is_guess =
                !matches!(sighting.resource, None | Some((_, Tie::IsCluster))) && installer != Installer::Eksctl;
            (is_guess, matches!(installer, Installer::Eks | Installer::ClusterApi), installer)
        };
        own.sightings
            .iter()
            .filter_map(|sighting| Some(rank(sighting, sighting.installer?)))
            .min()
            .map(|(.., installer)| installer)
    });
    let (status, evidence) = status(estate, own, &alive);
    let vpcs = own.vpcs.iter().map(|&vpc| vpc.to_owned()).collect();
    Cluster { name: name.to_owned(), scope, status, vpcs, installer, aliases, evidence, control_plane }
}

fn status(estate: &Estate, own: &Namesake, alive: &BTreeSet<Handle>) -> (Status, Vec<String>) {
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
    for sighting in &own.sightings {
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
        || !own.scopes.iter().all(|scope| coverage.has_listed(scope, Kind::Instance))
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
