use crate::ignored_declared_tag::{subjects, with_code};

const RULE: &str = "volatile-tag";

#[test]
fn a_clock_is_followed_to_each_tag_that_it_reaches() {
    let sandbox = with_code(
        r#"
provider "aws" {
  ignore_tags {
    keys = ["Ignored"]
  }
}
locals {
  tags = { Team = "net", At = formatdate("YYYY", timestamp()) }
}
resource "terraform_data" "once" {
  input = timestamp()
  lifecycle {
    ignore_changes = [input]
  }
}
resource "time_static" "created" {}
resource "aws_vpc" "churns" {
  tags = merge(local.tags, { Id = "a-${substr(uuid(), 0, 8)}", Ignored = plantimestamp() })
}
resource "aws_launch_template" "nested" {
  tag_specifications {
    tags = { for key, value in local.tags : key => value }
  }
}
resource "aws_vpc" "steady" {
  tags = merge(local.tags, { At = terraform_data.once.output, Created = time_static.created.rfc3339, Size = length(local.tags) })
}
resource "aws_vpc" "frozen" {
  tags = local.tags
  lifecycle {
    ignore_changes = [tags["At"]]
  }
}
"#,
    );
    assert_eq!(
        subjects(&sandbox, RULE),
        ["aws_launch_template.nested At", "aws_vpc.churns At", "aws_vpc.churns Id", "aws_vpc.churns Ignored"]
    );
    sandbox.run(&["check"]).exits(1).says("main.tf:8:").says("It reaches 2 resources.");
    sandbox.run(&["fix"]).exits(1).says("Replace `timestamp()` by `time_static.created.rfc3339`").says("random_uuid");
}

#[test]
fn in_default_tags_only_ignoring_every_default_helps() {
    let ignoring = |keys: &str| {
        with_code(&format!(
            r#"
provider "aws" {{
  default_tags {{
    tags = {{ Team = "net", At = timestamp() }}
  }}
  ignore_tags {{
    keys = [{keys}]
  }}
}}
resource "aws_vpc" "a" {{
  lifecycle {{
    ignore_changes = [tags["At"]]
  }}
}}
resource "aws_route" "has_no_tags" {{}}
resource "aws_autoscaling_group" "takes_no_defaults" {{}}
"#
        ))
    };
    assert_eq!(subjects(&ignoring("\"At\""), RULE), ["aws_vpc.a At"]);
    assert_eq!(subjects(&ignoring("\"At\", \"Team\""), RULE), [""; 0]);
}
