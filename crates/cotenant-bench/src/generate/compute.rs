//! Instances, and the interfaces and volumes that come with them.

use super::Estate;
use super::network::{Network, ZONES};
use super::template::{Tags, fill, list, tags};

/// How many addresses the VPC CNI puts on each interface of an m6i.large.
const ADDRESSES_OF_NODE: usize = 10;

#[derive(Clone)]
pub struct Interface<'a> {
    pub network: &'a Network,
    pub subnet: &'a str,
    pub zone: &'a str,
    pub description: &'a str,
    pub group: Option<&'a str>,
    pub addresses: usize,
    pub tags: Tags,
}

impl<'a> Interface<'a> {
    pub fn new(network: &'a Network, is_public: bool, zone: usize) -> Self {
        let subnet = &(if is_public { &network.public } else { &network.private })[zone % 3];
        Self { network, subnet, zone: ZONES[zone % 3], description: "", group: None, addresses: 1, tags: Tags::new() }
    }
}

pub enum Holder<'a> {
    Instance {
        id: &'a str,
        device: &'a str,
    },
    /// By the type of its interfaces.
    Service(&'a str),
}

pub struct ListedInterface {
    pub id: String,
    pub ip: String,
    /// As the listing of its instance repeats it.
    in_instance: String,
}

impl Estate {
    pub(super) fn add_interface(&mut self, interface: Interface, holder: Holder) -> ListedInterface {
        let (id, prefix) = (self.id("eni"), interface.network.prefix());
        let ips: Vec<String> = (0..interface.addresses)
            .map(|_| format!("{prefix}.{}.{}", self.random.u8(..192), self.random.u8(4..255)))
            .collect();
        let addresses = list(ips.iter().enumerate().map(|(at, ip)| {
            fill("private address", &[("is_primary", &(at == 0).to_string()), ("host", &host(ip)), ("ip", ip)])
        }));
        let (attachment, kind, device) = match holder {
            Holder::Instance { id: instance, device } => {
                let values = [("id", &*id), ("instance", instance), ("device", device)];
                (fill("attachment to instance", &values), "interface", device)
            }
            Holder::Service(kind) => (fill("attachment to service", &[("id", &id)]), kind, "1"),
        };
        let values = [
            ("id", &*id),
            ("vpc", &interface.network.vpc),
            ("subnet", interface.subnet),
            ("zone", interface.zone),
            ("description", interface.description),
            ("groups", &groups(interface.group)),
            ("mac", &[(); 6].map(|()| self.hex(2)).join(":")),
            ("ip", &ips[0]),
            ("host", &host(&ips[0])),
            ("addresses", &addresses),
            ("attachment", &attachment),
            ("device", device),
            ("type", kind),
            ("is_managed", &matches!(holder, Holder::Service(_)).to_string()),
        ];
        self.list("NetworkInterfaces", &values, &interface.tags);
        ListedInterface { in_instance: fill("interface of instance", &values), ip: ips[0].clone(), id }
    }

    /// Lists an instance's interfaces and root volume, and gives the values for the instance itself.
    /// A node of `cluster` has a second interface, for its pods.
    pub(super) fn launch(
        &mut self,
        mut interface: Interface,
        volume_tags: &Tags,
        cluster: Option<&str>,
    ) -> Vec<(&'static str, String)> {
        let (id, volume) = (self.id("i"), self.id("vol"));
        let attachment = fill("root attachment", &[("id", &volume), ("instance", &id)]);
        let values = [("id", &*volume), ("zone", interface.zone), ("status", "in-use"), ("attachment", &attachment)];
        self.list("Volumes", &values, volume_tags);

        if let Some(cluster) = cluster {
            interface.addresses = ADDRESSES_OF_NODE;
            interface.tags = tags(&[
                ("cluster.k8s.amazonaws.com/name", cluster),
                ("eks:eni:owner", "amazon-vpc-cni"),
                ("node.k8s.amazonaws.com/instance_id", &id),
            ]);
        }
        let primary = self.add_interface(interface.clone(), Holder::Instance { id: &id, device: "0" });
        let secondary = cluster.map(|_| {
            let description = format!("aws-K8S-{id}");
            let second = Interface { description: &description, ..interface.clone() };
            self.add_interface(second, Holder::Instance { id: &id, device: "1" }).in_instance
        });
        vec![
            ("id", id),
            ("volume", volume),
            ("vpc", interface.network.vpc.clone()),
            ("subnet", interface.subnet.to_owned()),
            ("zone", interface.zone.to_owned()),
            ("group", interface.group.unwrap_or_default().to_owned()),
            ("groups", groups(interface.group)),
            ("host", host(&primary.ip)),
            ("ip", primary.ip),
            ("interface", primary.id),
            ("interfaces", list([primary.in_instance].into_iter().chain(secondary))),
        ]
    }
}

pub fn borrowed<'a>(values: &'a [(&'static str, String)]) -> Vec<(&'a str, &'a str)> {
    values.iter().map(|(name, value)| (*name, value.as_str())).collect()
}

fn groups(group: Option<&str>) -> String {
    list(group.map(|id| format!(r#"{{"GroupId":"{id}","GroupName":"group-{id}"}}"#)))
}

fn host(ip: &str) -> String {
    format!("ip-{}", ip.replace('.', "-"))
}
