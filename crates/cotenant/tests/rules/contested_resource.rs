use cotenant_lab::{Sandbox, World, sandbox};
use serde_json::json;

fn contested(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .findings("contested-resource")
        .iter()
        .map(|finding| finding["resource"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn two_states_two_clusters_or_a_state_and_the_controller_contest() {
    let mut world = World::new();
    world.subnet("subnet-twice", 'a').group("sg-two-clusters").owned("blue").owned("green");
    world.group("sg-tracked").tag("elbv2.k8s.aws/cluster", "blue").tag("ingress.k8s.aws/stack", "web");
    world.group("sg-bound").tag("elbv2.k8s.aws/cluster", "blue").group("sg-lent").owned("blue").shared("green");
    let managed = [
        ("aws_subnet.a", "subnet-twice"),
        ("aws_security_group.a", "sg-tracked"),
        ("aws_security_group.b", "sg-bound"),
    ];
    let sandbox = sandbox!();
    sandbox
        .with(&world)
        .write("net.tfstate", world.state("net", &managed))
        .write("app.tfstate", world.state("app", &managed[..1]));
    let mut found = contested(&sandbox);
    found.sort();
    assert_eq!(found, ["sg-tracked", "sg-two-clusters", "subnet-twice"]);
    sandbox.run(&["check"]).exits(1).says("app.tfstate as aws_subnet.a and net.tfstate as aws_subnet.a");
}

#[test]
fn copies_of_one_state_do_not_contest() {
    let world = World::new();
    let state = world.state("net", &[("aws_vpc.main", "vpc-1")]);
    let entry = json!({"address": "aws_vpc.main", "mode": "managed", "type": "aws_vpc", "name": "main", "values": {"id": "vpc-1"}});
    let shown = json!({"format_version": "1.0", "terraform_version": "1.11.5", "values": {"root_module": {"resources": [entry]}}});
    let sandbox = sandbox!();
    sandbox
        .with(&world)
        .write("net/terraform.tfstate", &state)
        .write("old/copy.tfstate", &state)
        .write("shown.json", shown.to_string());
    assert!(contested(&sandbox).is_empty());
    assert_eq!(sandbox.json(&["check"])["coverage"]["states"].as_array().unwrap().len(), 1);
}
