//! Who names each resource, in any field or inside any text. Each index is built when it is first asked.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Estate, Handle, Lists};
use crate::base::Location;
use crate::facts::code::Place;
use crate::facts::imports::Import;
use crate::facts::kubernetes::{Binding, ObjectMentions};
use crate::facts::mentions::{Digest, Mentions, digests_of};
use crate::facts::state::{Root, StateMentions};
use crate::kinds::{Detail, Kind, Resource};
use crate::programs::marks::CNI_INSTANCE_KEY;

/// For each resource, the places of its namers: in an outer list, and in that one's own.
type Index = OnceLock<Lists<(usize, usize)>>;

#[derive(Debug, Default)]
pub(super) struct Namers {
    by_digest: OnceLock<FxHashMap<Digest, Vec<Handle>>>,
    states: Index,
    imports: Index,
    blocks: Index,
    objects: Index,
    resources: OnceLock<Lists<Handle>>,
}

impl Estate {
    /// A state that may name anything, since it was read without a search for names.
    pub(crate) fn unsearched_state(&self) -> Option<&str> {
        let mut states = self.roots.iter().filter_map(|root| root.state.as_ref());
        states.find(|state| !state.was_searched).map(|state| state.source.as_str())
    }

    /// What names the resource in any state that was given, older copies included.
    pub(crate) fn naming_states(&self, resource: Handle) -> impl Iterator<Item = &StateMentions> {
        fn of(root: &Root) -> &[StateMentions] {
            root.state.as_ref().map_or(&[], |state| &state.mentions)
        }
        let places = self.places(&self.namers.states, &self.roots, of, |own| &own.mentions, resource);
        // A Classic load balancer's `instances` and an address's interface only record what came to use them.
        let is_observed = move |own: &StateMentions| {
            matches!(own.kind, Some(Kind::ClassicLoadBalancer | Kind::Address)) && self.parent(resource).is_some()
        };
        places.map(|(_, own)| own).filter(move |own| !is_observed(own))
    }

    /// The root and the address that manage a resource of a type that cotenant does not know.
    pub(crate) fn manager_of_arn(&self, arn: &str) -> Option<(&str, &str)> {
        self.roots.iter().find_map(|root| {
            let mut all = root.state.as_ref()?.mentions.iter().filter(|own| own.copy.is_none());
            Some((root.name.as_str(), all.find(|own| own.mentions.is_of(arn))?.address.as_str()))
        })
    }

    /// The `import` blocks that name the resource, or a rule, route or tag of it.
    pub(crate) fn naming_imports(&self, resource: Handle) -> impl Iterator<Item = &Import> {
        fn of(root: &Root) -> &[Import] {
            root.code_mentions().map_or(&[], |code| &code.imports)
        }
        let places = self.places(&self.namers.imports, &self.roots, of, |own| &own.id, resource);
        places.map(|(_, import)| import).filter(move |own| own.kind.is_none_or(|kind| kind == self[resource].kind()))
    }

    /// The `resource` blocks that spell out its id or ARN, applied or not.
    pub(crate) fn naming_blocks(&self, resource: Handle) -> impl Iterator<Item = &Location> {
        fn of(root: &Root) -> &[(Place, Mentions)] {
            root.code_mentions().map_or(&[], |code| &code.literals)
        }
        self.places(&self.namers.blocks, &self.roots, of, |own| &own.1, resource).map(|(_, (place, _))| &**place)
    }

    /// The Kubernetes objects that name the resource, each with its cluster where that is known.
    pub(crate) fn naming_objects(&self, resource: Handle) -> impl Iterator<Item = (Option<&str>, &ObjectMentions)> {
        let all = &self.object_mentions;
        let places = self.places(&self.namers.objects, all, |own| &own.1, |own| &own.mentions, resource);
        places.map(|((cluster, _), object)| (cluster.as_deref(), object))
    }

    /// The target groups that a binding may mean. Names repeat between scopes.
    pub(crate) fn bound_by(&self, binding: &Binding) -> impl Iterator<Item = Handle> {
        let name = binding.target_group.as_str();
        let by_name = (!name.starts_with("arn:")).then(|| self.of_kind(Kind::TargetGroup)).into_iter().flatten();
        let by_name = by_name.filter(move |(_, own)| own.name() == Some(name)).map(|(found, _)| found);
        self.find(name).filter(|&found| self[found].kind() == Kind::TargetGroup).chain(by_name)
    }

