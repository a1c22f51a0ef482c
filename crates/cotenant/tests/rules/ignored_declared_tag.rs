use cotenant_lab::{Sandbox, sandbox};
use insta::assert_snapshot;

pub fn with_code(code: &str) -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("main.tf", code);
    sandbox
}

/// The address and tag of each finding of a rule.
pub fn subjects(sandbox: &Sandbox, rule: &str) -> Vec<String> {
    let word = |finding: &serde_json::Value, field: &str| finding[field].as_str().unwrap_or("-").to_owned();
    let mut found: Vec<String> =
        sandbox.findings(rule).iter().map(|own| format!("{} {}", word(own, "address"), word(own, "tag"))).collect();
    found.sort();
    found
}

const RULE: &str = "ignored-declared-tag";

#[test]
fn it_shows_the_declaration_the_way_there_and_the_ignore() {
    let sandbox = with_code(
        r#"provider "aws" {
  ignore_tags {
    key_prefixes = ["kubernetes.io/"]
  }
}

locals {
  role = { "kubernetes.io/role/elb" = "1" }
}

module "network" {
  source = "./network"
  tags   = local.role
}
"#,
    );
    sandbox.write(
        "network/main.tf",
        "variable \"tags\" {}\n\nresource \"aws_subnet\" \"public\" {\n  count = 2\n  tags  = var.tags\n}\n",
    );
    assert_snapshot!(sandbox.run(&["check"]).to_string().split("\n\n").next().unwrap(), @r#"
    exit 1
    error[ignored-declared-tag]: Every plan adds `kubernetes.io/role/elb` again: the code declares it,
      and the prefix `kubernetes.io/` in `ignore_tags` hides it from the provider.
      --> main.tf:3:21
       |
     3 |     key_prefixes = ["kubernetes.io/"]
       |                     ^^^^^^^^^^^^^^^^ ignored here
     ...
     8 |   role = { "kubernetes.io/role/elb" = "1" }
       |            ------------------------ declared here
       |
      ::: network/main.tf:5:3
       |
     5 |   tags  = var.tags
       |   ---------------- arrives through `local.role`, `module.network` and `var.tags`
      on: module.network.aws_subnet.public[0]
          module.network.aws_subnet.public[1]
      help: `cotenant fix --live` narrows the ignore to the keys that other writers own
    "#);
}

#[test]
fn only_what_never_settles_is_reported() {
    let sandbox = with_code(
        r#"
provider "aws" {
  default_tags {
    tags = { "k/default" = 1 }
  }
  ignore_tags {
    keys         = ["Owner"]
    key_prefixes = ["k/"]
  }
}
provider "aws" {
  alias = "plain"
}
resource "aws_vpc" "swallowed" {
  tags = { Owner = 1, "k/a" = 1, "aws:own" = 1 }
}
resource "aws_vpc" "near_misses" {
  tags = { owner = 1, Owners = 1, "K/a" = 1 }
}
resource "aws_vpc" "other_provider" {
  provider = aws.plain
  tags     = { Owner = 1 }
}
resource "aws_vpc" "frozen" {
  tags = { Owner = 1 }
  lifecycle {
    ignore_changes = [tags["Owner"]]
  }
}
resource "aws_autoscaling_group" "frozen" {
  tag {
    key   = "k/a"
    value = 1
  }
  lifecycle {
    ignore_changes = [tag]
  }
}
resource "aws_ec2_tag" "alone" {
  resource_id = "vpc-9"
  key         = "k/a"
  value       = 1
}
resource "google_thing" "other_cloud" {
  tags = { Owner = 1 }
}
"#,
    );
    assert_eq!(
        subjects(&sandbox, RULE),
        ["aws_vpc.swallowed Owner", "aws_vpc.swallowed aws:own", "aws_vpc.swallowed k/a"]
    );
}

#[test]
fn the_environment_counts_from_provider_5_on() {
    let mut sandbox = with_code("resource \"aws_vpc\" \"a\" {\n  tags = { Owner = 1, \"k/a\" = 1 }\n}\n");
    sandbox.set("TF_AWS_IGNORE_TAGS_KEYS", "Other, Owner").set("TF_AWS_IGNORE_TAGS_KEY_PREFIXES", "k/");
    assert_eq!(subjects(&sandbox, RULE), ["aws_vpc.a Owner", "aws_vpc.a k/a"]);
    sandbox.run(&["fix"]).exits(1).says("TF_AWS_IGNORE_TAGS_KEY_PREFIXES");
    sandbox.write(
        ".terraform.lock.hcl",
        "provider \"registry.terraform.io/hashicorp/aws\" {\n  version = \"4.67.0\"\n}\n",
    );
    assert_eq!(subjects(&sandbox, RULE), [""; 0]);
}

#[test]
fn one_paragraph_names_the_line_to_change_in_every_root() {
    let sandbox = sandbox!();
    for root in ["dev", "prod", "stage"] {
        let provider = "provider \"aws\" {\n  ignore_tags {\n    keys = [\"Owner\"]\n  }\n}\n";
        let subnets = "resource \"aws_subnet\" \"a\" {\n  count = 2\n  tags  = { Owner = 1 }\n}\n";
        sandbox.write(&format!("{root}/main.tf"), format!("{provider}{subnets}"));
    }
    let text = sandbox.run(&["check"]).exits(1).says("--> dev/main.tf:3").stdout;
    assert!(text.contains("\n  also at: prod/main.tf:3\n           stage/main.tf:3\n  on: "), "{text}");
    sandbox
        .run(&["check", "--format", "markdown"])
        .says("At <code>dev/main.tf:3</code>, <code>prod/main.tf:3</code> and <code>stage/main.tf:3</code>");
}
