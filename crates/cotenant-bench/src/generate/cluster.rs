//! An EKS cluster as `templates/cluster.tf` builds it, and what its controllers add.

use super::compute::{Holder, Interface, borrowed};
use super::network::{Network, ZONE_IDS, ZONES};
use super::template::{Tags, fill, list, merged, tag_list, tag_map, tags};
use super::terraform::{Instance, Module};
use super::{Estate, cluster_key};

/// Karpenter launches the other nodes.
const NODES_OF_GROUP: usize = 2;
const NODES_PER_VOLUME: usize = 2;
const NODES_PER_INGRESS: usize = 10;
const LEFTOVERS_PER_SUBNET: usize = 10;
const BALANCING_ARN: &str = "arn:aws:elasticloadbalancing:us-east-1:123456789012";

impl Estate {
    pub(super) fn add_cluster(&mut self, network: &Network, number: usize, nodes: usize) -> Module {
        let (name, group) = (&network.clusters[number], self.id("sg"));
        let owned = tags(&[(&cluster_key(name), "owned")]);
        let of_eks = merged(&owned, &tags(&[("aws:eks:cluster-name", name)]));
        let of_group = merged(&owned, &tags(&[("eks:cluster-name", name), ("eks:nodegroup-name", "system")]));
        let of_karpenter = tags(&[
            ("eks:eks-cluster-name", name),
            ("karpenter.k8s.aws/ec2nodeclass", "default"),
            ("karpenter.sh/nodepool", "general"),
        ]);
        let of_karpenter = merged(&owned, &of_karpenter);

        let mut members = Vec::new();
        for node in 0..nodes {
            let node_tags = if node < NODES_OF_GROUP { &of_group } else { &of_karpenter };
            let interface = Interface { group: Some(&group), ..Interface::new(network, false, node) };
            let values = self.launch(interface, node_tags, Some(name));
            self.list("Reservations", &borrowed(&values), &merged(node_tags, &of_eks));
            members.extend((node < NODES_OF_GROUP).then(|| fill("instance of group", &borrowed(&values))));
        }
        (0..nodes / NODES_PER_VOLUME).for_each(|at| self.add_persistent_volume(name, at));
        let ingresses = (0..nodes.div_ceil(NODES_PER_INGRESS)).map(|at| self.add_ingress(network, name, at));
        let peers = ingresses.map(|[_, _, group]| group).chain([group.clone()]);
        let rules = list(peers.map(|peer| fill("rule from group", &[("peer", &peer)])));
        let words = [("name", &*format!("eks-cluster-sg-{name}")), ("description", "EKS created security group")];
        let values = [("id", &*group), ("vpc", &network.vpc), words[0], words[1], ("rules", &rules)];
        self.list("SecurityGroups", &values, &of_eks);

        let (scaling_group, template) = (format!("eks-system-{}", self.hex(32)), self.id("lt"));
        self.list("LaunchTemplates", &[("id", &template), ("name", &scaling_group)], &of_group);
        let (subnets, members) = (network.private.join(","), list(members));
        let values = [("id", &*scaling_group), ("template", &template), ("subnets", &subnets), ("instances", &members)];
        self.list("AutoScalingGroups", &values, &of_group);
        self.add_control_plane(network, name, &group, &scaling_group)
    }

    fn add_control_plane(&mut self, network: &Network, name: &str, group: &str, scaling_group: &str) -> Module {
        let subnets = ("subnets", &*list(network.private.iter().map(|id| format!("\"{id}\""))));
        let certificate = self.hex(1476);
        let values = [("id", name), ("vpc", &network.vpc), ("group", group), subnets, ("certificate", &certificate)];
        let cluster = Instance::new("aws_eks_cluster.this", &values).named(name);
        let values = [("id", &*format!("{name}:system")), ("cluster", name), subnets, ("scaling_group", scaling_group)];
        let node_group = Instance::new("aws_eks_node_group.this", &values).named(name);

        let tags = tag_map(&cluster.tags_all());
        let [of_cluster, of_group] = [&cluster, &node_group].map(|own| [own.values(), vec![("tags", &tags)]].concat());
        self.listings.add_cluster(name, &of_cluster, &of_group);
        let module = Module::new("cluster", &[("name", name), ("network", &network.name)]);
        Module { instances: vec![cluster, node_group], ..module }
    }

