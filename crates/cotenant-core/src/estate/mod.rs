//! The facts joined: each resource once, with its ties and a record of what could not be read.

mod attribution;
mod bill;
mod coverage;
mod dns;
mod events;
mod foresight;
mod graph;
mod index;
mod installed;
mod join;
mod lineages;
mod makers;
mod namers;
mod targets;
mod unmodelled;

use std::ops::Index;
use std::sync::{Arc, OnceLock};

pub use self::bill::Bill;
pub use self::coverage::{Coverage, CoveredScope, Reach, Sight};
pub(crate) use self::dns::Hold;
pub(crate) use self::index::Lists;
pub use self::index::{Handle, other_name};
pub use self::join::Management;
pub(crate) use self::targets::{Backend, Pulse};
use crate::base::Scope;
use crate::facts::history::{Event, History};
use crate::facts::{Facts, HeldTag, Zone, kubernetes, settings, state};
use crate::kinds::{Kind, Resource};

/// The joined facts. Each resource appears once, however many inputs tell of it.
#[derive(Debug)]
pub struct Estate {
    table: index::Table,
    graph: graph::Graph,
    terraform: join::StateLinks,
    zones: Vec<Zone>,
    /// What Kubernetes objects name, under their cluster where that is known.
    object_mentions: Vec<(Option<String>, Vec<kubernetes::ObjectMentions>)>,
    namers: namers::Namers,
    addresses: OnceLock<targets::Addresses>,
    events: Arc<Vec<Event>>,
    pub coverage: Coverage,
    /// In order of name. Copies of a state are one root's.
    pub roots: Vec<state::Root>,
    pub manifests: Vec<kubernetes::Manifest>,
    pub objects: Vec<kubernetes::ClusterObjects>,
    pub(crate) unmodelled: Vec<kubernetes::Unmodelled>,
    pub settings: settings::Settings,
    pub held_tags: Vec<HeldTag>,
    /// What only the tagging API tells of.
    pub tagged: Vec<crate::facts::Tagged>,
}

impl Estate {
    pub fn new(facts: Facts) -> Self {
        let Facts { mut inventories, roots, mut manifests, mut objects, settings, held_tags, history, gaps } = facts;
        let History { mut events, windows, gaps: history_gaps } = history;
        events.sort_unstable();
        let zones = inventories.iter_mut().flat_map(|inventory| std::mem::take(&mut inventory.zones)).collect();
        dns::place_records(&mut inventories, &roots);
        let mut table = join::listed_resources(&mut inventories);
        let tagged = join::only_tagged(&mut inventories, &table);
        let mut roots = lineages::distinct_roots(roots);
        let unmodelled = unmodelled::take(&mut objects, &roots);
        objects.extend(installed::gather(&roots));

        let terraform = join::link_states(&mut table, &roots);
        manifests.sort_by(|a, b| (&a.cluster, &a.source).cmp(&(&b.cluster, &b.source)));
        join::add_named(&mut table, &manifests);
        let coverage = Coverage::new(inventories, gaps, table.resources(), &roots).with_history(windows, history_gaps);
        foresight::show_symbols(&table, &mut roots, &terraform, &coverage, &mut objects);
        attribution::attribute(&mut objects, &table, &roots, &manifests, &settings);
        installed::drop_copies(&mut objects);
        for own in &mut objects {
            let of_loans: Vec<_> = own.loans().into_iter().filter_map(|loan| loan.mentions()).collect();
            own.mentions.extend(of_loans);
        }
        let object_mentions =
            objects.iter_mut().map(|own| (own.cluster.clone(), std::mem::take(&mut own.mentions))).collect();
        objects.retain(|own| !own.has_only_mentions);
        let graph = graph::Graph::new(&table, &roots, &terraform, dns::Dns::new(&table, &objects, &settings));

        let (namers, addresses) = Default::default();
        Self {
            table,
            graph,
            terraform,
            zones,
            object_mentions,
            namers,
            addresses,
            events: Arc::new(events),
            coverage,
            roots,
            manifests,
            objects,
            unmodelled,
            settings,
            held_tags,
            tagged,
        }
    }

