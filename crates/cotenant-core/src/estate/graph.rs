//! The ties between resources, resolved and indexed both ways.

use rustc_hash::FxHashMap;

use super::Handle;
use super::dns::Dns;
use super::index::{Lists, Table};
use super::join::StateLinks;
use crate::facts::state::{Managed, Root};
use crate::kinds::{Detail, Kind, Origin, Resource, Tie};

#[derive(Debug)]
pub(super) struct Graph {
    pub(super) needs: Lists<Handle>,
    pub(super) needed_by: Lists<Handle>,
    pub(super) parts: Lists<Handle>,
    pub(super) referring_groups: Lists<Handle>,
    pub(super) parents: Vec<Option<Handle>>,
    /// For each resource, the one whose [`stated_vpc`] is its own.
    pub(super) vpc_tellers: Vec<Handle>,
    pub(super) dns: Dns,
}

impl Graph {
    pub(super) fn new(table: &Table, roots: &[Root], states: &StateLinks, dns: Dns) -> Self {
        let count = table.resources().len();
        let (mut needs, mut references) = (Vec::with_capacity(count * 3), Vec::new());
        let mut parents = vec![None; count];
        for (handle, tie, other) in resolved_ties(table) {
            match tie {
                Tie::Needs => needs.push((handle, other)),
                Tie::NeededBy => needs.push((other, handle)),
                Tie::HasPart => parents[other.index()] = Some(handle),
                Tie::PartOf => parents[handle.index()] = Some(other),
                Tie::RefersTo => references.push((other, handle)),
            }
        }
        add_ties_of_states(table, roots, states, &mut needs);
        add_main_tables(table, &mut needs);
        let records = table.of_kind(Kind::DnsRecord);
        needs.extend(records.iter().flat_map(|&record| dns.needs(record).map(move |need| (record, need))));
        // A parent has its parts; it does not need them as something separate.
        needs.retain(|&(from, to)| parents[to.index()] != Some(from));

        let parts = table.iter().filter_map(|(part, _)| Some((parents[part.index()]?, part))).collect();
        let needed_by = Lists::new(count, needs.iter().map(|&(from, to)| (to, from)).collect());
        let needs = Lists::new(count, needs);
        let mut vpc_tellers: Vec<Handle> =
            table.iter().map(|(handle, _)| vpc_teller(table, &needs, &needed_by, &parents, handle)).collect();
        for &record in records {
            // A record counts as being where all that it points at is.
            let tellers: Vec<Handle> = dns.targets(record).iter().map(|target| vpc_tellers[target.index()]).collect();
            if tellers.iter().all(|&own| stated_vpc(&table[own]) == stated_vpc(&table[tellers[0]])) {
                vpc_tellers[record.index()] = tellers.first().copied().unwrap_or(record);
            }
        }
        let (parts, referring_groups) = (Lists::new(count, parts), Lists::new(count, references));
        Self { needs, needed_by, parts, referring_groups, parents, vpc_tellers, dns }
    }
}

pub(super) fn stated_vpc(resource: &Resource) -> Option<&str> {
    if resource.kind() == Kind::Vpc { Some(&resource.id) } else { resource.vpc.as_deref() }
}

fn resolved_ties(table: &Table) -> Vec<(Handle, Tie, Handle)> {
    let balancers = balancers_by_arn_ending(table);
    table.gather(|handle, resource, ties| {
        resource.each_tie(&mut |tie, kind, id| {
            let id = if kind == Kind::LoadBalancer { balancers.get(id).copied().unwrap_or(id) } else { id };
            let others = table.resolve(&resource.scope, kind, id).filter(|&other| other != handle);
            ties.extend(others.map(|other| (handle, tie, other)));
        });
    })
}

fn balancers_by_arn_ending(table: &Table) -> FxHashMap<&str, &str> {
    let arns = table.of_kind(Kind::LoadBalancer).iter().map(|&handle| table[handle].id.as_str());
    arns.filter_map(|arn| Some((arn.split_once(":loadbalancer/")?.1, arn))).collect()
}

/// Where AWS was not read, routes and associations are known only as entries of their own.
fn add_ties_of_states(table: &Table, roots: &[Root], states: &StateLinks, needs: &mut Vec<(Handle, Handle)>) {
    for &handle in table.of_kind(Kind::RouteTable).iter().filter(|&&handle| table[handle].origin != Origin::Aws) {
        let scope = &table[handle].scope;
        for found in states.of(handle, roots) {
            match &found.entry.manages {
                Managed::Route { table: id, route } if *id == table[handle].id => {
                    needs.extend(table.visible(scope, &route.target).map(|target| (handle, target)));
                }
                Managed::Uses(ids) if found.entry.resource_type == "aws_route_table_association" => {
                    let subnets = ids.iter().flat_map(|id| table.resolve(scope, Kind::Subnet, id));
                    needs.extend(subnets.map(|subnet| (subnet, handle)));
                }
                _ => {}
            }
        }
    }
}

fn add_main_tables(table: &Table, needs: &mut Vec<(Handle, Handle)>) {
    let mut has_table = vec![false; table.resources().len()];
    for &(from, to) in needs.iter() {
        has_table[from.index()] |= table[to].kind() == Kind::RouteTable;
    }
    let mut main_tables: FxHashMap<Option<&str>, Vec<Handle>> = FxHashMap::default();
    for &handle in table.of_kind(Kind::RouteTable) {
        if matches!(&table[handle].detail, Detail::RouteTable(routes) if routes.is_main) {
            main_tables.entry(table[handle].vpc.as_deref()).or_default().push(handle);
        }
    }
    for &subnet in table.of_kind(Kind::Subnet).iter().filter(|subnet| !has_table[subnet.index()]) {
        let mut of_vpc = main_tables.get(&table[subnet].vpc.as_deref()).into_iter().flatten();
        let main = of_vpc.find(|&&main| table[main].scope.may_share_region(&table[subnet].scope));
        needs.extend(main.map(|&main| (subnet, main)));
    }
}

fn vpc_teller(
    table: &Table,
    needs: &Lists<Handle>,
    needed_by: &Lists<Handle>,
    parents: &[Option<Handle>],
    handle: Handle,
) -> Handle {
    let attached_to = match table[handle].kind() {
        Kind::Address | Kind::Volume => needed_by.of(handle),
        _ => &[],
    };
    let placed_in =
        needs.of(handle).iter().filter(|&&need| matches!(table[need].kind(), Kind::Subnet | Kind::SecurityGroup));
    let mut candidates = [&handle].into_iter().chain(placed_in).chain(&parents[handle.index()]).chain(attached_to);
    *candidates.find(|&&candidate| stated_vpc(&table[candidate]).is_some()).unwrap_or(&handle)
}
