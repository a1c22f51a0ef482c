//! Judges a step's preconditions against resources that were read a moment ago.

use rustc_hash::{FxHashMap, FxHashSet};

use super::teardown::liveness::{require_no_control_plane, signs_of_life};
use super::users::{associated_private_gateway, members, named_parts, outside_users, possible_users, rules_naming};
use super::{Action, ChangeSet, Condition, Purpose, Refusal, Step, StepNumber, Target};
use crate::estate::settings::ClusterSettings;
use crate::estate::tags::{KEEP_KEY, SHARED};
use crate::estate::{Detail, Estate, Facts, GroupRule, Handle, Inventory, Kind, Resource};
use crate::ownership::Picture;
use crate::ownership::marks::{STACK_ID_KEY, STACK_NAME_KEY, marks};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Proceed,
    /// AWS is already as the step would leave it.
    AlreadySo,
    /// A precondition fails, for this reason.
    Skip(String),
}

pub struct Rechecker<'a> {
    set: &'a ChangeSet,
    /// The step that deletes each resource or part.
    deleted_in: FxHashMap<(Kind, &'a str), StepNumber>,
    /// The same, by the word that ends the description of a resource's network interfaces.
    described_as: FxHashMap<&'a str, StepNumber>,
    revoked: FxHashMap<(&'a str, &'a str), Vec<&'a GroupRule>>,
}

