use super::{Cause, Finding};
use crate::base::words::command;
use crate::base::{Rule, Severity};
use crate::kinds::Origin;
use crate::ownership::{Picture, Status};

pub(super) fn check(picture: &Picture, findings: &mut Vec<Finding>) {
    for (id, cluster) in picture.clusters().filter(|(_, cluster)| cluster.status.is_gone()) {
        let (name, is_abandoned) = (&cluster.name, cluster.status == Status::Abandoned);
        let flag = if is_abandoned { "--abandoned" } else { "" };
        let teardown = format!("`{}`", command("teardown", name, flag));
        let cause = Cause::of_dead(picture, id);
        for handle in picture.owned(id).filter(|&handle| picture.estate.parent(handle).is_none()) {
            let resource = &picture.estate[handle];
            if resource.origin != Origin::Aws {
                continue;
            }
            let (message, help, brief) = if resource.kind().holds_data() {
                (
                    format!("The cluster {name} no longer exists, but its data does, and is still billed."),
                    format!("if nobody needs the data, {teardown} deletes what you name with `--delete-data ID`"),
                    "Its data is left, and is still billed.",
                )
            } else if is_abandoned {
                (
                    format!(
                        "The control plane of {name} is gone, but what it made still runs and is billed. Nothing is left to remove it."
                    ),
                    format!("{teardown} plans the removal"),
                    "These are left, and what still runs is billed.",
                )
            } else {
                (
                    format!(
                        "The cluster {name} no longer exists, but left resources behind. They may be billed, and they hold the network that they are in."
                    ),
                    format!(
                        "{teardown} plans their removal. If {name} is another name of a running cluster, list it under that cluster's `aliases` in cotenant.toml"
                    ),
                    "These are left. They may be billed, and they hold the network that they are in.",
                )
            };
            let finding = Finding::new(Rule::Orphan, Severity::Warning, message).help(help).on(resource).cluster(name);
            findings.push(Finding { bill: picture.estate.bill(handle), ..finding.caused_by(cause.clone(), brief) });
        }
    }
}
