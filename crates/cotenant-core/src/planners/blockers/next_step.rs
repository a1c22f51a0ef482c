//! What ends one link of the chain, by the way that the holder's owner works.

use super::Grip;
use crate::base::words::{command, flag, list};
use crate::changes::users::rules_naming;
use crate::estate::Handle;
use crate::kinds::{Detail, Kind, Resource};
use crate::ownership::{ClusterId, Owner, Picture, Status};

pub(super) enum NextStep {
    /// One apply does this for any number of a root's resources.
    Destroy {
        root: String,
        address: String,
    },
    Other(String),
}

pub(super) fn next_step(picture: &Picture, holder: Handle, held: Handle, grip: Grip) -> NextStep {
    let estate = &picture.estate;
    let (resource, id) = (&estate[holder], &estate[held].id);
    let edit = match grip {
        Grip::Reference if resource.kind() == Kind::DnsRecord => Some("point the record elsewhere or delete it".into()),
        Grip::Rule => return NextStep::Other(end_rules(picture, holder, held)),
        Grip::Association => Some(format!("end its association with {id}")),
        Grip::Route => Some(format!("remove or redirect its routes to {id}")),
        Grip::Reference if estate[held].kind() == Kind::Vpc => None,
        Grip::Reference => Some(format!("make it stop naming {id}")),
        Grip::Occupies
            if estate[held].kind() == Kind::SecurityGroup
                && !matches!(picture.owner(holder), Owner::Cluster(_) | Owner::Aws) =>
        {
            Some(format!("give it another group than {id}, or delete it"))
        }
        Grip::Occupies | Grip::Contains | Grip::PublicAddress => None,
    };
    let owner = picture.named_owner(holder).name.unwrap_or_default();
    let makers: Vec<&str> = estate.makers(holder).iter().map(|found| found.entry.address.as_str()).collect();
    let makers = Some(makers.join(" or ")).filter(|all| !all.is_empty());
    let address =
        estate.managers(holder).next().map(|found| &found.entry.address).or(makers.as_ref()).unwrap_or(&resource.id);
    NextStep::Other(match (picture.owner(holder), edit) {
        (Owner::Terraform, None) => return NextStep::Destroy { root: owner, address: address.clone() },
        (Owner::Terraform, Some(edit)) => format!("in the code of {address} in {owner}, {edit}"),
        (Owner::CloudFormation, None) => format!("delete the stack {owner}, or take this out of it"),
        (Owner::CloudFormation, Some(edit)) => format!("in the stack {owner}, {edit}"),
        (Owner::Cluster(cluster), None) => through_cluster(picture, cluster, holder),
        (Owner::Cluster(cluster), Some(edit)) => format!("{edit}, or remove its cluster with {}", teardown(picture, cluster)),
        (Owner::Aws, _) if owner == "GuardDuty" => {
            "delete it once nothing runs in the VPC; GuardDuty made it, and recent Terraform AWS providers remove it on destroy".into()
        }
        (Owner::Aws, _) => match &resource.detail {
            Detail::NetworkInterface(own) if !own.description.is_empty() => {
                format!("delete what an AWS service made it for, which it describes as \"{}\"", own.description)
            }
            _ => "delete what an AWS service made it for".into(),
        },
        (Owner::Contested, _) => format!("settle who owns it first; `cotenant who {}` shows the evidence", flag("--id", &resource.id)),
        (Owner::Unknown, edit) => format!("find out who made it, then {}", edit.as_deref().unwrap_or("delete it")),
    })
}

fn end_rules(picture: &Picture, holder: Handle, held: Handle) -> String {
    let rules: Vec<_> = rules_naming(&picture.estate[holder], &picture.estate[held].id).collect();
    let text = list(&rules);
    if let Some(found) = rules.iter().find_map(|rule| picture.declaring_rule(holder, rule).next()) {
        return format!("remove the rule for {text} from {} in {}, and apply", found.entry.address, found.root.name);
    }
    match (picture.owner(holder), picture.owner(held)) {
        (Owner::CloudFormation, _) => format!("remove the rule for {text} from the stack's template, and update it"),
        (_, Owner::Cluster(cluster)) => format!("revoke {text}; {} does that", teardown(picture, cluster)),
        _ => format!("revoke {text}, and nothing else in that group"),
    }
}

/// A running controller would make its resource again, so the object behind it has to go.
fn through_cluster(picture: &Picture, cluster: ClusterId, holder: Handle) -> String {
    let (name, resource) = (&picture[cluster].name, &picture.estate[holder]);
    if resource.kind().holds_data() {
        return format!(
            "save its data, then run {} with `{}`",
            teardown(picture, cluster),
            flag("--delete-data", &resource.id)
        );
    }
    if picture[cluster].status != Status::Running {
        return format!("run {}", teardown(picture, cluster));
    }
    if resource.kind() == Kind::DnsRecord {
        return format!(
            "{name} is running and would write the record again: remove the name or the cluster, then delete it"
        );
    }
    match object_behind(resource) {
        Some((object, called)) => format!("delete the {object} `{called}` in {name}, while its controller runs"),
        None if picture[cluster].control_plane.is_some_and(|own| picture.owner(own) == Owner::Terraform) => {
            format!("once Terraform has destroyed {name}, run {}", teardown(picture, cluster))
        }
        None => format!("{name} is running: destroy it with its own tool, then run {}", teardown(picture, cluster)),
    }
}

/// The kind and the name of the Kubernetes object that a controller made the resource for.
pub(crate) fn object_behind(resource: &Resource) -> Option<(&'static str, &str)> {
    const OBJECTS: [(&str, &str); 6] = [
        ("kubernetes.io/service-name", "Service"),
        ("service.k8s.aws/stack", "Service"),
        ("ingress.k8s.aws/stack", "Ingress or Ingress group"),
        ("gateway.k8s.aws.alb/stack", "Gateway"),
        ("gateway.k8s.aws.nlb/stack", "Gateway"),
        ("karpenter.sh/nodepool", "NodePool"),
    ];
    OBJECTS.iter().find_map(|&(key, object)| Some((object, resource.tags.get(key)?)))
}

fn teardown(picture: &Picture, cluster: ClusterId) -> String {
    let flags = if picture[cluster].status == Status::Abandoned { "--abandoned" } else { "" };
    format!("`{}`", command("teardown", &picture[cluster].name, flags))
}