    pub(super) fn add_leftovers(&mut self, network: &mut Network, ingresses: usize) {
        network.leftovers = (0..ingresses).flat_map(|at| self.add_ingress(network, &network.retired, at)).collect();
        let of_kops = tags(&[(&cluster_key(&network.retired), "owned"), ("KubernetesCluster", &network.retired)]);
        for at in 0..ingresses.div_ceil(LEFTOVERS_PER_SUBNET) {
            let (id, cidr) = (self.id("subnet"), format!("{}.{}.{}/27", network.prefix(), 192 + at / 8, at % 8 * 32));
            let zone = [("zone", ZONES[at % 3]), ("zone_id", ZONE_IDS[at % 3])];
            self.list("Subnets", &[("id", &id), ("vpc", &network.vpc), ("cidr", &cidr), zone[0], zone[1]], &of_kops);
            network.left_subnets.push(id);
        }
        network.leftovers.extend_from_slice(&network.left_subnets);
        self.expect("orphan", network.leftovers.len());
    }

    fn add_persistent_volume(&mut self, cluster: &str, number: usize) {
        let (id, volume) = (self.id("vol"), format!("pvc-{}", self.hex(32)));
        let tags = tags(&[
            ("CSIVolumeName", &volume),
            ("KubernetesCluster", cluster),
            ("Name", &format!("{cluster}-dynamic-{volume}")),
            ("ebs.csi.aws.com/cluster", "true"),
            (&cluster_key(cluster), "owned"),
            ("kubernetes.io/created-for/pv/name", &volume),
            ("kubernetes.io/created-for/pvc/name", &format!("data-{number}")),
            ("kubernetes.io/created-for/pvc/namespace", "shop"),
        ]);
        let values = [("id", &*id), ("zone", ZONES[number % 3]), ("status", "available"), ("attachment", "")];
        self.list("Volumes", &values, &tags);
    }

    /// The load balancer, target group and security group that the controller makes for an Ingress.
    fn add_ingress(&mut self, network: &Network, cluster: &str, number: usize) -> [String; 3] {
        let (name, group, vpc) = (format!("k8s-shop-web-{}", self.hex(10)), self.id("sg"), ("vpc", &*network.vpc));
        let tracked = |resource: &str| -> Tags {
            let stack = ("ingress.k8s.aws/stack", &*format!("shop/web-{number}"));
            tags(&[("elbv2.k8s.aws/cluster", cluster), ("ingress.k8s.aws/resource", resource), stack])
        };
        let rules = list([fill("rule from addresses", &[("cidr", "0.0.0.0/0")])]);
        let description = ("description", "[k8s] Managed SecurityGroup for LoadBalancer");
        let values = [("id", &*group), vpc, ("name", &name), description, ("rules", &rules)];
        self.list("SecurityGroups", &values, &tracked("ManagedLBSecurityGroup"));

        let path = format!("app/{name}/{}", self.hex(16));
        let zones = list((0..3).map(|zone| {
            let description = format!("ELB {path}");
            let interface =
                Interface { description: &description, group: Some(&group), ..Interface::new(network, true, zone) };
            self.add_interface(interface, Holder::Service("interface"));
            fill("zone of load balancer", &[("zone", ZONES[zone]), ("subnet", &network.public[zone])])
        }));
        let balancer = format!("{BALANCING_ARN}:loadbalancer/{path}");
        let targets = format!("{BALANCING_ARN}:targetgroup/{name}/{}", self.hex(16));
        let values = [("id", &*balancer), vpc, ("name", &name), ("zones", &zones), ("group", &group)];
        self.listings.add("LoadBalancers", &values);
        self.listings.add("TargetGroups", &[("id", &targets), vpc, ("name", &name), ("balancer", &balancer)]);
        for (id, resource) in [(&balancer, "LoadBalancer"), (&targets, "shop/web-web:80")] {
            self.listings.add("TagDescriptions", &[("id", id), ("tags", &tag_list(&tracked(resource)))]);
        }
        [balancer, targets, group]
    }
}
