use super::Rule;
use crate::estate::state::Managed;
use crate::finding::{Finding, Severity};
use crate::ownership::{Picture, TagFight, Threat};

pub(super) fn check(picture: &Picture, findings: &mut Vec<Finding>) {
    findings.extend(picture.tag_fights().iter().map(|fight| report(picture, fight)));
}

fn report(picture: &Picture, fight: &TagFight) -> Finding {
    let (resource, key) = (&picture.estate[fight.resource], fight.key);
    let writer = picture.tag_writer(fight.resource, &resource.scope, key);
    let tag_resource =
        picture.declaring_tag(fight.resource, key).find(|found| matches!(found.entry.manages, Managed::Tag { .. }));
    let holder = picture.holds(fight.resource).find(|held| held.key == key);
    let origin = match (&tag_resource, holder, &writer) {
        (Some(found), ..) => format!("which a tag resource in {} writes", found.root.name),
        (_, Some(held), _) => format!("which the cluster {} has claimed", held.cluster),
        (_, _, Some(writer)) if writer.is_program => format!("which {writer} writes and will put back"),
        (_, _, Some(writer)) => format!("which comes from {writer}"),
        _ if fight.is_in_state => "which something else wrote, or the code no longer declares".to_owned(),
        _ => "which something else wrote".to_owned(),
    };
    let finding = |severity, message: String| Finding::new(Rule::TagFight, severity, message);
    let off_switch =
        writer.as_ref().and_then(|writer| writer.off_switch).map_or(String::new(), |switch| format!(". Or: {switch}"));
    let mut finding = match &fight.threat {
        Threat::Removes(location) => finding(Severity::Warning, format!("The next apply removes `{key}`, {origin}."))
            .at(location, "the key is neither declared nor ignored here")
            .help(format!("`cotenant fix` shows the smallest edit that keeps it{off_switch}")),
        Threat::Overwrites { location, .. } => {
            finding(Severity::Warning, format!("The next apply overwrites the value of `{key}`, {origin}."))
                .at(location, "the code sets another value here")
                .help(format!(
                    "agree on one value, or let `cotenant fix` leave the key to the other writer{off_switch}"
                ))
        }
        Threat::MayRemove => finding(
            Severity::Note,
            format!("Unless the code protects it, the next apply removes `{key}`, {origin}."),
        )
        .help(match fight.manager.root.code {
            Some(_) => {
                "the resource's tags could not be worked out from the code; `cotenant plan` can tell from a plan"
            }
            None => "give the Terraform code beside its state, and cotenant can tell",
        }),
    };
    finding.cluster = holder.map(|held| held.cluster.clone()).or(writer.and_then(|writer| writer.cluster));
    finding.on(resource).address(&fight.manager.root.name, &fight.manager.entry.address).tag(key)
}
