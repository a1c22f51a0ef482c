//! DNS records that a cluster left and is not known to own. Every name in a zone repeats the zone's, so a
//! name is judged more narrowly here than elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use super::remedy::Remedy;
use super::subject::Subject;
use super::{Leftover, Tie};
use crate::base::Severity;
use crate::estate::Handle;
use crate::kinds::{DnsRecord, Origin};
use crate::ownership::Owner;
use crate::programs::kops::dns::{OWNER_PREFIX, clusters_named_by};
use crate::rules::dangling_record;

pub(super) fn find(subject: &Subject) -> BTreeMap<Handle, Leftover> {
    let (picture, estate) = (subject.picture, &subject.picture.estate);
    let mut findings = Vec::new();
    dangling_record::check(picture, &mut findings);
    let sure = findings.iter().filter(|own| own.severity == Severity::Warning);
    let dangling: BTreeSet<&str> = sure.filter_map(|own| own.resource.as_deref()).collect();

    let mut found = BTreeMap::new();
    for (handle, record) in estate.records() {
        // A registry record is listed with what it covers.
        let is_ownerless = estate[handle].origin == Origin::Aws && picture.owner(handle) == Owner::Unknown;
        if !is_ownerless || !estate.registered_records(handle).is_empty() || serves_something(subject, handle) {
            continue;
        }
        let (is_dangling, registry) = (dangling.contains(estate[handle].id.as_str()), estate.registry_records(handle));
        let (cluster, tie) = match named_cluster(subject, handle, record, is_dangling) {
            Some(name) => (subject.wants(name, &estate[handle].scope, None), Tie::Named),
            None if is_dangling && !registry.is_empty() => (None, Tie::Nameless),
            None => continue,
        };
        for &own in [handle].iter().chain(registry).filter(|_| cluster.is_some() || tie == Tie::Nameless) {
            found.insert(own, Leftover::of(picture, own, cluster, tie, Remedy::Record));
        }
    }
    found
}

/// A name that was moved to the successor keeps its old owner id.
fn serves_something(subject: &Subject, record: Handle) -> bool {
    let picture = subject.picture;
    picture.estate.pointers(record).iter().any(|own| {
        let is_wanted = matches!(picture.owner(own.target), Owner::Cluster(cluster) if subject.wants_cluster(cluster));
        picture.estate[own.target].origin == Origin::Aws && !is_wanted
    })
}

fn named_cluster<'a>(subject: &Subject<'a>, handle: Handle, record: &DnsRecord, is_dangling: bool) -> Option<&'a str> {
    let owner_id = subject.picture.estate.dns_owner_id(handle).or(record.registry_owner());
    let owner_id = owner_id.map(|id| id.strip_prefix(OWNER_PREFIX).unwrap_or(id));
    let first_label = record.name.split('.').next().unwrap_or_default();
    let by_owner = owner_id.and_then(|id| subject.known(id));
    let by_domain = clusters_named_by(record).filter(|name| name.contains('.')).filter_map(|name| subject.known(name));
    let by_label = is_dangling.then(|| subject.named_in(first_label)).flatten();
    by_domain.chain(by_owner).chain(by_label).max_by_key(|&name| (name.len(), name))
}