/// The types that have to be listed to judge the deletion of this one: its users and its parts.
pub fn types_around(kind: Kind) -> Vec<Kind> {
    use Kind::*;
    let for_parts: &[Kind] = match kind {
        AutoScalingGroup | Instance => &[NetworkInterface, RouteTable],
        NatGateway | VpcEndpoint | TransitAttachment | LoadBalancer | ClassicLoadBalancer => &[NetworkInterface],
        _ => &[],
    };
    let mut kinds = [possible_users(kind), for_parts].concat();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

impl<'a> Rechecker<'a> {
    pub fn new(set: &'a ChangeSet) -> Self {
        let mut own = Self {
            set,
            deleted_in: FxHashMap::default(),
            described_as: FxHashMap::default(),
            revoked: FxHashMap::default(),
        };
        for step in &set.steps {
            match &step.action {
                Action::Delete { parts } => {
                    let going = parts.iter().chain([&step.target]);
                    own.deleted_in.extend(going.map(|target| ((target.kind, target.id.as_str()), step.number)));
                    let id = step.target.id.as_str();
                    own.described_as
                        .insert(id.split_once(":loadbalancer/").map_or(id, |(_, ending)| ending), step.number);
                }
                Action::Revoke { rule } => {
                    own.revoked.entry((&step.target.id, rule.peer_group().unwrap_or_default())).or_default().push(rule);
                }
                _ => {}
            }
        }
        own
    }

    /// The types that [`Self::require_stopped`] needs listed.
    pub fn types_that_show_life(&self) -> &'static [Kind] {
        use Kind::*;
        match (self.set.stopped_clusters.is_empty(), self.set.command) {
            (false, _) => {
                &[EksCluster, Subnet, Instance, AutoScalingGroup, ClassicLoadBalancer, LoadBalancer, TargetGroup]
            }
            (true, Purpose::Teardown) => &[EksCluster, Subnet],
            (true, _) => &[],
        }
    }

    /// Refuses the whole change set when a cluster that it takes for dead has come to life.
    pub fn require_stopped(&self, listed: Vec<Resource>) -> Result<(), Refusal> {
        let (set, mut facts) = (self.set, self.facts(listed));
        let settings = ClusterSettings { aliases: set.aliases.clone(), ..ClusterSettings::default() };
        facts.settings.clusters.extend(set.cluster.clone().map(|name| (name, settings)));
        let picture = Picture::new(Estate::new(facts));
        let torn_down = set.cluster_names().filter(|_| set.command == Purpose::Teardown);
        for &cluster in torn_down.flat_map(|name| picture.clusters_named(name)) {
            require_no_control_plane(&picture, cluster, set.vpc.as_deref())?;
        }
        for name in &set.stopped_clusters {
            let named = picture.clusters_named(name).iter();
            let signs: Vec<String> =
                named.flat_map(|&cluster| signs_of_life(&picture, cluster, set.vpc.as_deref())).collect();
            if !signs.is_empty() {
                let message =
                    format!("{name} is running, and this change set was planned for a cluster that has stopped");
                return Err(Refusal::new(message).details(signs).hint("plan again with `--live`"));
            }
        }
        Ok(())
    }

    /// Judges a step that changes a tag or a rule. `peer` is the group that its rule names.
    pub fn judge_edit(&self, step: &Step, resource: Option<&Resource>, peer: Option<&Resource>) -> Verdict {
        if is_accomplished(&step.action, resource) {
            return Verdict::AlreadySo;
        }
        let Some(resource) = resource else { return Verdict::Skip("it no longer exists".into()) };
        let broken = step.requires.iter().find_map(|condition| match condition {
            Condition::GroupExists { group } => peer.is_none().then(|| format!("{group} no longer exists")),
            other => broken_on(resource, other),
        });
        broken.map_or(Verdict::Proceed, Verdict::Skip)
    }

    /// Judges a deletion. `fresh` holds the resource and its parts first, then the listings of
    /// [`types_around`]. `is_gone_by_then` tells the deletions whose resources do not count as users.
    pub fn judge_deletion(
        &self,
        step: &Step,
        fresh: Vec<Resource>,
        is_gone_by_then: &dyn Fn(StepNumber) -> bool,
    ) -> Verdict {
        let estate = Estate::new(self.facts(fresh));
        let Some(whole) = estate.resolve(&self.set.scope, step.target.kind, &step.target.id) else {
            return Verdict::AlreadySo;
        };
        let broken = step.requires.iter().find_map(|condition| match condition {
            Condition::Exclusive => self.not_exclusive(&estate, whole, step),
            Condition::Unused => self.user(&estate, whole, is_gone_by_then),
            other => broken_on(&estate[whole], other),
        });
        broken.map_or(Verdict::Proceed, Verdict::Skip)
    }

    fn facts(&self, resources: Vec<Resource>) -> Facts {
        let inventory = Inventory { scope: self.set.scope.clone(), resources, ..Inventory::default() };
        Facts { inventories: vec![inventory], ..Facts::default() }
    }

    fn not_exclusive(&self, estate: &Estate, whole: Handle, step: &Step) -> Option<String> {
        if let Some(parent) = estate.parent(whole) {
            return Some(format!("it is now a part of the {}", Target::from(&estate[parent])));
        }
        if self.set.cluster_names().any(|name| estate[whole].tags.for_cluster(name) == Some(SHARED)) {
            return Some("the cluster's key on it now says `shared`".into());
        }
        let reviewed: FxHashSet<(Kind, &str)> = step.parts().iter().map(|part| (part.kind, part.id.as_str())).collect();
        members(estate, whole).into_iter().find_map(|member| {
            let resource = &estate[member];
            let listed_parts = estate.parts(member).iter().map(|&part| (estate[part].kind(), estate[part].id.as_str()));
            // Load balancers and nodes take and drop interfaces all day, and those hold nothing.
            let is_new = |part: &(Kind, &str)| part.0 != Kind::NetworkInterface && !reviewed.contains(part);
            if let Some((kind, id)) = listed_parts.chain(named_parts(resource)).find(is_new) {
                return Some(format!("the {} {id} would go with it, and is not in the change set", kind.noun()));
            }
            let objection = self.objection_to(resource)?;
            Some(if member == whole {
                format!("it {objection}")
            } else {
                format!("its {} {objection}", Target::from(resource))
            })
        })
    }

    fn objection_to(&self, resource: &Resource) -> Option<String> {
        let is_foreign = |name: &str| self.set.cluster_names().all(|own| own != name);
        if let Some(mark) = marks(resource.kind(), &resource.tags).find(|mark| is_foreign(mark.cluster)) {
            return Some(format!("is now tagged `{}={}` for cluster {}", mark.key, mark.value, mark.cluster));
        }
        if let Some(key) = [KEEP_KEY, STACK_NAME_KEY, STACK_ID_KEY].into_iter().find(|key| resource.tags.contains(key))
        {
            return Some(format!("is now tagged `{key}`"));
        }
        if resource.tags_unread {
            return Some("has tags that could not be read".into());
        }
        match (resource.is_protected, resource.kind()) {
            (Some(true), _) => Some("has deletion protection, which cotenant never lifts".into()),
            (None, Kind::Instance | Kind::LoadBalancer) => {
                Some("has a protection setting that could not be read".into())
            }
            _ => None,
        }
    }

    fn user(&self, estate: &Estate, whole: Handle, is_gone_by_then: &dyn Fn(StepNumber) -> bool) -> Option<String> {
        let deletion_of = |user: &Resource| {
            let own = self.deleted_in.get(&(user.kind(), user.id.as_str()));
            // An interface outlives its parent for a while, and AWS makes the deletion wait for it.
            own.or_else(|| match &user.detail {
                Detail::NetworkInterface(interface) => match &interface.instance {
                    Some(instance) => self.deleted_in.get(&(Kind::Instance, instance.as_str())),
                    None => self.described_as.get(interface.description.rsplit(' ').next()?),
                },
                _ => None,
            })
            .copied()
        };
        let mut users = outside_users(estate, whole).into_iter().map(|user| &estate[user]);
        if let Some(user) = users.find(|user| !deletion_of(user).is_some_and(is_gone_by_then)) {
            return Some(format!("the {} needs it", Target::from(user)));
        }
        if let Some(gateway) = associated_private_gateway(&estate[whole]) {
            return Some(format!("the gateway {gateway} needs it"));
        }
        let id = estate[whole].id.as_str();
        estate.referring_groups(whole).iter().map(|&referrer| &estate[referrer]).find_map(|referrer| {
            let planned = self.revoked.get(&(referrer.id.as_str(), id)).map_or(&[][..], Vec::as_slice);
            let rule = rules_naming(referrer, id).find(|rule| !planned.iter().any(|own| own.is_same(rule)))?;
            Some(format!("{} has a new rule for {rule}", referrer.id))
        })
    }
}

