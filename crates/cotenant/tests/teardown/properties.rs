//! The promises of a teardown, over seeded random estates.

use std::collections::BTreeSet;

use cotenant_core::changes::recheck::{Rechecker, Verdict};
use cotenant_core::changes::teardown::{self, Choices, Request};
use cotenant_core::changes::{Action, ChangeSet, Condition, Schedule, Step, checker};
use cotenant_core::estate::{Detail, Estate, Kind, tags};
use cotenant_core::ownership::Picture;

use crate::random_estate::{Maker, NEIGHBOUR, RandomEstate};

const ESTATES: u64 = 400;

fn plan(estate: &RandomEstate, seed: u64) -> ChangeSet {
    let choices = Choices { delete_data: estate.delete_data.clone(), vpc: None };
    let request = Request { cluster: "blue".into(), choices, allows_running: true, ..Request::default() };
    let picture = Picture::new(Estate::new(estate.facts()));
    teardown::plan(&picture, &request, jiff::Timestamp::now())
        .unwrap_or_else(|refusal| panic!("seed {seed}: {refusal:?}"))
}

fn deleted(set: &ChangeSet) -> BTreeSet<String> {
    set.steps.iter().filter(|step| step.is_deletion()).map(|step| step.target.id.clone()).collect()
}

fn exists(estate: &RandomEstate, id: &str) -> bool {
    estate.world.inventory.resources.iter().any(|own| own.id == id)
}

/// Takes a step as AWS would, and fails where AWS would refuse it.
fn take(estate: &mut RandomEstate, step: &Step, seed: u64) {
    let id = step.target.id.as_str();
    match &step.action {
        Action::Delete { parts } => {
            for need in estate.needs.iter().filter(|need| need.is_enforced && estate.whole(&need.needed) == id) {
                assert!(
                    estate.whole(&need.user) == id || !exists(estate, &need.user),
                    "seed {seed}: `{step}` meets {need:?}"
                );
            }
            for other in estate.world.inventory.resources.iter().filter(|other| other.id != id) {
                let names_it = matches!(&other.detail, Detail::SecurityGroup(own) if own.rules.iter().any(|rule| rule.peer_group() == Some(id)));
                assert!(!names_it, "seed {seed}: `{step}` meets a rule of {}", other.id);
            }
            let going: BTreeSet<String> =
                estate.makers.keys().filter(|other| estate.whole(other) == id).cloned().collect();
            let announced = parts.iter().map(|part| part.id.clone()).chain([id.to_owned()]).collect();
            assert_eq!(going, announced, "seed {seed}: the parts of `{step}`");
            estate.world.inventory.resources.retain(|own| !going.contains(&own.id));
            for resource in &mut estate.world.inventory.resources {
                match &mut resource.detail {
                    Detail::Volume(volume) => volume.instances.retain(|own| !going.contains(own)),
                    Detail::TargetGroup(group) => group.load_balancers.retain(|own| !going.contains(own)),
                    _ => {}
                }
            }
        }
        Action::Revoke { rule } if exists(estate, id) => {
            assert!(!matches!(estate.makers[id], Maker::Terraform | Maker::Stack), "seed {seed}: `{step}`");
            let Detail::SecurityGroup(group) = &mut estate.world.get(id).detail else {
                panic!("seed {seed}: `{step}`")
            };
            group.rules.retain(|own| own != rule);
        }
        Action::Revoke { .. } => {}
        Action::Untag { tag, value } => {
            assert_eq!((tag.as_str(), value.as_str()), ("kubernetes.io/cluster/blue", "shared"), "seed {seed}");
            assert_eq!(estate.world.get(id).tags.remove(tag).as_ref(), Some(value), "seed {seed}");
        }
        _ => panic!("seed {seed}: `{step}`"),
    }
}

#[test]
fn exactly_what_is_owned_and_unneeded_goes_in_a_valid_order_and_then_nothing_is_left_to_do() {
    let (mut kinds_deleted, mut kept_though_owned, mut rings) = (BTreeSet::new(), 0, 0);
    for seed in 0..ESTATES {
        let mut estate = RandomEstate::new(seed);
        let set = plan(&estate, seed);
        assert_eq!(deleted(&set), estate.expected(), "seed {seed}");
        for (id, _) in estate.makers.iter().filter(|(id, maker)| **maker == Maker::Blue && estate.whole(id) == *id) {
            let is_listed_as_kept = set.kept.iter().any(|kept| kept.target.id == *id && kept.tag.is_none());
            assert_ne!(is_listed_as_kept, deleted(&set).contains(id), "seed {seed}: {id}");
            kept_though_owned += usize::from(is_listed_as_kept);
        }
        for step in &set.steps {
            take(&mut estate, step, seed);
            kinds_deleted.extend(step.is_deletion().then_some(step.target.kind));
            rings += usize::from(step.is_deletion() && guards(step).next().is_some());
        }
        assert_eq!(plan(&estate, seed).steps, [], "seed {seed}");
    }
    assert!(
        kinds_deleted.len() >= 16 && kinds_deleted.contains(&Kind::Vpc),
        "the estates are too alike: {kinds_deleted:?}"
    );
    assert!(
        kept_though_owned > 500 && rings > 20,
        "the estates are too easy: {kept_though_owned} kept, {rings} in rings"
    );
}

