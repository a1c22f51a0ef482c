use cotenant_core::estate::{Estate, Handle};
use cotenant_core::kinds::*;
use cotenant_core::ownership::Picture;
use cotenant_core::planners::blockers::blockers;
use cotenant_lab::aws::{items, text};
use cotenant_lab::{World, sandbox};

use crate::group_admitting;

fn world() -> World {
    let mut world = World::new();
    world.add("igw-1", InternetGateway {}).subnet("subnet-1", 'a').add("eipalloc-1", Address::default());
    world.nat_gateway("nat-1", "subnet-1", "eipalloc-1").route_table("rtb-1", "nat-1", &[]);
    world.group("sg-lb").owned("blue").add("sg-nodes", group_admitting(&["sg-lb"]));
    let (subnets, groups) = (vec!["subnet-1".to_owned()], vec!["sg-lb".to_owned()]);
    world.add("web", ClassicLoadBalancer { subnets: subnets.clone(), groups: groups.clone(), ..Default::default() });
    world.owned("blue").tag("kubernetes.io/service-name", "shop/web");
    world.add(
        "eni-web",
        NetworkInterface {
            subnet: subnets.first().cloned(),
            groups,
            description: "ELB web".into(),
            ..Default::default()
        },
    );
    world.instance("i-1", "subnet-1", &["sg-nodes"]);
    world.add("nodes", AutoScalingGroup { instances: vec!["i-1".into()], ..Default::default() }).owned("blue");
    let service = "com.amazonaws.us-east-1.guardduty-data".into();
    world.add("vpce-1", VpcEndpoint { service, subnets, interfaces: vec!["eni-guard".into()], ..Default::default() });
    world.add("eni-guard", NetworkInterface { subnet: Some("subnet-1".into()), ..Default::default() });
    world
}

fn links(id: &str) -> Vec<String> {
    let answer = sandbox!().with(&world()).json(&["blockers", id]);
    items(&answer["blockers"])
        .iter()
        .map(|link| format!("{} {} {}", text(&link["resource"]), text(&link["how"]), text(&link["holds"])))
        .collect()
}

#[test]
fn the_whole_chain_of_a_vpc_names_parents_owners_and_next_steps() {
    let (sandbox, world) = (sandbox!(), world());
    let state =
        world.state("net", &[("aws_vpc.main", "vpc-1"), ("aws_subnet.a", "subnet-1"), ("aws_nat_gateway.a", "nat-1")]);
    let run = sandbox.with(&world).write("network/terraform.tfstate", state).run(&["blockers", "vpc-1"]);
    insta::assert_snapshot!(run.exits(0).stdout.split("Read:").next().unwrap(), @r"
    VPC vpc-1  owner: Terraform (network/terraform.tfstate)

      1. delete the Service `shop/web` in blue, while its controller runs
           Classic load balancer web
      2. blue is running: destroy it with its own tool, then run `cotenant teardown blue`
           security group sg-lb-name (sg-lb)
           Auto Scaling group nodes
      3. delete it once nothing runs in the VPC; GuardDuty made it, and recent Terraform AWS providers
         remove it on destroy
           VPC endpoint vpce-1
      4. destroy with Terraform, in network/terraform.tfstate
           subnet subnet-1  aws_subnet.a
           NAT gateway nat-1  aws_nat_gateway.a
      5. find out who made it, then delete it
           route table rtb-1
           internet gateway igw-1
           security group nodes (sg-nodes)

    What holds what
      held by subnet subnet-1  owner: Terraform (network/terraform.tfstate)
        held by NAT gateway nat-1  owner: Terraform (network/terraform.tfstate)
        held by VPC endpoint vpce-1  owner: GuardDuty
        held by Auto Scaling group nodes  owner: cluster blue
        held by Classic load balancer web  owner: cluster blue
      held by route table rtb-1  owner: unknown
      held by internet gateway igw-1  owner: unknown
        held by the public address of NAT gateway nat-1
      held by security group sg-lb-name (sg-lb)  owner: cluster blue
        held by a rule of security group nodes (sg-nodes)  owner: unknown
        held by Classic load balancer web
      held by security group nodes (sg-nodes)
        held by Auto Scaling group nodes
    ");
}

#[test]
fn a_group_is_held_by_its_members_and_by_rules() {
    assert_eq!(links("sg-lb"), ["sg-nodes rule sg-lb", "web occupies sg-lb"]);
}

#[test]
fn gateways_and_addresses_have_holders_too() {
    assert_eq!(links("eipalloc-1"), ["nat-1 occupies eipalloc-1", "rtb-1 route nat-1"]);
    assert_eq!(links("igw-1"), ["nat-1 public-address igw-1", "rtb-1 route nat-1"]);
    sandbox!().with(&world()).run(&["blockers", "nat-1"]).says("AWS would allow its deletion");
}

#[test]
fn a_part_is_held_by_its_parent() {
    assert_eq!(links("eni-guard"), ["vpce-1 contains eni-guard"]);
}

#[test]
fn what_goes_away_together_does_not_hold_itself_up() {
    let picture = Picture::new(Estate::new(world().facts()));
    let going: Vec<Handle> =
        ["subnet-1", "nat-1", "rtb-1", "nodes", "vpce-1"].iter().flat_map(|id| picture.estate.find(id)).collect();
    assert_eq!(blockers(&picture, &going).iter().map(|link| &link.resource).collect::<Vec<_>>(), ["web"]);
}

#[test]
fn a_failed_listing_is_never_read_as_nothing_holding_it() {
    let mut world = World::new();
    let sandbox = sandbox!();
    sandbox
        .with(world.subnet("subnet-1", 'a'))
        .run(&["blockers", "subnet-1"])
        .exits(0)
        .says("Nothing that was listed holds it");
    sandbox.with(world.deny(Kind::NetworkInterface));
    sandbox.run(&["blockers", "subnet-1"]).exits(1).says("Not listed: network interfaces").never_says("Nothing");
    sandbox.run(&["blockers", "subnet-2"]).exits(2).says("`subnet-1`");
}

#[test]
fn a_resource_is_found_by_its_address_and_terraform_s_cluster_is_destroyed_once() {
    let (sandbox, mut world) = (sandbox!(), world());
    world.add("blue", EksCluster::default());
    let state = world.state("net", &[("aws_vpc.main", "vpc-1"), ("aws_eks_cluster.blue", "blue")]);
    let run = sandbox.with(&world).write("terraform.tfstate", state).run(&["blockers", "aws_vpc.main"]).exits(0);
    run.says("once Terraform has destroyed blue, run `cotenant teardown blue`").never_says("its own tool");
}
