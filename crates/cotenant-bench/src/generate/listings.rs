//! The files of an export made with the AWS CLI.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::template::{Values, fill, indented};
use super::write;

/// The calls of a full export, by the key of their answer. Some find nothing.
const CALLS: &[&str] = &[
    "Addresses",
    "AutoScalingGroups",
    "DhcpOptions",
    "EgressOnlyInternetGateways",
    "InternetGateways",
    "KeyPairs",
    "LaunchTemplates",
    "LoadBalancerDescriptions",
    "LoadBalancers",
    "NatGateways",
    "NetworkAcls",
    "NetworkInterfaces",
    "Reservations",
    "Roles",
    "RouteTables",
    "SecurityGroups",
    "Snapshots",
    "Subnets",
    "TagDescriptions",
    "TargetGroups",
    "TransitGatewayVpcAttachments",
    "Volumes",
    "VpcEndpoints",
    "VpcPeeringConnections",
    "Vpcs",
    "clusters",
];

#[derive(Default)]
pub struct Listings {
    pub resources: usize,
    elements: BTreeMap<&'static str, Vec<String>>,
    /// EKS describes one thing in each call.
    descriptions: Vec<(String, String)>,
}

impl Listings {
    pub fn add(&mut self, listing: &'static str, values: &Values) {
        self.resources += usize::from(listing != "TagDescriptions");
        self.elements.entry(listing).or_default().push(fill(listing, values));
    }

    pub fn add_cluster(&mut self, name: &str, cluster: &Values, node_group: &Values) {
        self.resources += 2;
        self.elements.entry("clusters").or_default().push(format!("\"{name}\""));
        self.descriptions.push((format!("cluster-{name}"), fill("cluster", cluster)));
        self.descriptions.push((format!("nodegroup-{name}"), fill("nodegroup", node_group)));
    }

    pub fn write(&self, folder: &Path, indent: usize) -> Result<()> {
        let lists = CALLS.iter().map(|&key| {
            // AWS lists in no useful order, least of all in the order of creation.
            let mut elements: Vec<&str> = self.elements.get(key).into_iter().flatten().map(String::as_str).collect();
            fastrand::Rng::with_seed(super::SEED).shuffle(&mut elements);
            (key.to_owned(), format!(r#"{{"{key}":[{}]}}"#, elements.join(",")))
        });
        let mut files = lists.chain(self.descriptions.iter().cloned());
        files.try_for_each(|(name, json)| write(&folder.join(format!("{name}.json")), indented(json, indent)))
    }
}
