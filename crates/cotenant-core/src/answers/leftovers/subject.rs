//! Whose leftovers are wanted: one cluster's, or those of every cluster that is gone.

use std::collections::BTreeSet;

use super::LeftoversQuestion;
use super::names::{ANY_TYPE, speaks_of_cluster};
use crate::base::{Scope, Tags};
use crate::estate::Handle;
use crate::facts::state::Root;
use crate::kinds::Kind;
use crate::ownership::{ClusterId, Picture, Status};
use crate::programs::marks::marks;
use crate::programs::names::ClusterNames;

pub(super) struct Subject<'a> {
    pub picture: &'a Picture,
    pub question: LeftoversQuestion<'a>,
    /// Every name that is known to be a cluster's, alive or not.
    known: BTreeSet<&'a str>,
    spellings: ClusterNames<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Gone,
    /// Code or a manifest still declares it, and AWS shows that it does not run. It may as well be about to be
    /// made, so only what it made itself is a leftover.
    Destroyed,
    Standing,
}

impl<'a> Subject<'a> {
    pub fn new(picture: &'a Picture, question: LeftoversQuestion<'a>) -> Self {
        let estate = &picture.estate;
        let of_clusters = picture.clusters().flat_map(|(_, cluster)| cluster.names());
        let in_net = estate.tagged.iter().flat_map(|own| marks(ANY_TYPE, &own.tags)).map(|mark| mark.cluster);
        let known: BTreeSet<&str> = of_clusters.chain(in_net).chain(question.cluster).collect();
        Self { picture, question, spellings: ClusterNames::new(known.iter().copied()), known }
    }

    pub fn asked(&self) -> &'a [ClusterId] {
        self.question.cluster.map_or(&[], |name| self.picture.clusters_named(name))
    }

    pub fn is_known(&self, name: &str) -> bool {
        self.known.contains(name)
    }

    /// The known name that is spelt just so.
    pub fn known(&self, name: &str) -> Option<&'a str> {
        self.known.get(name).copied()
    }

    /// The longest known name that the text is named after.
    pub fn named_in(&self, text: &str) -> Option<&'a str> {
        self.spellings.longest_in(text)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.known.iter().copied()
    }

    /// The cluster's own name, if whatever calls it `name` in this place is wanted.
    pub fn wants<'n>(&self, name: &'n str, scope: &Scope, vpc: Option<&str>) -> Option<&'n str>
    where
        'a: 'n,
    {
        self.wants_up_to(Fate::Gone, name, scope, vpc)
    }

    /// The same for something that only a cluster which has run can have left.
    pub fn wants_made<'n>(&self, name: &'n str, scope: &Scope, vpc: Option<&str>) -> Option<&'n str>
    where
        'a: 'n,
    {
        self.wants_up_to(Fate::Destroyed, name, scope, vpc)
    }

    pub fn wants_cluster(&self, cluster: ClusterId) -> bool {
        match self.question.cluster {
            Some(_) => self.asked().contains(&cluster),
            None => self.fate(cluster) <= Fate::Destroyed,
        }
    }

    /// Whether the cluster may be at work, and is not the one that was asked for.
    pub fn is_other_living(&self, cluster: ClusterId) -> bool {
        self.fate(cluster) == Fate::Standing && !self.asked().contains(&cluster)
    }

    pub fn serves_another(&self, resource: Handle) -> bool {
        self.picture.used_by(resource).iter().any(|&user| self.is_other_living(user))
    }

    /// The cluster that a resource's names or its other tags speak of. With both `blue` and `blue-2`
    /// known, `blue-2-nodes` is named after the second.
    pub fn namesake<'t>(&self, names: impl IntoIterator<Item = &'t str>, tags: &Tags) -> Option<&'a str> {
        let in_names = names.into_iter().filter_map(|text| self.named_in(text));
        let mut in_tags = tags.iter().filter(|(key, _)| speaks_of_cluster(key) && *key != "Name");
        let in_tag = in_tags.find_map(|(_, value)| self.known(value));
        in_tag.or(in_names.max_by_key(|name| name.len()))
    }

    fn wants_up_to<'n>(&self, most: Fate, name: &'n str, scope: &Scope, vpc: Option<&str>) -> Option<&'n str>
    where
        'a: 'n,
    {
        let (picture, coverage) = (self.picture, &self.picture.estate.coverage);
        let namesakes = picture.clusters_named(name);
        let is_wanted = match self.question.cluster {
            Some(asked) => name == asked || namesakes.iter().any(|own| self.asked().contains(own)),
            None => {
                let may_be_meant = |own: &&ClusterId| {
                    picture[**own].scope.may_be(scope) || vpc.is_some_and(|vpc| picture[**own].vpcs.contains(vpc))
                };
                coverage.complete
                    && coverage.has_listed(scope, Kind::Instance)
                    && namesakes.iter().filter(may_be_meant).all(|&own| self.fate(own) <= most)
            }
        };
        is_wanted.then(|| namesakes.first().map_or(name, |&own| picture[own].name.as_str()))
    }

    fn fate(&self, id: ClusterId) -> Fate {
        let (estate, cluster) = (&self.picture.estate, &self.picture[id]);
        // Where its state was not read, or the configuration vouches for it, it may run in another region.
        let may_run_elsewhere = |root: &Root| {
            root.unread_state.is_some() && root.code.iter().any(|code| code.eks_clusters.contains(&cluster.name))
        };
        let is_destroyed = || {
            estate.coverage.complete
                && estate.coverage.has_listed(&cluster.scope, Kind::EksCluster)
                && !estate.settings.clusters.contains_key(&cluster.name)
                && !estate.roots.iter().any(may_run_elsewhere)
        };
        match cluster.status {
            Status::Absent | Status::Abandoned => Fate::Gone,
            Status::Declared if is_destroyed() => Fate::Destroyed,
            Status::Declared | Status::Running | Status::Unknown => Fate::Standing,
        }
    }
}
