use cotenant_core::kinds::{AutoScalingGroup, ClassicLoadBalancer};
use cotenant_lab::{Sandbox, World, sandbox};

fn two_tenants() -> Sandbox {
    let mut world = World::new();
    world.tag("Name", "main").subnet("subnet-1", 'a');
    let state = world.state("net", &[("aws_vpc.main", "vpc-1"), ("aws_subnet.edge", "subnet-1")]);
    world.shared("gone").subnet("subnet-2", 'b').made_by_kops("blue");
    for at in 0..9 {
        world.instance(&format!("i-{at}"), "subnet-2", &[]).made_by_kops("blue");
    }
    world.instance("i-green", "subnet-1", &[]).owned("green");
    let sandbox = sandbox!();
    sandbox.with(&world).write("net.tfstate", state);
    sandbox
}

#[test]
fn who_draws_a_tree_for_each_vpc() {
    insta::assert_snapshot!(two_tenants().run(&["who"]), @r"
    exit 0
    VPC main (vpc-1) in 123456789012 us-east-1  Terraform (net.tfstate), used by blue, green and gone (absent)
    ├─ subnet subnet-1                          Terraform (net.tfstate), used by green and gone (absent)
    ├─ subnet subnet-2                          cluster blue
    ├─ instance i-0                             cluster blue
    ├─ instance i-1                             cluster blue
    ├─ instance i-2                             cluster blue
    ├─ instance i-3                             cluster blue
    ├─ instance i-4                             cluster blue
    ├─ instance i-5                             cluster blue
    ├─ … and 3 more instances                   cluster blue
    └─ instance i-green                         cluster green

    Clusters
      blue: running, kops, in vpc-1
        9 instances (such as i-0)
      green: running, in vpc-1
        1 instance (i-green)
      1 absent cluster, known only from tags: gone

    Read: 123456789012 us-east-1 (snapshot, 0 minutes old) and 1 Terraform state
    ");
}

#[test]
fn who_shows_one_resource_in_full() {
    insta::assert_snapshot!(two_tenants().run(&["who", "--id", "subnet-2"]), @r"
    exit 0
    subnet subnet-2
      In: vpc-1, 123456789012 us-east-1
      Owner: cluster blue
      Evidence: tagged `kubernetes.io/cluster/blue=owned`; tagged `KubernetesCluster=blue`
      Used by: blue (running)
      Tags:
        KubernetesCluster = blue
          written by kops (blue)
          read by kops delete (blue) and the cloud provider (blue)
        kubernetes.io/cluster/blue = owned
          written by kops (blue)
          read by kops delete (blue), the cloud provider (blue) and the load balancer controller (blue)

    Read: 123456789012 us-east-1 (snapshot, 0 minutes old) and 1 Terraform state
    ");
}

#[test]
fn who_narrows_to_a_cluster() {
    two_tenants().run(&["who", "--cluster", "green"]).exits(0).says("subnet-1").never_says("subnet-2");
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    let sandbox = two_tenants();
    sandbox.run(&["who", "--cluster", "gren"]).exits(2).says("the nearest names: `green`");
    sandbox.run(&["who", "--id", "subnet-3"]).exits(2).says("`subnet-1`");
}

#[test]
fn a_name_of_two_resources_gets_the_names_that_tell_them_apart() {
    const ARN: &str = "arn:aws:autoscaling:us-east-1:123456789012:autoScalingGroup:1:autoScalingGroupName/api";
    let mut world = World::new();
    world.add("api", AutoScalingGroup::default()).last().arn = Some(ARN.into());
    world.add("api", ClassicLoadBalancer::default());
    let sandbox = sandbox!();
    sandbox.with(&world).run(&["why", "Team", "--on", "api"]).exits(2).says(ARN).never_says("one account");
    sandbox.run(&["why", "Team", "--on", ARN]).exits(0);
}

#[test]
fn resources_of_one_type_stand_in_the_order_of_their_names() {
    let mut world = World::new();
    world.subnet("subnet-1", 'a').tag("Name", "public").subnet("subnet-2", 'a').tag("Name", "private");
    let text = sandbox!().with(&world).run(&["who"]).exits(0).stdout;
    let [first, second] = ["private (subnet-2)", "public (subnet-1)"].map(|row| text.find(row).expect(row));
    assert!(first < second, "{text}");
}
