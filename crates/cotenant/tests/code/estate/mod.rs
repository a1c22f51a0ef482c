//! The estate that code alone gives, and the one that an apply would leave.

mod after_apply;
mod alone;
mod asking;
mod references;
#[cfg(feature = "live")]
mod truth;
mod unknowns;

use cotenant_lab::{Sandbox, sandbox};
use serde_json::Value;

const PUBLIC: &str = r#"{ "kubernetes.io/role/elb" = "1" }"#;
const INTERNAL: &str = r#"{ "kubernetes.io/role/internal-elb" = "1" }"#;

const INGRESS: &str = "
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations: {alb.ingress.kubernetes.io/scheme: internet-facing}
spec: {ingressClassName: alb}
";

/// It finds subnets by the role key alone.
const OLD_CONTROLLER: &str = "[clusters.shop.controllers]\nlbc = \"2.8.1\"\n";

const CLUSTER: &str = r#"
resource "aws_eks_cluster" "shop" {
  name = "shop"
  vpc_config { subnet_ids = aws_subnet.inner[*].id }
}
"#;

/// Two public subnets, `edge`, and two private ones, `inner`, with these tags.
fn network(edge: &str, inner: &str) -> String {
    format!(
        r#"
provider "aws" {{}}
locals {{ zones = ["us-east-1a", "us-east-1b"] }}
resource "aws_vpc" "net" {{
  cidr_block = "10.0.0.0/16"
  tags       = {{ Name = "net" }}
}}
resource "aws_internet_gateway" "out" {{ vpc_id = aws_vpc.net.id }}
resource "aws_route_table" "edge" {{
  vpc_id = aws_vpc.net.id
  route {{
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.out.id
  }}
}}
resource "aws_route_table_association" "edge" {{
  count          = 2
  subnet_id      = aws_subnet.edge[count.index].id
  route_table_id = aws_route_table.edge.id
}}
resource "aws_subnet" "edge" {{
  count             = 2
  vpc_id            = aws_vpc.net.id
  cidr_block        = "10.0.${{count.index}}.0/24"
  availability_zone = local.zones[count.index]
  tags              = {edge}
}}
resource "aws_subnet" "inner" {{
  count             = 2
  vpc_id            = aws_vpc.net.id
  cidr_block        = "10.0.1${{count.index}}.0/24"
  availability_zone = local.zones[count.index]
  tags              = {inner}
}}
"#
    )
}

/// A cluster with an old controller and a public Ingress, beside this code.
fn shop(code: &str) -> Sandbox {
    let sandbox = sandbox!();
    sandbox
        .write("main.tf", format!("{code}{CLUSTER}"))
        .write("ingress.yaml", INGRESS)
        .write("cotenant.toml", OLD_CONTROLLER);
    sandbox
}

fn texts(list: &Value, field: impl Fn(&Value) -> &Value) -> Vec<String> {
    list.as_array().expect("a list").iter().map(|own| field(own).as_str().unwrap_or_default().to_owned()).collect()
}

/// Each finding as `severity rule`, without repeats and without the notes on code that was not read.
fn verdicts(sandbox: &Sandbox) -> Vec<String> {
    let findings = &sandbox.json(&["check"])["findings"];
    let pairs = texts(findings, |own| &own["severity"]).into_iter().zip(texts(findings, |own| &own["rule"]));
    let mut all: Vec<String> =
        pairs.filter(|(_, rule)| rule != "unseen-code").map(|(severity, rule)| format!("{severity} {rule}")).collect();
    all.dedup();
    all
}

fn public_subnets(sandbox: &Sandbox, cluster: &str) -> Vec<String> {
    let answer = sandbox.json(&["lb", cluster, "--scheme", "internet-facing"]);
    assert_eq!(answer["is_partial"], false, "{answer:#}");
    texts(&answer["subnets"], |own| own)
}

const NOTHING: [&str; 0] = [];
