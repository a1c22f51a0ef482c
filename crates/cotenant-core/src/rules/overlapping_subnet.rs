use std::collections::BTreeMap;

use super::Finding;
use crate::base::words::named;
use crate::base::{Rule, Severity, cidr};
use crate::estate::{Estate, Handle};
use crate::kinds::{Detail, Kind, Origin};
use crate::ownership::Picture;

pub(super) fn check(picture: &Picture, findings: &mut Vec<Finding>) {
    let estate = &picture.estate;
    let mut by_vpc: BTreeMap<&str, Vec<(u32, u32, Handle)>> = BTreeMap::new();
    for (subnet, own) in estate.of_kind(Kind::Subnet) {
        let is_gone =
            own.origin == Origin::State && estate.coverage.has_listed_in(&own.scope, Kind::Subnet, own.vpc.as_deref());
        if let (Some(vpc), Some(range), false) = (&own.vpc, range(estate, subnet).and_then(cidr::addresses), is_gone) {
            by_vpc.entry(vpc).or_default().push((*range.start(), *range.end(), subnet));
        }
    }
    // One that stands for several VPCs may have the same range in each.
    for (_, mut subnets) in by_vpc.into_iter().filter(|(vpc, _)| !vpc.contains("[*]")) {
        // Two ranges are apart, or one lies within the other.
        subnets.sort_by_key(|&(start, end, subnet)| (start, std::cmp::Reverse(end), subnet));
        let mut outer: Option<(u32, Handle)> = None;
        for (start, end, subnet) in subnets {
            match outer.filter(|&(last, _)| start <= last) {
                Some((_, other)) => {
                    findings.extend(report(estate, subnet, other).or_else(|| report(estate, other, subnet)))
                }
                None => outer = Some((end, subnet)),
            }
        }
    }
}

fn range(estate: &Estate, subnet: Handle) -> Option<&str> {
    if let Detail::Subnet(own) = &estate[subnet].detail { own.cidr.as_deref() } else { None }
}

/// None unless the code brings the range of `new`.
fn report(estate: &Estate, new: Handle, other: Handle) -> Option<Finding> {
    let (own, rival) = (&estate[new], &estate[other]);
    let declared = own
        .declared
        .as_ref()
        .filter(|_| own.is_foreseen() || (own.origin == Origin::Aws && rival.origin == Origin::Aws))?;
    let root = estate.root_named(&declared.root)?;
    let rival_root = rival.declared.as_ref().and_then(|own| estate.root_named(&own.root));
    let is_same_root = rival_root.is_some_and(|other| other.name == root.name);
    if rival.is_foreseen() && !is_same_root && !rival_root.is_some_and(|other| other.world.may_meet(&root.world)) {
        return None;
    }
    let manager = estate.managers(other).next();
    let message = format!(
        "AWS will refuse to create this subnet: {} overlaps {} of {}.",
        range(estate, new)?,
        range(estate, other)?,
        named(rival.name().filter(|_| rival.is_foreseen() || manager.is_none()), &rival.id),
    );
    let finding = Finding::new(Rule::OverlappingSubnet, Severity::Error, message)
        .on(own)
        .help("give it a range that no subnet of the VPC has");
    let is_own_vpc = own.vpc.as_deref().is_some_and(|vpc| estate.declared_vpc(vpc).is_some());
    let may_be_replaced = match manager {
        Some(found) => found.root.name == root.name && rival.declared.is_none(),
        None => {
            rival.declared.is_none()
                && (root.state.is_none() || root.unread_state.is_some())
                && !rival.tags.contains("aws:cloudformation:stack-name")
        }
    };
    Some(match () {
        _ if rival.unknowns().existence => {
            finding.in_doubt(&format!("an unknown condition decides whether {} is made", rival.id))
        }
        _ if may_be_replaced => finding.in_doubt("the other may be this root's own, which the apply replaces"),
        _ if rival.is_foreseen() && !is_same_root && !is_own_vpc => {
            finding.in_doubt("the two roots may not both be applied")
        }
        _ => finding,
    })
}