/// Whether AWS shows what the action is meant to bring about.
pub fn is_accomplished(action: &Action, resource: Option<&Resource>) -> bool {
    match action {
        Action::Delete { .. } => resource.is_none(),
        Action::Tag { tag, value, .. } => resource.is_some_and(|own| own.tags.get(tag) == Some(value)),
        Action::Untag { tag, .. } => resource.is_none_or(|own| !own.tags.contains(tag)),
        Action::Revoke { rule } => resource.is_none_or(|own| !has_rule(own, rule)),
        Action::Authorize { rule } => resource.is_some_and(|own| has_rule(own, rule)),
        Action::Hold { .. } | Action::Release { .. } => true,
    }
}

fn has_rule(resource: &Resource, rule: &GroupRule) -> bool {
    matches!(&resource.detail, Detail::SecurityGroup(group) if group.rules.iter().any(|own| own.is_same(rule)))
}

/// How a condition fails, for those that one resource alone decides.
fn broken_on(resource: &Resource, condition: &Condition) -> Option<String> {
    match condition {
        Condition::Tagged { tag, value } => match resource.tags.get(tag) {
            None => Some(format!("it no longer has the tag `{tag}`")),
            Some(now) => (now != value).then(|| format!("its tag `{tag}` is now `{now}`, not `{value}`")),
        },
        Condition::Untagged { tag } => {
            resource.tags.get(tag).map(|now| format!("someone has tagged it `{tag}={now}` since"))
        }
        Condition::HasRule { rule } => (!has_rule(resource, rule)).then(|| format!("it has no rule for {rule}")),
        // The AWS CLI and the SDK round times differently.
        Condition::Created { at } => (resource.created)
            .filter(|created| created.duration_since(*at).abs().as_secs() > 0)
            .map(|created| format!("it was made again under the same name, at {created}")),
        Condition::GroupExists { .. } | Condition::Exclusive | Condition::Unused | Condition::Deletable { .. } => None,
    }
}
