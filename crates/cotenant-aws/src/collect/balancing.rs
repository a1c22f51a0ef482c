//! Load balancers and target groups. Neither API can filter by VPC.

use std::collections::HashMap;

use cotenant_core::estate::{Detail, Kind, Resource, Tags};
use futures::future::{FutureExt, join, try_join_all};

use super::{Outcome, Select, in_batches, pages, unless_gone};
use crate::Session;
use crate::shapes::balancing::{ClassicLoadBalancer, LoadBalancer, TargetGroup};
use crate::shapes::{FromSdk, resources, sorted, tags};

const LIST_BALANCERS: &str = "elasticloadbalancing:DescribeLoadBalancers";
const LIST_TAGS: &str = "elasticloadbalancing:DescribeTags";

pub(super) async fn classic(session: &Session, select: Select<'_>) -> Outcome {
    let request = session.elb().describe_load_balancers().set_load_balancer_names(select.ids());
    let request = request.set_page_size(select.page_size(400));
    Ok(resources(pages!(
        session,
        LIST_BALANCERS,
        request,
        set_marker,
        next_marker,
        load_balancer_descriptions as ClassicLoadBalancer
    )))
}

pub(super) async fn load_balancers(session: &Session, select: Select<'_>) -> Outcome {
    let request = session.elbv2().describe_load_balancers().set_load_balancer_arns(select.ids());
    let request = request.set_page_size(select.page_size(400));
    Ok(resources(pages!(session, LIST_BALANCERS, request, set_marker, next_marker, load_balancers as LoadBalancer)))
}

pub(super) async fn target_groups(session: &Session, select: Select<'_>) -> Outcome {
    let request = session.elbv2().describe_target_groups().set_target_group_arns(select.ids());
    let (action, request) = ("elasticloadbalancing:DescribeTargetGroups", request.set_page_size(select.page_size(400)));
    Ok(resources(pages!(session, action, request, set_marker, next_marker, target_groups as TargetGroup)))
}

/// Adds tags, and a target group's targets. Either is kept when the other fails.
pub(super) async fn fill_in(session: &Session, kind: Kind, resources: &mut Vec<Resource>) -> Outcome<()> {
    let ids: Vec<String> = resources.iter().map(|resource| resource.id.clone()).collect();
    let groups = if kind == Kind::TargetGroup { ids.as_slice() } else { &[] };
    let targets: Vec<_> = groups.iter().map(|group| targets(session, group).map(unless_gone)).collect();
    let (tags, targets) = join(in_batches(&ids, |batch| tags_of(session, kind, batch)), try_join_all(targets)).await;
    let targets = targets.map(|all| {
        for (resource, targets) in resources.iter_mut().zip(all) {
            if let Detail::TargetGroup(group) = &mut resource.detail {
                group.targets = targets;
            }
        }
    });
    let mut tags: HashMap<String, Tags> = tags?.into_iter().collect();
    resources.retain_mut(|resource| {
        let Some(own) = tags.remove(&resource.id) else { return false };
        (resource.tags, resource.tags_unread) = (own, false);
        true
    });
    targets
}

/// An entry for each id, since the call fails if any is gone.
async fn tags_of(session: &Session, kind: Kind, ids: &[String]) -> Outcome<Vec<(String, Tags)>> {
    let mut found: HashMap<Option<String>, Tags> = if kind == Kind::ClassicLoadBalancer {
        let request = session.elb().describe_tags().set_load_balancer_names(Some(ids.to_vec()));
        let descriptions = session.call(LIST_TAGS, || request.clone().send()).await?.tag_descriptions;
        descriptions
            .into_iter()
            .flatten()
            .map(|own| (own.load_balancer_name, tags(FromSdk::from_sdk(own.tags))))
            .collect()
    } else {
        let request = session.elbv2().describe_tags().set_resource_arns(Some(ids.to_vec()));
        let descriptions = session.call(LIST_TAGS, || request.clone().send()).await?.tag_descriptions;
        descriptions.into_iter().flatten().map(|own| (own.resource_arn, tags(FromSdk::from_sdk(own.tags)))).collect()
    };
    Ok(ids.iter().map(|id| (id.clone(), found.remove(&Some(id.clone())).unwrap_or_default())).collect())
}

async fn targets(session: &Session, group: &str) -> Outcome<Vec<String>> {
    let request = session.elbv2().describe_target_health().target_group_arn(group);
    let answer = session.call("elasticloadbalancing:DescribeTargetHealth", || request.clone().send()).await?;
    Ok(sorted(answer.target_health_descriptions.into_iter().flatten().filter_map(|own| own.target?.id)))
}

pub(super) async fn is_protected(session: &Session, balancer: &str) -> Outcome<bool> {
    let request = session.elbv2().describe_load_balancer_attributes().load_balancer_arn(balancer);
    let answer = session.call("elasticloadbalancing:DescribeLoadBalancerAttributes", || request.clone().send()).await?;
    Ok(answer
        .attributes()
        .iter()
        .any(|own| own.key() == Some("deletion_protection.enabled") && own.value() == Some("true")))
}
