//! Asks what the cluster's own installer would delete after a change.

use std::collections::{BTreeMap, BTreeSet};

use crate::estate::tags::{LEGACY_KEY, SHARED};
use crate::estate::{Handle, Kind, Tags};
use crate::ownership::{ClusterId, Picture};

/// Those of the retagged resources that `kops delete cluster` could reach and that no key shields.
pub(super) fn would_delete(
    picture: &Picture,
    cluster: ClusterId,
    is_gone: &dyn Fn(Handle) -> bool,
    retagged: &BTreeMap<Handle, Tags>,
) -> BTreeSet<Handle> {
    let name = &picture[cluster].name;
    let is_reached = |handle: Handle, tags: &Tags| {
        tags.get(LEGACY_KEY) == Some(name) || matches!(picture.estate[handle].kind(), Kind::NatGateway | Kind::Address)
    };
    let exposed = retagged.iter().filter(|&(&handle, tags)| {
        !is_gone(handle) && is_reached(handle, tags) && tags.for_cluster(name) != Some(SHARED)
    });
    exposed.map(|(&handle, _)| handle).collect()
}
