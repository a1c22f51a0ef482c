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
    insta::assert_snapshot!(two_tenants().run(&["who"]), @"");
}

#[test]
fn who_shows_one_resource_in_full() {
    insta::assert_snapshot!(two_tenants().run(&["who", "--id", "subnet-2"]), @"");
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
