//! Readers that pick resources by a filter of their own: Karpenter, cluster-autoscaler and Terraform's data sources.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::trial::Trial;
use super::{Effect, Reader, Simulator, When, pattern};
use crate::estate::kubernetes::{Program, SelectorTerm};
use crate::estate::{Detail, Estate, Handle, Kind, Origin, Scope, Tags};
use crate::finding::Location;
use crate::ownership::ClusterId;

#[derive(Debug)]
pub(crate) struct Selector<'p> {
    pub(crate) reader: Reader,
    pub(crate) cluster: Option<ClusterId>,
    /// For a sentence: `EC2NodeClass default`.
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) terms: Vec<SelectorTerm>,
    pub(crate) location: Option<&'p Location>,
    pub(crate) scope: Scope,
    /// The VPC or the resource that the lookup is confined to.
    within: Option<&'p str>,
    /// Keys that Terraform code indexes on what it finds.
    indexed: Vec<&'p str>,
    /// The code is for Terraform before 0.12, which loses a map that has a key with a dot.
    breaks_on_dots: bool,
}

/// Whether every key is present with a value that matches one of its patterns. No pattern means any value.
pub(crate) fn has_all(wanted: &[(String, Vec<String>)], tags: &Tags) -> bool {
    let is_met = |(key, patterns): &(String, Vec<String>)| {
        let fits = |value: &str| patterns.is_empty() || patterns.iter().any(|own| pattern::matches(own, value));
        tags.get(key).is_some_and(fits)
    };
    wanted.iter().all(is_met)
}

impl Selector<'_> {
    pub(crate) fn matches(&self, estate: &Estate, resource: Handle, tags: &Tags) -> bool {
        self.reaches(estate, resource) && self.terms.iter().any(|term| term_matches(term, estate, resource, tags))
    }

    fn reaches(&self, estate: &Estate, resource: Handle) -> bool {
        estate[resource].kind() == self.kind
            && self.within.is_none_or(|within| within == estate[resource].id || Some(within) == estate.vpc_of(resource))
    }

    /// Whether the key has a part in selecting the resource, or is read from it.
    pub(super) fn reads(&self, estate: &Estate, resource: Handle, tags: &Tags, key: &str) -> bool {
        let is_read = |term: &SelectorTerm| self.indexed.contains(&key) || term.tags.iter().any(|(own, _)| own == key);
        self.reaches(estate, resource)
            && self.terms.iter().any(|term| is_read(term) && term_matches(term, estate, resource, tags))
    }
}

fn term_matches(term: &SelectorTerm, estate: &Estate, resource: Handle, tags: &Tags) -> bool {
    match (&term.id, &term.name, &estate[resource].detail) {
        (Some(id), ..) => *id == estate[resource].id,
        (_, Some(name), Detail::SecurityGroup(group)) => pattern::matches(name, &group.name),
        _ => has_all(&term.tags, tags),
    }
}

/// Where a selector is filed: what confines it, and a key, with its value where that is literal, that each match has.
type Anchor = (Option<String>, Option<String>, Option<String>);

pub(crate) struct Selectors<'p> {
    pub(crate) all: Vec<Selector<'p>>,
    by_anchor: FxHashMap<Anchor, Vec<usize>>,
    keys: BTreeSet<String>,
    has_old_code: bool,
}

impl<'p> Simulator<'p> {
    pub(crate) fn selectors(&self) -> &Selectors<'p> {
        self.selectors.get_or_init(|| {
            let mut all = of_code(&self.picture.estate);
            if !self.picture.estate.objects.is_empty() {
                self.live_clusters().for_each(|cluster| all.extend(of_cluster(self, cluster)));
            }
            Selectors::new(self, all)
        })
    }
}

impl<'p> Selectors<'p> {
    fn new(simulator: &Simulator, all: Vec<Selector<'p>>) -> Self {
        let mut by_anchor: FxHashMap<Anchor, Vec<usize>> = FxHashMap::default();
        let mut keys = BTreeSet::new();
        for (at, selector) in all.iter().enumerate() {
            keys.extend(selector.indexed.iter().map(|&key| key.to_owned()));
            for term in &selector.terms {
                keys.extend(term.tags.iter().map(|(key, _)| key.clone()));
                let name = selector.cluster.map_or("", |cluster| &simulator.picture[cluster].name);
                let (key, value) = rarest_tag(term, name).unzip();
                let within = term.id.as_deref().or(selector.within);
                by_anchor
                    .entry((within.map(str::to_owned), key.map(str::to_owned), value.flatten().map(str::to_owned)))
                    .or_default()
                    .push(at);
            }
        }
        Self { has_old_code: all.iter().any(|selector| selector.breaks_on_dots), all, by_anchor, keys }
    }