#[test]
fn the_checker_catches_a_planner_that_takes_too_much_or_in_the_wrong_order() {
    let (mut overreaches, mut reversals) = (0, 0);
    for seed in 0..ESTATES / 4 {
        let estate = RandomEstate::new(seed);
        let (set, picture) = (plan(&estate, seed), Picture::new(Estate::new(estate.facts())));
        let choices = Choices { delete_data: estate.delete_data.clone(), vpc: None };
        let is_caught = |steps: Vec<Step>| {
            !checker::faults(&picture, picture.clusters_named("blue")[0], &choices, &ChangeSet { steps, ..set.clone() })
                .is_empty()
        };
        let Some(last) = set.steps.iter().rfind(|step| step.is_deletion()) else { continue };
        let doomed = deleted(&set);
        for (_, staying) in picture.estate.resources().filter(|(_, own)| !doomed.contains(estate.whole(&own.id))) {
            let mut extra = last.clone();
            (extra.number, extra.target, extra.action) =
                (set.steps.len() + 1, staying.into(), Action::Delete { parts: Vec::new() });
            assert!(is_caught([set.steps.clone(), vec![extra]].concat()), "seed {seed}: {}", staying.id);
            overreaches += 1;
        }
        if doomed.iter().any(|id| id.starts_with("vpc-")) {
            let mut reversed: Vec<Step> = set.steps.iter().rev().cloned().collect();
            reversed.iter_mut().zip(1..).for_each(|(step, number)| step.number = number);
            assert!(is_caught(reversed), "seed {seed}");
            reversals += 1;
        }
    }
    assert!(overreaches > 500 && reversals > 3, "{overreaches} {reversals}");
}

fn guards(step: &Step) -> impl Iterator<Item = usize> {
    step.requires
        .iter()
        .filter_map(|condition| if let Condition::Deletable { step } = condition { Some(*step) } else { None })
}

#[test]
fn what_a_neighbour_tags_after_planning_survives_with_all_that_it_needs() {
    let mut tagged = 0;
    for seed in 0..ESTATES {
        let mut estate = RandomEstate::new(seed);
        let set = plan(&estate, seed);
        let doomed = deleted(&set);
        let going: Vec<String> = estate.makers.keys().filter(|id| doomed.contains(estate.whole(id))).cloned().collect();
        let Some(claimed) = fastrand::Rng::with_seed(seed).choice(going) else { continue };
        estate.world.get(&claimed).tags.insert(tags::cluster_key(NEIGHBOUR), tags::SHARED);
        tagged += 1;

        let (rechecker, mut schedule, mut done) = (Rechecker::new(&set), Schedule::new(&set), BTreeSet::new());
        while let Some(number) = schedule.take() {
            let (step, now) = (set.step(number), &estate.world.inventory.resources);
            let is_guard_broken = guards(step).any(|later| {
                matches!(rechecker.judge_deletion(set.step(later), now.clone(), &|_| true), Verdict::Skip(_))
            });
            let is_gone_by_then =
                |other| other == number || done.contains(&other) || guards(step).any(|later| later == other);
            if is_guard_broken
                || (step.is_deletion()
                    && rechecker.judge_deletion(step, now.clone(), &is_gone_by_then) != Verdict::Proceed)
            {
                schedule.abandon(number);
            } else {
                take(&mut estate, step, seed);
                schedule.finish(number);
                done.insert(number);
            }
        }
        let survivors: BTreeSet<String> = doomed.iter().filter(|id| exists(&estate, id)).cloned().collect();
        let needed = estate.with_all_they_need([claimed.clone()].into_iter());
        assert_eq!(survivors, &needed & &doomed, "seed {seed}: {claimed} was tagged");
        let revoked = done.iter().filter_map(|&number| {
            if let Action::Revoke { rule } = &set.step(number).action { rule.peer_group() } else { None }
        });
        assert_eq!(revoked.filter(|group| survivors.contains(*group)).count(), 0, "seed {seed}");
    }
    assert!(tagged > ESTATES / 2);
}
