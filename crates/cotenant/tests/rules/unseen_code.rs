use crate::ignored_declared_tag::{subjects, with_code};

#[test]
fn what_bears_on_tags_and_was_not_seen_is_a_note() {
    let sandbox = with_code(
        r#"
provider "aws" {}
variable "tags" {}
variable "name" {}
module "far" {
  source = "git::https://example.test/net.git?sshkey=hunter2"
}
module "off" {
  source = "example/off/aws"
  count  = 0
}
resource "aws_vpc" "variable" {
  tags = var.tags
}
resource "aws_vpc" "function" {
  tags = provider::corp::tags("net")
}
resource "aws_vpc" "seen" {
  cidr_block = provider::corp::range("net")
  tags       = { Name = var.name }
}
"#,
    );
    assert_eq!(subjects(&sandbox, "unseen-code"), ["aws_vpc.function -", "aws_vpc.variable -", "module.far -"]);
    sandbox
        .run(&["check", "--fail-on", "warning"])
        .exits(0)
        .says("`provider::corp::tags`")
        .says("tofu get")
        .never_says("hunter2");
}

#[test]
fn a_module_on_its_own_is_expected_to_lack_values() {
    let sandbox = with_code("variable \"tags\" {}\nresource \"aws_vpc\" \"a\" {\n  tags = var.tags\n}\n");
    sandbox.run(&["check", "--fail-on", "note"]).exits(0);
}