    pub(super) fn may_read(&self, key: &str) -> bool {
        self.keys.contains(key) || (self.has_old_code && key.contains('.'))
    }

    /// The selectors that may match a resource with these tags.
    pub(super) fn near(&self, estate: &Estate, resource: Handle, tags: &Tags) -> BTreeSet<usize> {
        let mut anchors = vec![(None, None)];
        anchors.extend(
            tags.iter()
                .filter(|(key, _)| self.keys.contains(*key))
                .flat_map(|(key, value)| [(Some(key), None), (Some(key), Some(value))]),
        );
        let mut near = BTreeSet::new();
        for within in [None, estate.vpc_of(resource), Some(&estate[resource].id)] {
            for &(key, value) in &anchors {
                let anchor = (within.map(str::to_owned), key.map(str::to_owned), value.map(str::to_owned));
                near.extend(self.by_anchor.get(&anchor).into_iter().flatten());
            }
        }
        near
    }
}

/// The tag of a term that the fewest resources are likely to have: one that names the cluster, or has a literal value.
fn rarest_tag<'t>(term: &'t SelectorTerm, cluster: &str) -> Option<(&'t str, Option<&'t str>)> {
    let tags =
        term.tags.iter().filter(|_| term.id.is_none() && term.name.is_none()).map(|(key, values)| match &values[..] {
            [only] if pattern::is_literal(only) => (key.as_str(), Some(only.as_str())),
            _ => (key.as_str(), None),
        });
    tags.max_by_key(|(key, value)| {
        (key.contains(cluster) || value.is_some_and(|value| value.contains(cluster)), value.is_some())
    })
}

fn of_cluster<'p>(simulator: &Simulator<'p>, cluster: ClusterId) -> Vec<Selector<'p>> {
    let profile = simulator.profile(cluster);
    let selector = |program, name: &str, kind, terms: &[SelectorTerm], location: &'p Option<Location>| Selector {
        reader: Reader::Controller(program),
        cluster: Some(cluster),
        name: name.to_owned(),
        kind,
        terms: terms.to_vec(),
        location: location.as_ref(),
        scope: profile.scope().clone(),
        within: None,
        indexed: Vec::new(),
        breaks_on_dots: false,
    };
    let mut selectors = Vec::new();
    for class in profile.objects.iter().flat_map(|objects| &objects.node_classes) {
        selectors.push(selector(Program::Karpenter, &class.name, Kind::Subnet, &class.subnet_terms, &class.location));
        selectors.push(selector(
            Program::Karpenter,
            &class.name,
            Kind::SecurityGroup,
            &class.group_terms,
            &class.location,
        ));
    }
    for autoscaler in profile.deployed(Program::ClusterAutoscaler) {
        // Repeated flags merge into one list, all of which must match.
        let flags = autoscaler.options.iter().filter(|(name, _)| name == "node-group-auto-discovery");
        let tags = flags.filter_map(|(_, value)| value.strip_prefix("asg:tag=")).flat_map(|list| list.split(','));
        let tags = tags.map(|tag| match tag.split_once('=') {
            Some((key, value)) if !value.is_empty() => (key.to_owned(), vec![value.to_owned()]),
            _ => (tag.trim_end_matches('=').to_owned(), Vec::new()),
        });
        let term = SelectorTerm { tags: tags.collect(), ..SelectorTerm::default() };
        let terms = if term.tags.is_empty() { Vec::new() } else { vec![term] };
        selectors.push(selector(
            Program::ClusterAutoscaler,
            "`--node-group-auto-discovery`",
            Kind::AutoScalingGroup,
            &terms,
            &autoscaler.location,
        ));
    }
    selectors.retain(|selector| !selector.terms.is_empty());
    selectors
}