    /// Whether a binding that people wrote names the target group.
    pub(crate) fn is_bound(&self, target_group: Handle) -> bool {
        let mut bindings = self.objects.iter().flat_map(|own| &own.bindings).filter(|own| !own.is_generated);
        bindings.any(|own| self.bound_by(own).any(|found| found == target_group))
    }

    /// The other resources that have its id or ARN in a tag or a description.
    pub(crate) fn naming_resources(&self, resource: Handle) -> &[Handle] {
        let build = || {
            let prose = self.gather(|namer, own, prose| prose.extend(prose_of(own).map(|mentions| (namer, mentions))));
            let pairs = prose.iter().flat_map(|(namer, mentions)| self.named_by(mentions).map(|named| (named, *namer)));
            Lists::new(
                self.resources().len(),
                pairs.filter(|&(named, namer)| self.whole(named) != self.whole(namer)).collect(),
            )
        };
        // Building uses the thread pool, whose threads may ask too, so none of them may wait for it.
        if self.namers.resources.get().is_none() {
            let _ = self.namers.resources.set(build());
        }
        self.namers.resources.get().map_or(&[], |index| index.of(resource))
    }

    fn places<'a, Outer, Inner: 'a>(
        &'a self,
        index: &'a Index,
        all: &'a [Outer],
        inner: fn(&Outer) -> &[Inner],
        mentions: fn(&Inner) -> &Mentions,
        resource: Handle,
    ) -> impl Iterator<Item = (&'a Outer, &'a Inner)> {
        let index = index.get_or_init(|| {
            let mut pairs = Vec::new();
            for (outer_at, outer) in all.iter().enumerate() {
                for (inner_at, own) in inner(outer).iter().enumerate() {
                    pairs.extend(self.named_by(mentions(own)).map(|named| (named, (outer_at, inner_at))));
                }
            }
            Lists::new(self.resources().len(), pairs)
        });
        index.of(resource).iter().map(move |&(outer, at)| (&all[outer], &inner(&all[outer])[at]))
    }

    fn named_by<'a>(&'a self, mentions: &'a Mentions) -> impl Iterator<Item = Handle> {
        let by_digest = self.namers.by_digest.get_or_init(|| {
            let mut by_digest: FxHashMap<Digest, Vec<Handle>> = FxHashMap::default();
            // Every VPC has a group called `default`, and none can be deleted by itself.
            let is_default = |own: &Resource| own.kind() == Kind::SecurityGroup && own.name() == Some("default");
            for (handle, resource) in self.resources() {
                let digests = digests_of(resource).into_iter().take(if is_default(resource) { 1 } else { usize::MAX });
                digests.for_each(|digest| by_digest.entry(digest).or_default().push(handle));
            }
            by_digest
        });
        mentions.digests().flat_map(move |(digest, scope)| {
            let found = by_digest.get(&digest).into_iter().flatten().copied();
            found.filter(move |&found| scope.is_none_or(|scope| self[found].scope.may_be(scope)))
        })
    }
}

/// What people wrote on a resource. What programs write there is bookkeeping, which the ties model.
fn prose_of(resource: &Resource) -> Option<Mentions> {
    let mut mentions = Mentions::default();
    match &resource.detail {
        // Its tags tell where it came from, and it is made to outlive that.
        Detail::Snapshot(_) => return None,
        Detail::SecurityGroup(group) => {
            mentions.add_prose(&group.description);
            // An entry that names a group is revoked with its description.
            let entries = group.rules.iter().filter(|rule| rule.peer_group().is_none());
            entries.for_each(|rule| mentions.add_prose(&rule.description));
        }
        Detail::NetworkInterface(interface)
            if !interface.is_requester_managed
                && !interface.description.starts_with("aws-K8S-")
                && !resource.tags.contains(CNI_INSTANCE_KEY)
                && interface.described_parent().is_none() =>
        {
            mentions.add_prose(&interface.description)
        }
        _ => {}
    }
    resource.views().flat_map(|(_, tags)| tags.iter()).for_each(|(key, value)| mentions.add_tag(key, value));
    mentions.finished()
}
