//! Finding resources by id, and cheap lists of them.

use std::ops::Index;

use rustc_hash::FxHashMap;

use crate::base::{Scope, parallel};
use crate::kinds::{Kind, Resource};

/// A resource's place in the estate that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(u32);

impl Handle {
    /// From 0 up to the number of resources, for keeping data in a parallel vector.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(super) struct Table {
    resources: Vec<Resource>,
    /// Nearly every id has one resource, so the others cost an allocation only where they exist.
    by_id: FxHashMap<Box<str>, (Handle, Vec<Handle>)>,
    by_kind: Vec<Vec<Handle>>,
}

impl Table {
    pub(super) fn new(resources: Vec<Resource>) -> Self {
        let by_id = FxHashMap::with_capacity_and_hasher(resources.len(), Default::default());
        let mut table = Self { resources, by_id, by_kind: vec![Vec::new(); Kind::ALL.len()] };
        for at in 0..table.resources.len() {
            table.register(Handle(at as u32));
        }
        table
    }

    pub(super) fn push(&mut self, resource: Resource) -> Handle {
        let handle = Handle(self.resources.len() as u32);
        self.resources.push(resource);
        self.register(handle);
        handle
    }

    fn register(&mut self, handle: Handle) {
        let resource = &self.resources[handle.index()];
        self.by_kind[resource.kind() as usize].push(handle);
        let alias = other_name(resource).filter(|name| !name.is_empty() && *name != resource.id);
        for name in std::iter::once(resource.id.as_str()).chain(alias) {
            self.by_id.entry(name.into()).and_modify(|(_, more)| more.push(handle)).or_insert((handle, Vec::new()));
        }
    }

    pub(super) fn resources(&self) -> &[Resource] {
        &self.resources
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (Handle, &Resource)> {
        self.resources.iter().enumerate().map(|(at, resource)| (Handle(at as u32), resource))
    }

    pub(super) fn gather<'a, T: Send>(&'a self, visit: impl Fn(Handle, &'a Resource, &mut Vec<T>) + Sync) -> Vec<T> {
        parallel::gather(self.resources.len(), &|at, found| visit(Handle(at as u32), &self.resources[at], found))
    }

    pub(super) fn of_kind(&self, kind: Kind) -> &[Handle] {
        &self.by_kind[kind as usize]
    }

    pub(super) fn find(&self, id: &str) -> impl Iterator<Item = Handle> {
        self.by_id.get(id).into_iter().flat_map(|(first, more)| std::iter::once(first).chain(more)).copied()
    }

    /// Everything that someone in `scope` may mean by `id`.
    pub(super) fn visible(&self, scope: &Scope, id: &str) -> impl Iterator<Item = Handle> {
        self.find(id).filter(move |&handle| {
            let found = &self[handle];
            if found.kind().is_dns() {
                return true;
            }
            // EC2's ids are unique in a region and are used across accounts; names are not.
            let is_ec2_id = found.kind().id_prefix().is_some() && found.id == id;
            if is_ec2_id { found.scope.may_share_region(scope) } else { found.scope.may_be(scope) }
        })
    }

    pub(super) fn resolve(&self, scope: &Scope, kind: Kind, id: &str) -> impl Iterator<Item = Handle> {
        self.visible(scope, id).filter(move |&handle| self[handle].kind() == kind)
    }
}

impl Index<Handle> for Table {
    type Output = Resource;

    fn index(&self, handle: Handle) -> &Resource {
        &self.resources[handle.index()]
    }
}

/// What a resource is found by beside its id.
pub fn other_name(resource: &Resource) -> Option<&str> {
    let of_code = resource.declared.as_ref().and_then(|own| own.alias.as_deref());
    of_code.or(resource.detail.alias()).or(resource.arn.as_deref().filter(|_| resource.kind().id_prefix().is_none()))
}

/// A sorted list for each resource, all in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Ord> Lists<T> {
    pub(crate) fn new(resource_count: usize, mut pairs: Vec<(Handle, T)>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let mut starts = vec![0; resource_count + 1];
        for (handle, _) in &pairs {
            starts[handle.index() + 1] += 1;
        }
        for at in 1..starts.len() {
            starts[at] += starts[at - 1];
        }
        Self { starts, items: pairs.into_iter().map(|(_, item)| item).collect() }
    }

    /// Empty for a resource that was added after the lists were made.
    pub(crate) fn of(&self, handle: Handle) -> &[T] {
        match self.starts.get(handle.index()..handle.index() + 2) {
            Some(&[start, end]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }
}
