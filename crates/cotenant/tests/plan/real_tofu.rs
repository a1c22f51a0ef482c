//! Verdicts, checked against what real OpenTofu goes on to do.

use cotenant_lab::aws::{Aws, Tofu};
use cotenant_lab::{sandbox, tool};
use serde_json::Value;

use crate::made_up::answer;

const CODE: &str = r#"
provider "aws" {
  ignore_tags { key_prefixes = ["kubernetes.io/"] }
}
resource "aws_vpc" "ignored" {
  cidr_block = "10.0.0.0/16"
  tags       = { "kubernetes.io/cluster/blue" = "shared" }
}
resource "aws_internet_gateway" "clock" {
  tags = { Name = "a", At = timestamp() }
}
resource "aws_internet_gateway" "plan_clock" {
  tags = { At = "built ${plantimestamp()}" }
}
resource "aws_internet_gateway" "blocked" {
  tags = { Name = "b" }
  lifecycle { ignore_changes = [tags_all] }
}
resource "aws_internet_gateway" "fought" {
  tags = { Name = "c", Role = "" }
}
resource "aws_internet_gateway" "edited" {
  tags = { Name = "old", At = timestamp() }
}
output "blocked" { value = aws_internet_gateway.blocked.id }
output "fought" { value = aws_internet_gateway.fought.id }
"#;

fn verdicts(answer: &Value) -> Vec<String> {
    let line = |own: &Value| {
        format!("{} {}", own["address"].as_str().unwrap().split('.').nth(1).unwrap(), own["verdict"].as_str().unwrap())
    };
    answer["changes"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_perpetual_diff_comes_back_after_an_apply_and_a_fight_does_not() {
    let (aws, mut sandbox) = (Aws::start(), sandbox!());
    aws.connect(&mut sandbox);
    let configuration = Tofu::configuration(&sandbox);
    sandbox.set("TF_CLI_CONFIG_FILE", configuration.to_string_lossy());
    let tofu = Tofu::new(sandbox.write("main.tf", CODE), ".");
    tofu.apply();
    aws.tag(&tofu.output("blocked"), "Foreign", "1").tag(&tofu.output("fought"), "Foreign", "1");
    sandbox.write("main.tf", CODE.replace("\"old\"", "\"new\""));

    tofu.run(&["plan", "-out", "tfplan"]).exits(0);
    let first = sandbox.json(&["plan", "tfplan", "--terraform-binary", tool("tofu").to_str().unwrap()]);
    let expected = [
        "blocked perpetual",
        "clock perpetual",
        "edited real",
        "fought fight",
        "plan_clock perpetual",
        "ignored perpetual",
    ];
    assert_eq!(verdicts(&first), expected, "{first:#}");

    tofu.run(&["apply", "tfplan"]).exits(0);
    let second = answer(&sandbox, &tofu.plan());
    let expected =
        ["blocked perpetual", "clock perpetual", "edited perpetual", "plan_clock perpetual", "ignored perpetual"];
    assert_eq!(verdicts(&second), expected, "{second:#}");
    sandbox.run(&["plan", "plan.json", "--detailed-exitcode"]).exits(0);
}
