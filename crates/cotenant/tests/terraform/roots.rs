use cotenant_lab::{World, sandbox};

use crate::{VPC, owner, unread, vpc_state};

const REMOTE: &str = "terraform {\n  backend \"gcs\" {}\n}\n";

#[test]
fn a_state_is_found_where_the_local_backend_puts_it() {
    let sandbox = sandbox!();
    sandbox.write("a/main.tf", VPC).write("a/terraform.tfstate", vpc_state("vpc-a"));
    sandbox.write("a/terraform.tfstate.d/dev/terraform.tfstate", vpc_state("vpc-dev"));
    sandbox.write("b/main.tf", format!("{VPC}terraform {{\n  backend \"local\" {{ path = \"../.states/b\" }}\n}}\n"));
    sandbox.write(".states/b", vpc_state("vpc-b"));
    sandbox
        .write("c/main.tf", VPC)
        .write("c/state.json", vpc_state("vpc-c"))
        .write("lone.tfstate", vpc_state("vpc-lone"));
    let who = sandbox.json(&["who"]);
    assert_eq!(
        ["vpc-a", "vpc-dev", "vpc-b", "vpc-c", "vpc-lone"].map(|id| owner(&who, id)),
        ["a", "a (workspace dev)", "b", "c", "lone.tfstate"]
    );
    assert!(unread(&sandbox.json(&["check"])).is_empty());
    assert_eq!(owner(&sandbox.json(&["who", "a/main.tf"]), "vpc-a"), "a");
}

#[test]
fn a_root_without_its_state_is_unread_and_a_module_is_no_root() {
    let sandbox = sandbox!();
    sandbox
        .write("local/main.tf", "module \"net\" {\n  source = \"../modules/net\"\n}\n")
        .write("modules/net/main.tf", VPC);
    sandbox.write("remote/main.tf", REMOTE).write("remote/terraform.tfstate", "").write("unit/terragrunt.hcl", "");
    assert_eq!(unread(&sandbox.json(&["check"])), ["local", "remote", "unit"]);
}

#[test]
fn a_piped_state_goes_to_the_one_root_that_declares_it() {
    let sandbox = sandbox!();
    sandbox.write("network/main.tf", format!("{REMOTE}{VPC}")).write("app/main.tf", "resource \"aws_eip\" \"a\" {}\n");
    let unread_with_stdin =
        || sandbox.run_with_stdin(&["check", ".", "-", "--format", "json"], vpc_state("vpc-1")).json();
    assert_eq!(unread(&unread_with_stdin()), ["app"]);
    sandbox.write("twin/main.tf", VPC);
    assert_eq!(unread(&unread_with_stdin()), ["app", "network", "twin"]);
}

#[test]
fn a_file_beside_a_remote_root_stands_in_for_the_backend_only_when_named() {
    let mut world = World::new();
    world.group("sg-1").owned("blue");
    let sandbox = sandbox!();
    sandbox
        .with(&world)
        .write("net/main.tf", format!("{REMOTE}{VPC}"))
        .write("net/terraform.tfstate", vpc_state("vpc-1"));
    assert_eq!(owner(&sandbox.json(&["who"]), "vpc-1"), "net");
    sandbox.run(&["teardown", "blue"]).exits(2).says("net").says("--pull-state");
    sandbox.run(&["teardown", "blue", ".", "net/terraform.tfstate"]).exits(0).says("sg-1");
}
