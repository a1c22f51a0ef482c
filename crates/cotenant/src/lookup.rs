//! Finds what a user names on the command line, or says what is nearest.

use cotenant_core::base::words::{list, literals, nearest};
use cotenant_core::estate::{Coverage, Estate, Handle};
use cotenant_core::kinds::{Kind, Resource};
use cotenant_core::ownership::{ClusterId, Picture};

use crate::failure::{Failure, Result};
use crate::output::describe_unread_modules;

const ONE_SCOPE: &str = "read one account and region at a time";

/// Every cluster of this name. There are several when accounts or regions repeat it.
pub fn clusters<'a>(picture: &'a Picture, name: &str) -> Result<&'a [ClusterId]> {
    let named = picture.clusters_named(name);
    if named.is_empty() {
        if picture.after_apply().is_some_and(|after| !after.clusters_named(name).is_empty()) {
            return Err(only_in_code(picture, "cluster", name));
        }
        let known = picture.clusters().map(|(_, cluster)| cluster.name.as_str());
        return Err(not_found(picture, "cluster", name, known));
    }
    Ok(named)
}

/// Every resource with this id or, failing that, with this Terraform address. A load balancer or target group is also
/// found by its name.
pub fn find(estate: &Estate, id: &str) -> Vec<Handle> {
    let mut found: Vec<Handle> = estate.find(id).collect();
    if found.is_empty() {
        let by_arn = estate.of_kind(Kind::LoadBalancer).chain(estate.of_kind(Kind::TargetGroup));
        found.extend(by_arn.filter(|(_, resource)| resource.name() == Some(id)).map(|(handle, _)| handle));
    }
    if found.is_empty() {
        let has_address = |&(handle, resource): &(Handle, &Resource)| {
            resource.id_in_root() == id || estate.managers(handle).any(|manager| manager.entry.address == id)
        };
        found.extend(estate.resources().filter(has_address).map(|(handle, _)| handle));
    }
    found
}

/// What [`find`] gives, which must be something.
pub fn resources(picture: &Picture, id: &str) -> Result<Vec<Handle>> {
    let found = find(&picture.estate, id);
    if found.is_empty() {
        if picture.after_apply().is_some_and(|after| !find(&after.estate, id).is_empty()) {
            return Err(only_in_code(picture, "resource", id));
        }
        let known = picture.estate.resources().map(|(_, resource)| resource.id.as_str());
        return Err(not_found(picture, "resource", id, known));
    }
    Ok(found)
}

/// The one cluster of this name.
pub fn cluster(picture: &Picture, name: &str) -> Result<ClusterId> {
    match clusters(picture, name)? {
        &[only] => Ok(only),
        several => {
            Err(ambiguous(name, several.iter().map(|&cluster| picture[cluster].scope.to_string())).hint(ONE_SCOPE))
        }
    }
}

/// The one resource with this id.
pub fn resource(picture: &Picture, id: &str) -> Result<Handle> {
    let (estate, mut found) = (&picture.estate, resources(picture, id)?);
    // A launch template often has the name of its Auto Scaling group, but it has an id to go by too.
    if found.iter().any(|&handle| estate[handle].id == id) {
        found.retain(|&handle| estate[handle].id == id);
    }
    if let [only] = found[..] {
        return Ok(only);
    }
    let several = || found.iter().map(|&handle| &estate[handle]);
    let places = found.iter().map(|&handle| {
        let (resource, manager) = (&estate[handle], estate.managers(handle).find(|own| own.entry.address == id));
        let root =
            manager.map(|own| own.root.name.clone()).or(resource.declared.as_ref().map(|own| own.root.to_string()));
        root.unwrap_or_else(|| format!("{} ({})", resource.scope, resource.kind().noun()))
    });
    let names =
        several().flat_map(|own| [Some(&own.id), own.arn.as_ref()].into_iter().flatten().find(|name| *name != id));
    let unique: Vec<&str> = names.map(String::as_str).filter(|name| estate.find(name).count() == 1).collect();
    let is_in_one_scope = several().all(|own| own.scope == estate[found[0]].scope);
    Err(ambiguous(id, places)
        .maybe_hint((!unique.is_empty()).then(|| format!("these each name one: {}", literals(unique))))
        .maybe_hint((!is_in_one_scope).then_some(ONE_SCOPE)))
}

fn not_found<'a>(picture: &Picture, noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    let (alike, coverage) = (nearest(name, known), &picture.estate.coverage);
    Failure::new(format!("no input tells of the {noun} `{name}`"))
        .maybe_hint((!alike.is_empty()).then(|| format!("the nearest names: {}", literals(alike))))
        .and_unread(coverage)
}

fn only_in_code(picture: &Picture, noun: &str, name: &str) -> Failure {
    let failure = Failure::new(format!("only the code tells of the {noun} `{name}`, and this is about what exists"));
    failure.and_unread(&picture.estate.coverage)
}

impl Failure {
    /// Adds what was not read, where the thing that is missed may be.
    pub fn and_unread(self, coverage: &Coverage) -> Self {
        let modules = describe_unread_modules(&coverage.unread_modules);
        let gaps = (!coverage.gaps.is_empty()).then(|| list(coverage.gaps.iter().map(|gap| &gap.subject)));
        self.maybe_hint(modules.map(|modules| format!("add `--fetch-modules` to read {modules}")))
            .maybe_hint((!coverage.has_aws()).then_some("add `--live` or a snapshot to read AWS"))
            .maybe_hint(gaps.map(|gaps| format!("not read: {gaps}")))
    }
}

fn ambiguous(name: &str, places: impl Iterator<Item = String>) -> Failure {
    Failure::new(format!("`{name}` exists in {}", list(places)))
}