    /// Every resource, in an order that does not depend on the order of the inputs.
    pub fn resources(&self) -> impl ExactSizeIterator<Item = (Handle, &Resource)> {
        self.table.iter()
    }

    /// All that `visit` adds for each resource, in their order. It runs on every core, so it must not be called while
    /// a `OnceLock` is being filled that other jobs may wait for.
    pub(crate) fn gather<'a, T: Send>(&'a self, visit: impl Fn(Handle, &'a Resource, &mut Vec<T>) + Sync) -> Vec<T> {
        self.table.gather(visit)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (Handle, &Resource)> {
        self.table.of_kind(kind).iter().map(|&handle| (handle, &self[handle]))
    }

    /// The resources that go by this id. A key pair or launch template is also found by its name,
    /// an address by its IP, and whatever goes by name by its ARN. Names repeat between scopes.
    pub fn find(&self, id: &str) -> impl Iterator<Item = Handle> {
        self.table.find(id)
    }

    /// The resource of this type that someone in `scope` means by `id`.
    pub fn resolve(&self, scope: &Scope, kind: Kind, id: &str) -> Option<Handle> {
        self.table.resolve(scope, kind, id).next()
    }

    /// What stops working, or cannot exist, without each of these. There can be cycles: a route
    /// table and a gateway endpoint need each other.
    pub fn needs(&self, resource: Handle) -> &[Handle] {
        self.graph.needs.of(resource)
    }

    /// The reverse of [`Self::needs`]. For a VPC, that is everything in it.
    pub(crate) fn needed_by(&self, resource: Handle) -> &[Handle] {
        self.graph.needed_by.of(resource)
    }

    /// The other security groups that have a rule naming this one.
    pub(crate) fn referring_groups(&self, group: Handle) -> &[Handle] {
        self.graph.referring_groups.of(group)
    }

    /// What this resource is a part of. A part goes with its parent and is never deleted alone.
    pub fn parent(&self, resource: Handle) -> Option<Handle> {
        self.graph.parents[resource.index()]
    }

    /// Direct parts only.
    pub fn parts(&self, resource: Handle) -> &[Handle] {
        self.graph.parts.of(resource)
    }

    /// The outermost parent, or the resource itself.
    pub fn whole(&self, resource: Handle) -> Handle {
        self.with_parents(resource).last().unwrap_or(resource)
    }

    /// The resource, what it is a part of, and so on outwards.
    pub(crate) fn with_parents(&self, resource: Handle) -> impl Iterator<Item = Handle> {
        std::iter::successors(Some(resource), |&part| self.parent(part))
    }

    /// The id of the VPC that it is, or lies in, also where only its subnets or its parent tell.
    pub fn vpc_of(&self, resource: Handle) -> Option<&str> {
        graph::stated_vpc(&self[self.graph.vpc_tellers[resource.index()]])
    }

    /// The table that a subnet is associated with, or else its VPC's main table.
    pub(crate) fn route_table_of(&self, subnet: Handle) -> Option<Handle> {
        self.needs(subnet).iter().copied().find(|&need| self[need].kind() == Kind::RouteTable)
    }

    pub(crate) fn root_named(&self, name: &str) -> Option<&state::Root> {
        self.roots.binary_search_by(|root| root.name.as_str().cmp(name)).ok().map(|at| &self.roots[at])
    }

    pub fn zone(&self, name: &str) -> Option<&Zone> {
        self.zones.iter().find(|zone| zone.name == name)
    }

    /// Every state entry that bears on the resource: those that manage or adopt it, those that
    /// manage one of its tags, rules or routes, and those that use it.
    pub fn state_entries(&self, resource: Handle) -> impl Iterator<Item = Management<'_>> {
        self.terraform.of(resource, &self.roots)
    }

    /// The state entries that manage the whole resource, one for each manager.
    pub fn managers(&self, resource: Handle) -> impl Iterator<Item = Management<'_>> {
        self.state_entries(resource).filter(|found| matches!(found.entry.manages, state::Managed::Resource(_)))
    }
}

impl Index<Handle> for Estate {
    type Output = Resource;

    fn index(&self, handle: Handle) -> &Resource {
        &self.table[handle]
    }
}
