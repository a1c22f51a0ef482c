//! A VPC as `templates/network.tf` builds it.

use super::compute::{Holder, Interface};
use super::template::{Tags, fill, list, tags};
use super::terraform::{Instance, Module};
use super::{Estate, cluster_key};

pub const ZONES: [&str; 3] = ["us-east-1a", "us-east-1b", "us-east-1c"];
pub const ZONE_IDS: [&str; 3] = ["use1-az6", "use1-az1", "use1-az2"];

#[derive(Default)]
pub struct Network {
    pub name: String,
    pub vpc: String,
    pub public: [String; 3],
    pub private: [String; 3],
    /// The running clusters. Each has put its key on every subnet.
    pub clusters: Vec<String>,
    /// A deleted cluster that has left only its keys.
    pub former: String,
    /// A deleted cluster that has left resources.
    pub retired: String,
    /// The security groups that carry the key of [`Self::former`].
    pub drifted_groups: Vec<String>,
    /// What a teardown of [`Self::retired`] should delete.
    pub leftovers: Vec<String>,
    /// Those of the leftovers that it can hand over.
    pub left_subnets: Vec<String>,
    pub(super) cidr: String,
    pub(super) number: usize,
}

impl Network {
    pub(super) fn former_key(&self) -> Tags {
        tags(&[(&cluster_key(&self.former), "shared")])
    }

    /// The first two parts of its addresses.
    pub(super) fn prefix(&self) -> String {
        format!("10.{}", self.number % 256)
    }
}

impl Estate {
    pub(super) fn add_network(&mut self, number: usize, clusters: usize, modules: &mut Vec<Module>) -> Network {
        let name = format!("net{number}");
        let mut network = Network {
            vpc: self.id("vpc"),
            public: ZONES.map(|_| self.id("subnet")),
            private: ZONES.map(|_| self.id("subnet")),
            clusters: (0..clusters).map(|at| format!("{name}-eks{at}")).collect(),
            former: format!("{name}-former"),
            retired: format!("{name}-retired"),
            name,
            number,
            ..Network::default()
        };
        network.cidr = format!("{}.0.0/16", network.prefix());
        let mut module = Module::new("network", &[("name", &network.name), ("cidr", &network.cidr)]);
        self.add_vpc(&mut module, &network);
        self.add_subnets(&mut module, &network);
        let (gateway, nat) = self.add_gateways(&mut module, &network);
        self.add_route_table(&mut module, &network, "public", &gateway);
        self.add_route_table(&mut module, &network, "private", &nat);
        modules.push(module);
        network
    }

    fn add_vpc(&mut self, module: &mut Module, network: &Network) {
        let (vpc, cidr, none) = (("vpc", &*network.vpc), ("cidr", &*network.cidr), Tags::new());
        let (acl, table, group) = (self.id("acl"), self.id("rtb"), self.id("sg"));
        let values = [("id", &*network.vpc), cidr, ("acl", &acl), ("table", &table), ("group", &group)];
        self.manage(module, "Vpcs", Instance::new("aws_vpc.this", &values).named(&network.name));

        let subnets = network.public.iter().chain(&network.private);
        let associations = list(subnets.map(|subnet| {
            fill("acl association", &[("association", &self.id("aclassoc")), ("id", &acl), ("subnet", subnet)])
        }));
        self.list("NetworkAcls", &[("id", &acl), vpc, ("associations", &associations)], &none);
        let main = fill("main association", &[("id", &table)]);
        self.list("RouteTables", &[("id", &table), vpc, cidr, ("associations", &main), ("route", "")], &none);
        let rules = list([fill("rule from group", &[("peer", &group)])]);
        let words = [("name", "default"), ("description", "default VPC security group")];
        self.list("SecurityGroups", &[("id", &group), vpc, words[0], words[1], ("rules", &rules)], &none);
    }

    fn add_subnets(&mut self, module: &mut Module, network: &Network) {
        let mut foreign = network.former_key();
        foreign.extend(network.clusters.iter().map(|cluster| (cluster_key(cluster), "shared".to_owned())));
        for (at, id) in network.public.iter().chain(&network.private).enumerate() {
            let (tier, role) = if at < 3 { ("public", "elb") } else { ("private", "internal-elb") };
            let (index, cidr) = (at % 3, format!("{}.{}.0/19", network.prefix(), 32 * at));
            let zone = [("zone", ZONES[index]), ("zone_id", ZONE_IDS[index])];
            let values = [("id", id.as_str()), ("vpc", &network.vpc), ("cidr", &cidr), zone[0], zone[1]];
            let subnet = Instance::new(&format!("aws_subnet.{tier}"), &values)
                .at(index)
                .named(&format!("{}-{tier}-{index}", network.name))
                .tagged(&format!("kubernetes.io/role/{role}"), "1");
            self.manage(module, "Subnets", Instance { foreign: foreign.clone(), ..subnet });
            self.expect("stale-cluster-tag", 1);
        }
    }

    /// The internet gateway and the NAT gateway.
    fn add_gateways(&mut self, module: &mut Module, network: &Network) -> (String, String) {
        let (gateway, nat, address) = (self.id("igw"), self.id("nat"), self.id("eipalloc"));
        let vpc = ("vpc", &*network.vpc);
        let instance = Instance::new("aws_internet_gateway.this", &[("id", &gateway), vpc]);
        self.manage(module, "InternetGateways", instance.named(&network.name));

        let description = format!("Interface for NAT Gateway {nat}");
        let interface = Interface { description: &description, ..Interface::new(network, true, 0) };
        let interface = self.add_interface(interface, Holder::Service("nat_gateway"));
        let public_ip = format!("198.18.{}.{}", network.number / 256, network.number % 256);
        let shared = [("interface", &*interface.id), ("ip", &interface.ip), ("public_ip", &public_ip)];
        let instance = Instance::new("aws_eip.nat", &[&shared[..], &[("id", &address)]].concat());
        self.manage(module, "Addresses", instance.named(&network.name));
        let own = [("id", &*nat), vpc, ("address", &address), ("subnet", &network.public[0])];
        let instance = Instance::new("aws_nat_gateway.this", &[&shared[..], &own].concat());
        self.manage(module, "NatGateways", instance.named(&network.name));
        (gateway, nat)
    }

    fn add_route_table(&mut self, module: &mut Module, network: &Network, tier: &str, target: &str) {
        let (subnets, field, gateway, nat) = match tier {
            "public" => (&network.public, "GatewayId", target, ""),
            _ => (&network.private, "NatGatewayId", "", target),
        };
        let table = self.id("rtb");
        let associations = list(subnets.iter().enumerate().map(|(index, subnet)| {
            let id = self.id("rtbassoc");
            let values = [("id", &*id), ("table", &table), ("subnet", subnet)];
            module.instances.push(Instance::new(&format!("aws_route_table_association.{tier}"), &values).at(index));
            fill("association", &[("association", &id), ("id", &table), ("subnet", subnet)])
        }));
        let values = [
            ("id", &*table),
            ("vpc", &network.vpc),
            ("cidr", &network.cidr),
            ("associations", &associations),
            ("route", &fill("route", &[("field", field), ("target", target)])),
            ("gateway", gateway),
            ("nat", nat),
        ];
        let instance = Instance::new(&format!("aws_route_table.{tier}"), &values);
        self.manage(module, "RouteTables", instance.named(&format!("{}-{tier}", network.name)));
    }
}