fn of_code(estate: &Estate) -> Vec<Selector<'_>> {
    let mut selectors = Vec::new();
    for code in estate.roots.iter().filter_map(|root| root.code.as_ref()) {
        let mut by_address: BTreeMap<(&str, Option<&str>), Selector> = BTreeMap::new();
        for reader in &code.tag_readers {
            let Some(kind) = kind_of_data_source(&reader.data_type) else { continue };
            let selector = by_address.entry((&reader.address, reader.within.as_deref())).or_insert_with(|| Selector {
                reader: Reader::Terraform(reader.address.clone()),
                cluster: None,
                name: format!("{}:{}", reader.location.file, reader.location.line),
                kind,
                terms: vec![SelectorTerm::default()],
                location: Some(&reader.location),
                scope: Scope::default(),
                within: reader.within.as_deref(),
                indexed: Vec::new(),
                breaks_on_dots: false,
            });
            if reader.is_index {
                selector.indexed.push(&reader.key);
                selector.breaks_on_dots = code.is_before_0_12;
            } else {
                selector.terms[0].tags.push((reader.key.clone(), reader.values.clone()));
            }
        }
        selectors.extend(by_address.into_values());
    }
    selectors
}

fn kind_of_data_source(data_type: &str) -> Option<Kind> {
    let name = data_type.strip_prefix("aws_")?;
    Some(match name.strip_suffix("_ids").or(name.strip_suffix('s')).unwrap_or(name) {
        "vpc" => Kind::Vpc,
        "subnet" => Kind::Subnet,
        "route_table" => Kind::RouteTable,
        "internet_gateway" => Kind::InternetGateway,
        "nat_gateway" => Kind::NatGateway,
        "eip" => Kind::Address,
        "network_acl" => Kind::NetworkAcl,
        "vpc_dhcp_option" => Kind::DhcpOptions,
        "security_group" => Kind::SecurityGroup,
        "network_interface" => Kind::NetworkInterface,
        "vpc_endpoint" => Kind::VpcEndpoint,
        "vpc_peering_connection" => Kind::PeeringConnection,
        "ec2_transit_gateway_vpc_attachment" => Kind::TransitAttachment,
        "instance" => Kind::Instance,
        "launch_template" => Kind::LaunchTemplate,
        "ebs_volume" => Kind::Volume,
        "ebs_snapshot" => Kind::Snapshot,
        "key_pair" => Kind::KeyPair,
        "autoscaling_group" => Kind::AutoScalingGroup,
        "elb" => Kind::ClassicLoadBalancer,
        "lb" | "alb" => Kind::LoadBalancer,
        "lb_target_group" | "alb_target_group" => Kind::TargetGroup,
        "eks_cluster" => Kind::EksCluster,
        _ => return None,
    })
}

/// What a selector makes of one resource.
#[derive(PartialEq)]
struct Sight {
    is_selected: bool,
    /// The values of the keys that the code indexes.
    indexed: Vec<Option<String>>,
    has_fatal_dots: bool,
}

pub(super) fn effects(trial: &Trial, effects: &mut Vec<Effect>) {
    let (estate, selectors) = (trial.estate, trial.simulator.selectors());
    let mut edited: BTreeMap<Handle, Vec<usize>> = BTreeMap::new();
    for (at, edit) in trial.edits.iter().enumerate().filter(|_| !selectors.all.is_empty()) {
        if edit.key().map_or(matches!(edit, super::Edit::Delete(_)), |key| selectors.may_read(key)) {
            edited.entry(edit.resource()).or_default().push(at);
        }
    }
    for (resource, suspects) in edited {
        let all_tags = estate[resource]
            .views()
            .flat_map(|(scope, _)| [&trial.before, &trial.after].map(|view| view.tags(resource, scope)));
        let near: BTreeSet<usize> =
            all_tags.flatten().flat_map(|tags| selectors.near(estate, resource, tags)).collect();
        for selector in near.into_iter().map(|at| &selectors.all[at]) {
            // Terraform orders its own deletions and lookups.
            let counts = selector.cluster.map_or(!trial.after.is_gone(resource), |cluster| trial.survives(cluster));
            let ask = |view: &super::View| {
                let tags = view.tags(resource, &selector.scope).filter(|tags| selector.matches(estate, resource, tags));
                Sight {
                    is_selected: tags.is_some(),
                    indexed: selector.indexed.iter().map(|key| tags?.get(key).map(str::to_owned)).collect(),
                    has_fatal_dots: selector.breaks_on_dots
                        && tags.is_some_and(|tags| tags.iter().any(|(key, _)| key.contains('.'))),
                }
            };
            if counts
                && let Some(effect) =
                    compare(trial.simulator, selector, resource, ask(&trial.before), ask(&trial.after))
            {
                effects.push(effect.on([resource], trial.blame(&suspects, ask)));
            }
        }
    }
}

