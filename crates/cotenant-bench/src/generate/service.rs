//! A service outside Kubernetes, as `templates/service.tf` builds it.

use super::Estate;
use super::compute::{Interface, borrowed};
use super::network::{Network, ZONES};
use super::template::{Tags, fill, list, tags};
use super::terraform::{Instance, Module};

const TEAMS: [&str; 6] = ["billing", "checkout", "data", "identity", "platform", "search"];

impl Estate {
    pub(super) fn add_service(&mut self, network: &mut Network, number: usize, has_drifted: bool) -> Module {
        let (name, team) = (format!("{}-service{number}", network.name), TEAMS[self.random.usize(..TEAMS.len())]);
        let mut module = Module::new("service", &[("name", &name), ("team", team), ("network", &network.name)]);
        let ours = |instance: Instance| instance.named(&name).tagged("Team", team);

        let group = self.id("sg");
        let rules = list([fill("rule from addresses", &[("cidr", "10.0.0.0/8")])]);
        let description = ("description", "Managed by Terraform");
        let values = [("id", &*group), ("vpc", &network.vpc), ("name", &name), description, ("rules", &rules)];
        let mut instance = ours(Instance::new("aws_security_group.this", &values));
        if has_drifted {
            instance.foreign = network.former_key();
            network.drifted_groups.push(group.clone());
            self.expect("stale-cluster-tag", 1);
        }
        self.manage(&mut module, "SecurityGroups", instance);
        let values = [("id", &*self.id("sgr")), ("group", &group)];
        module.instances.push(ours(Instance::new("aws_vpc_security_group_ingress_rule.https", &values)));
        self.manage(&mut module, "Roles", ours(Instance::new("aws_iam_role.this", &[("id", &name)])));

        for index in 0..2 {
            let interface = Interface { group: Some(&group), ..Interface::new(network, false, index) };
            let values = self.launch(interface, &Tags::new(), None);
            let instance = ours(Instance::new("aws_instance.this", &borrowed(&values))).at(index);
            self.manage(&mut module, "Reservations", instance.named(&format!("{name}-{index}")));
        }

        let (volume, snapshot) = (self.id("vol"), self.id("snap"));
        let values = [("id", &*volume), ("zone", ZONES[0]), ("status", "available"), ("attachment", "")];
        self.manage(&mut module, "Volumes", ours(Instance::new("aws_ebs_volume.data", &values)));
        let backup = tags(&[("Name", &name), ("Team", team), ("dlm:managed", "true")]);
        self.list("Snapshots", &[("id", &snapshot), ("volume", &volume)], &backup);
        module
    }
}
