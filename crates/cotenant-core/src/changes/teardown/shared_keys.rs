//! The last steps of a teardown: taking the cluster's tags off what it borrowed.

use std::collections::{BTreeMap, BTreeSet};

use super::Selection;
use super::vetoes::Vetoes;
use crate::changes::{Draft, Step, View, installer};
use crate::claims::{Ledger, TagPlace, releases};
use crate::estate::tags::{SHARED, cluster_key, cluster_of_key};
use crate::estate::{Handle, Kind, Tags};

pub(super) fn add_untagging(draft: &mut Draft, vetoes: &Vetoes, selection: &Selection, ledger: &Ledger) {
    let (picture, cluster, estate) = (vetoes.picture, vetoes.cluster, &vetoes.picture.estate);
    let keys: Vec<String> = picture[cluster].names().map(cluster_key).collect();
    let mut steps: Vec<(Option<Handle>, Step)> = Vec::new();
    for &handle in selection.kept.keys() {
        let resource = &estate[handle];
        for (scope, tags) in resource.views() {
            for key in keys.iter().filter(|key| tags.get(key) == Some(SHARED)) {
                if ledger.entry(&TagPlace::new(scope, resource.kind(), &resource.id, key)).is_some() {
                    continue;
                }
                let declared = || {
                    let address =
                        picture.tag_managers(handle, scope, key).into_iter().find_map(|manager| manager.address)?;
                    Some(format!("Terraform declares it, or has it in its state, as {address}; remove it there"))
                };
                let elsewhere =
                    || (!scope.may_be(vetoes.home)).then(|| format!("only {scope} sees this tag; plan again there"));
                match declared().or_else(elsewhere).or_else(|| vetoes.out_of_reach(handle)) {
                    Some(reason) => draft.keep_tag(resource, key, reason),
                    None => {
                        let reason = format!("{} borrowed it, and is leaving", picture[cluster].name);
                        steps.push((Some(handle), Step::untag(View { resource, scope, tags }, key, SHARED, reason)));
                    }
                }
            }
        }
    }
    for release in releases(picture, ledger, cluster) {
        let place = &release.place;
        let handle = estate.resolve(&place.scope, place.kind, &place.resource);
        let obstacle = match handle {
            _ if !place.scope.may_be(vetoes.home) => Some(format!("it is held in {}; release it there", place.scope)),
            Some(handle) if vetoes.choices.vpc.is_some() => vetoes.out_of_reach(handle),
            None if vetoes.choices.vpc.is_some() => Some("it may be in another VPC".into()),
            _ => None,
        };
        match (obstacle, handle) {
            (None, _) => {
                steps.push((handle, Step::leased(estate, place, release.lease, release.write.as_ref(), release.reason)))
            }
            (Some(reason), Some(handle)) => draft.keep_tag(&estate[handle], &place.key, reason),
            (Some(reason), None) => {
                draft.note(format!("The claim of `{}` on {} stays: {reason}.", place.key, place.resource))
            }
        }
    }

    let shields = shields(vetoes, selection, &steps);
    for (at, (handle, step)) in steps.into_iter().enumerate() {
        match (handle.filter(|_| shields.contains(&at)), step.action.tag()) {
            (Some(handle), Some((key, _))) => {
                draft.keep_tag(&estate[handle], key, "it still shields this from `kops delete cluster`")
            }
            _ => drop(draft.push(Step { after_all: true, ..step })),
        }
    }
}

/// The places of the steps that would let the installer's delete take what it now leaves.
fn shields(vetoes: &Vetoes, selection: &Selection, steps: &[(Option<Handle>, Step)]) -> BTreeSet<usize> {
    let (picture, cluster) = (vetoes.picture, vetoes.cluster);
    let taken_with = |tags: &BTreeMap<Handle, Tags>| {
        installer::would_delete(picture, cluster, &|handle| selection.takes(picture, handle), tags)
    };
    let is_own_key = |key: &str| cluster_of_key(key).is_some_and(|name| picture[cluster].goes_by(name));
    let (mut retagged, mut shields) = (BTreeMap::new(), BTreeSet::new());
    let taken_anyway = taken_with(&retagged);
    // kops reaches gateways through tables and addresses through gateways, so each is judged with
    // the keys before it already settled.
    let stage_of = |step: &Step| [Kind::NatGateway, Kind::Address].iter().position(|&kind| kind == step.target.kind);
    for stage in [None, Some(0), Some(1)] {
        let of_stage = steps
            .iter()
            .enumerate()
            .filter(|(_, (_, step))| stage_of(step) == stage && step.action.written_key().is_some_and(is_own_key));
        let of_stage: Vec<(usize, Handle, &Step)> =
            of_stage.filter_map(|(at, (handle, step))| Some((at, (*handle)?, step))).collect();
        for &(_, handle, step) in &of_stage {
            step.action.apply_to(retagged.entry(handle).or_insert_with(|| picture.estate[handle].tags.clone()));
        }
        let taken = taken_with(&retagged);
        for (at, handle, _) in
            of_stage.into_iter().filter(|(_, handle, _)| taken.contains(handle) && !taken_anyway.contains(handle))
        {
            retagged.remove(&handle);
            shields.insert(at);
        }
    }
    shields
}
