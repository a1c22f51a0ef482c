use super::Finding;
use crate::base::tags::{TAG_LIMIT, cluster_of_key};
use crate::base::words::count;
use crate::base::{Rule, Severity};
use crate::ownership::{Picture, Status};

const NEARLY_FULL: usize = 45;

pub(super) fn check(picture: &Picture, findings: &mut Vec<Finding>) {
    for (handle, resource) in picture.estate.resources() {
        for (scope, tags) in resource.views().filter(|(_, tags)| tags.slots_used() >= NEARLY_FULL) {
            let named = tags.iter().filter_map(|(key, _)| {
                picture.cluster_meant(cluster_of_key(key)?, scope, picture.estate.vpc_of(handle))
            });
            let stale = named.filter(|&cluster| picture[cluster].status == Status::Absent).count();
            let help = match stale {
                0 => "no key of an absent cluster is among them, so `cotenant gc` cannot help; `cotenant who --id ID` shows who writes and reads each tag".into(),
                _ => format!("`cotenant gc` can free up to {}, taken by clusters that no longer exist", count(stale, "slot")),
            };
            let (used, noun) = (tags.slots_used(), resource.kind().noun());
            let message = format!(
                "This {noun} has {used} of its {TAG_LIMIT} tags. Once it is full, AWS refuses the next cluster's key."
            );
            findings.push(Finding::new(Rule::TagLimit, Severity::Warning, message).help(help).on(resource));
        }
    }
}
