use cotenant_lab::Sandbox;

use crate::ignored_declared_tag::{subjects, with_code};

const RULE: &str = "duplicate-default-tag";

const CODE: &str = r#"
variable "team" {}
locals {
  common = { Env = "dev", Team = var.team }
}
provider "aws" {
  default_tags {
    tags = local.common
  }
}
resource "aws_vpc" "repeats" {
  tags = { Name = "main", Env = "dev" }
}
resource "aws_vpc" "identical" {
  tags = local.common
}
resource "aws_vpc" "overrides" {
  tags = { Env = "test", Team = "${var.team}-b" }
}
"#;

fn constrained(version: &str) -> Sandbox {
    let sandbox = with_code(CODE);
    sandbox.write(
        "versions.tf",
        format!("terraform {{\n  required_providers {{\n    aws = {{ version = \"{version}\" }}\n  }}\n}}\n"),
    );
    sandbox
}

#[test]
fn it_takes_a_provider_that_is_known_to_be_older_than_5() {
    assert_eq!(
        subjects(&constrained("~> 4.0"), RULE),
        ["aws_vpc.identical Env", "aws_vpc.identical Team", "aws_vpc.repeats Env"]
    );
    assert_eq!(subjects(&constrained(">= 4.0"), RULE), [""; 0]);
    let sandbox = constrained(">= 3.0");
    sandbox.write(
        ".terraform.lock.hcl",
        "provider \"registry.opentofu.org/hashicorp/aws\" {\n  version = \"3.57.0\"\n}\n",
    );
    sandbox.run(&["check"]).exits(1).says("AWS provider 3.57.0 adds it again").says("refuses to plan");
}

#[test]
fn fix_removes_a_repeat_but_not_from_a_map_that_is_shared() {
    let sandbox = constrained("~> 4.0");
    sandbox.run(&["fix", "--write"]).exits(1).says("has other uses");
    assert_eq!(sandbox.read("main.tf"), CODE.replace("\"main\", Env = \"dev\"", "\"main\""));
}
