//! Makes one resource of all that the inputs say about it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::Handle;
use super::index::{Lists, Table};
use crate::base::{Scope, parallel};
use crate::facts::kubernetes::Manifest;
use crate::facts::state::{Managed, Root, StateEntry};
use crate::facts::{Inventory, Tagged};
use crate::kinds::{Detail, Kind, Origin, Resource, TagView};

/// A state entry, with the root that it belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Management<'a> {
    pub root: &'a Root,
    pub entry: &'a StateEntry,
}

/// For each resource, the places of the roots and entries that bear on it.
#[derive(Clone, Debug)]
pub(super) struct StateLinks(Lists<(u32, u32)>);

impl StateLinks {
    pub(super) fn of<'a>(&'a self, resource: Handle, roots: &'a [Root]) -> impl Iterator<Item = Management<'a>> {
        self.0.of(resource).iter().filter_map(move |&(root, entry)| {
            let root = &roots[root as usize];
            Some(Management { root, entry: &root.state.as_ref()?.entries[entry as usize] })
        })
    }
}

/// Moves the resources out of the inventories. Where two tell of one resource, the newer wins.
pub(super) fn listed_resources(inventories: &mut [Inventory]) -> Table {
    inventories.sort_by_key(|inventory| Reverse(inventory.taken_at));
    let mut resources = Vec::new();
    for at in 0..inventories.len() {
        let (newer, [inventory, ..]) = inventories.split_at_mut(at) else { continue };
        let mut own = std::mem::take(&mut inventory.resources);
        // What a later full listing lacks is gone.
        for later in newer.iter().filter(|later| supersedes(later, inventory)) {
            own.retain(|resource| !later.listed.contains(&resource.kind()));
        }
        for resource in &mut own {
            place(resource, &inventory.scope);
        }
        if resources.is_empty() { resources = own } else { resources.append(&mut own) }
    }
    // The sort is stable, which keeps the newer copy ahead.
    resources.par_sort_by_cached_key(|resource| {
        (resource.kind(), resource.id.clone(), resource.scope.region.clone(), resource.scope.account.clone())
    });
    resources.dedup_by(absorb);
    Table::new(resources)
}

/// Moves out what the tagging API showed and no listing has. The inventories are in order, the newest first.
pub(super) fn only_tagged(inventories: &mut [Inventory], table: &Table) -> Vec<Tagged> {
    let mut all: Vec<Tagged> = Vec::new();
    for at in 0..inventories.len() {
        let (newer, [inventory, ..]) = inventories.split_at_mut(at) else { continue };
        if !newer.iter().any(|later| later.tagged.is_some() && supersedes(later, inventory)) {
            let own = inventory.tagged.as_mut().map(std::mem::take).unwrap_or_default();
            all.extend(own.into_iter().map(|own| Tagged { scope: inventory.scope.clone(), ..own }));
        }
    }
    let is_listed = |own: &Tagged| {
        table
            .find(&own.arn)
            .chain(table.find(own.name()).filter(|&found| table[found].kind().id_prefix().is_some()))
            .next()
            .is_some()
    };
    all.retain(|own| !is_listed(own));
    all.sort_by(|a, b| a.arn.cmp(&b.arn));
    all.dedup_by(|a, b| a.arn == b.arn);
    all
}

fn supersedes(later: &Inventory, earlier: &Inventory) -> bool {
    later.scope == earlier.scope
        && later.only_vpcs.is_empty()
        && earlier.taken_at.is_some()
        && later.taken_at > earlier.taken_at
}

fn place(resource: &mut Resource, scope: &Scope) {
    if resource.scope.account.is_none() {
        resource.scope.account.clone_from(&scope.account);
    }
    if resource.kind().is_global() {
        resource.scope.region = None;
    } else if resource.scope.region.is_none() {
        resource.scope.region.clone_from(&scope.region);
    }
}