fn compare(
    simulator: &Simulator,
    selector: &Selector,
    resource: Handle,
    before: Sight,
    after: Sight,
) -> Option<Effect> {
    let (id, name) = (&simulator.picture.estate[resource].id, &selector.name);
    let when = match selector.reader {
        Reader::Controller(Program::ClusterAutoscaler) => When::Now,
        Reader::Controller(_) => When::NextNode,
        _ => When::NextTerraformRun,
    };
    let changed_key = (0..selector.indexed.len()).find(|&at| before.indexed[at] != after.indexed[at]);
    let (is_loss, consequence) = match (before.is_selected, after.is_selected, when) {
        (true, false, When::Now) => (true, format!("{name} no longer matches {id}, which stops being scaled")),
        (true, false, When::NextNode) => (
            true,
            format!("{name} no longer selects {id}; nodes that use it count as drifted, and new ones do without"),
        ),
        (true, false, _) => (true, format!("the lookup at {name} no longer finds {id}")),
        (false, true, When::NextTerraformRun) => (false, format!("the lookup at {name} also finds {id}")),
        (false, true, _) => match selector.cluster.and_then(|cluster| simulator.trespass(cluster, resource)) {
            Some(trespass) => (true, format!("{name} also selects {id}, which {trespass}")),
            None => (false, format!("{name} also selects {id}")),
        },
        _ if after.has_fatal_dots && !before.has_fatal_dots => {
            (true, format!("Terraform before 0.12 cannot index the tags of {id} at {name} once a key has a dot"))
        }
        _ => match (changed_key.map(|at| selector.indexed[at])?, changed_key.map(|at| &after.indexed[at])?) {
            (key, None) => (true, format!("the expression at {name} fails without `{key}` on {id}")),
            (key, Some(_)) => (false, format!("the expression at {name} reads another value of `{key}` from {id}")),
        },
    };
    Some(Effect::new(selector.reader.clone(), selector.cluster, when, is_loss, consequence))
}

impl<'p> Simulator<'p> {
    /// Each selector of a cluster, with all that it matches in the region.
    pub(crate) fn selections(&self) -> Vec<(ClusterId, &Selector<'p>, Vec<Handle>)> {
        let estate = &self.picture.estate;
        if estate.objects.is_empty() {
            return Vec::new();
        }
        let selectors = self.selectors();
        let mut selected = vec![Vec::new(); selectors.all.len()];
        let kinds: BTreeSet<Kind> =
            selectors.all.iter().filter(|own| own.cluster.is_some()).map(|own| own.kind).collect();
        for (handle, resource) in
            kinds.into_iter().flat_map(|kind| estate.of_kind(kind)).filter(|(_, own)| own.origin == Origin::Aws)
        {
            for at in
                resource.views().flat_map(|(_, tags)| selectors.near(estate, handle, tags)).collect::<BTreeSet<_>>()
            {
                let selector = &selectors.all[at];
                if resource.tags_seen_from(&selector.scope).is_some_and(|tags| selector.matches(estate, handle, tags)) {
                    selected[at].push(handle);
                }
            }
        }
        selectors
            .all
            .iter()
            .zip(selected)
            .filter_map(|(selector, found)| Some((selector.cluster?, selector, found)))
            .collect()
    }

    /// Why a cluster's selector has no business with this resource, as a predicate.
    pub(crate) fn trespass(&self, cluster: ClusterId, resource: Handle) -> Option<String> {
        let (picture, homes) = (self.picture, &self.profile(cluster).vpcs);
        if let Some(vpc) = picture.estate.vpc_of(resource).filter(|vpc| !homes.is_empty() && !homes.contains(vpc)) {
            return Some(format!("lies in {vpc}, outside the cluster's VPC"));
        }
        // Subnets are there to be shared. Groups are not.
        let is_private = picture.estate[resource].kind() != Kind::Subnet && !picture.uses_directly(cluster, resource);
        let marks = crate::ownership::marks::marks(picture.estate[resource].kind(), &picture.estate[resource].tags);
        let mut claimants = marks.filter(|mark| mark.claims && !picture[cluster].goes_by(mark.cluster));
        claimants.next().filter(|_| is_private).map(|mark| format!("belongs to the cluster {}", mark.cluster))
    }
}
