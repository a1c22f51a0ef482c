//! The commands other than `check`, on a checkout.

use serde_json::json;

use super::*;

fn two_roots() -> Sandbox {
    let sandbox = sandbox!();
    for name in ["prod", "test"] {
        let cluster = CLUSTER.replace(r#"name = "shop""#, &format!(r#"name = "{name}""#));
        sandbox.write(&format!("{name}/main.tf"), network(PUBLIC, INTERNAL) + &cluster);
    }
    sandbox
}

#[test]
fn no_command_is_silent_about_a_module_that_it_could_not_read() {
    let sandbox = sandbox!();
    let calls = r#"
provider "aws" {}
module "net" { source = "git::https://user:hunter2@example.test/vpc.git" }
module "logs" { source = "example/s3/aws" }
"#;
    sandbox.write("main.tf", calls);
    for command in [&["who"][..], &["fix"], &["report", "-o", "page.html"], &["lb", "shop"], &["blockers", "vpc-1"]] {
        let run = sandbox.run(command).says("the module example.test/vpc.git, which is not downloaded");
        run.says("--fetch-modules").never_says("hunter2");
    }
    sandbox.run(&["fix"]).exits(0).says("Nothing to fix in what could be read.");
    assert_eq!(sandbox.json(&["who"])["coverage"]["unread_modules"], json!(["example.test/vpc.git"]));
}

#[test]
fn an_address_that_several_roots_have_is_told_apart() {
    let sandbox = two_roots();
    let why = |on| sandbox.run(&["why", "kubernetes.io/role/elb", "--on", on]);
    why("aws_subnet.edge[0]").exits(2).says("exists in prod and test").says("`test:aws_subnet.edge[0]`");
    why("test:aws_subnet.edge[0]").exits(0);
}

#[test]
fn lb_leaves_out_the_root_of_each_subnet() {
    let run = two_roots().run(&["lb", "prod"]).exits(0);
    run.says("gets aws_subnet.inner[0] and aws_subnet.inner[1].").says("in prod:aws_vpc.net").never_says(":aws_subnet");
}

#[test]
fn a_question_about_what_exists_says_so() {
    let sandbox = two_roots();
    sandbox
        .run(&["blockers", "prod:aws_vpc.net"])
        .exits(2)
        .says("only the code tells of the resource")
        .says("`--live`");
    sandbox.run(&["who", "subnet-0a1b"]).exits(2).says("with `--id`");
    sandbox.run(&["who", "subnet-0a1b.json"]).exits(2).never_says("with `--id`");
}