/// Whether `copy` is the resource `kept` again. If another account saw it, its tags become a view.
fn absorb(copy: &mut Resource, kept: &mut Resource) -> bool {
    if copy.id != kept.id || copy.kind() != kept.kind() || !copy.scope.may_share_region(&kept.scope) {
        return false;
    }
    if kept.views().any(|(scope, _)| scope.may_be(&copy.scope)) {
        if (kept.tags_unread && !copy.tags_unread) || (kept.scope.is_unknown() && !copy.scope.is_unknown()) {
            std::mem::swap(copy, kept);
        }
        return true;
    }
    if kept.kind().id_prefix().is_none() {
        // A zone is one account's, whichever its file was taken to be from.
        return kept.kind().is_dns();
    }
    if copy.owner_account.as_deref() == copy.scope.account.as_deref() {
        std::mem::swap(copy, kept);
        kept.other_views = std::mem::take(&mut copy.other_views);
    }
    let zone = copy.zone().map(str::to_owned);
    kept.other_views.push(TagView { scope: copy.scope.clone(), tags: std::mem::take(&mut copy.tags), zone });
    true
}

/// Ties each state entry to the resources that it bears on, and adds those that AWS did not list.
pub(super) fn link_states(table: &mut Table, roots: &[Root]) -> StateLinks {
    let entries = || {
        let states = roots.iter().zip(0..).filter_map(|(root, at)| Some((root.state.as_ref()?, at)));
        states.flat_map(|(state, root)| state.entries.iter().zip(0..).map(move |(entry, at)| ((root, at), entry)))
    };
    let mut links = Vec::new();
    for (place, entry) in entries() {
        let (Managed::Resource(resource) | Managed::Adopted(resource)) = &entry.manages else { continue };
        let before = links.len();
        // A state that does not tell its account protects every resource that it may mean.
        links.extend(table.resolve(&resource.scope, resource.kind(), &resource.id).map(|handle| (handle, place)));
        if links.len() == before {
            links.push((table.push(Resource { origin: Origin::State, ..Resource::clone(resource) }), place));
        }
    }
    let (anywhere, entries) = (Scope::default(), Vec::from_iter(entries()));
    parallel::gather_into(&mut links, entries.len(), &|at, links| {
        let (place, entry) = entries[at];
        let mut link = |id: &str| links.extend(table.visible(&anywhere, id).map(|handle| (handle, place)));
        match &entry.manages {
            Managed::Resource(_) | Managed::Adopted(_) => {}
            Managed::Tag { resource, .. } => link(resource),
            Managed::Rules { group, rules } => {
                link(group);
                rules.iter().filter_map(|rule| rule.peer_group()).for_each(link);
            }
            Managed::Route { table, route } => [table, &route.target].into_iter().for_each(|id| link(id)),
            Managed::Uses(ids) => ids.iter().for_each(|id| link(id)),
        }
    });
    StateLinks(Lists::new(table.resources().len(), links))
}

/// Adds what manifests name and no other input has, so that a manifest alone lists its resources.
pub(super) fn add_named(table: &mut Table, manifests: &[Manifest]) {
    for manifest in manifests {
        let vpc = manifest.borrowed.iter().find(|borrowed| borrowed.kind == Kind::Vpc);
        for borrowed in &manifest.borrowed {
            let region = manifest.region.as_deref().filter(|_| !borrowed.kind.is_global());
            let scope = Scope::new("", region.unwrap_or_default());
            if table.resolve(&scope, borrowed.kind, &borrowed.id).next().is_some() {
                continue;
            }
            let lies_in_vpc =
                matches!(borrowed.kind, Kind::Subnet | Kind::NatGateway | Kind::SecurityGroup | Kind::InternetGateway);
            table.push(Resource {
                scope,
                vpc: vpc.filter(|_| lies_in_vpc).map(|vpc| vpc.id.clone()),
                tags_unread: true,
                origin: Origin::Named,
                ..Resource::new(&borrowed.id, Detail::blank(borrowed.kind))
            });
        }
    }
}
