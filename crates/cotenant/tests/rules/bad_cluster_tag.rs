use cotenant_lab::{World, sandbox};

use crate::ignored_declared_tag::{subjects, with_code};

#[test]
fn misspellings_and_odd_values_are_told_from_other_keys() {
    let cases = [
        ("kubernetes.io.cluster/blue", "shared", Some("warning")),
        ("Kubernetes.io/cluster/blue", "shared", Some("warning")),
        ("kubernetes.io/clusters/blue", "shared", Some("warning")),
        ("kuberentes.io/cluster/blue", "owned", Some("warning")),
        ("kubernetes.io/cluster-blue", "shared", Some("warning")),
        ("k8s.io/cluster/blue", "shared", Some("warning")),
        (" kubernetes.io/cluster/blue", "shared", Some("warning")),
        ("kubernetes.io/cluster/blue ", "shared", Some("warning")),
        ("kubernetes.io/cluster/", "shared", Some("warning")),
        ("kubernetes.io/cluster", "blue", Some("warning")),
        ("kubernetes.io/cluster/${var.name}", "shared", Some("warning")),
        ("kubernetes.io/cluster/blue", "Shared", Some("warning")),
        ("kubernetes.io/cluster/blue", "autoscale", Some("warning")),
        ("kubernetes.io/cluster/blue", "", Some("note")),
        ("kubernetes.io/cluster/blue.example.test", "owned", None),
        ("kubernetes.io/cluster/unmanaged", "true", None),
        ("kubernetes.io/cluster-autoscaler/blue", "owned", None),
        ("k8s.io/cluster-autoscaler/blue", "owned", None),
        ("kubernetes.io/cluster-service", "true", None),
        ("kubernetes.io/role/elb", "shared", None),
        ("KubernetesCluster", "shared", None),
        ("kübernetes.io/ünrelated", "x", None),
    ];
    let mut world = World::new();
    for (at, (key, value, _)) in cases.iter().enumerate() {
        world.group(&format!("sg-{at}")).tag(key, value);
    }
    let findings = sandbox!().with(&world).findings("bad-cluster-tag");
    for (at, (key, value, severity)) in cases.iter().enumerate() {
        let found = findings.iter().find(|finding| finding["resource"] == format!("sg-{at}"));
        assert_eq!(found.and_then(|finding| finding["severity"].as_str()), *severity, "{key}={value}");
    }
    assert!(findings[0]["help"].as_str().unwrap().contains("`kubernetes.io/cluster/blue`"));
}

#[test]
fn the_code_is_judged_before_it_is_applied_and_only_once_afterwards() {
    let sandbox = with_code(
        r#"variable "unset" {}
resource "aws_vpc" "main" {
  tags = {
    "kubernetes.io/clusters/blue"        = "shared"
    "kubernetes.io/cluster/green"        = var.unset
    "kubernetes.io/cluster/${var.unset}" = "shared"
  }
}
"#,
    );
    assert_eq!(subjects(&sandbox, "bad-cluster-tag"), ["aws_vpc.main kubernetes.io/clusters/blue"]);
    assert_eq!(sandbox.findings("bad-cluster-tag")[0]["location"]["line"], 4);

    let mut world = World::new();
    world.group("sg-1").tag("kubernetes.io/clusters/blue", "shared");
    assert_eq!(sandbox.with(&world).findings("bad-cluster-tag").len(), 1);
}

#[test]
fn the_second_spelling_that_the_eks_module_writes_beside_the_right_key_is_no_mistake() {
    let sandbox = with_code(
        r#"resource "aws_instance" "both" {
  tags = { "kubernetes.io/cluster/blue" = "owned", "k8s.io/cluster/blue" = "owned" }
}
resource "aws_instance" "other" {
  tags = { "kubernetes.io/cluster/blue" = "owned", "k8s.io/cluster/green" = "owned" }
}
"#,
    );
    let mut world = World::new();
    world.group("sg-1").tag("kubernetes.io/cluster/red", "owned").tag("k8s.io/cluster/red", "owned");
    let findings = sandbox.with(&world).findings("bad-cluster-tag");
    assert_eq!(findings.iter().map(|own| &own["tag"]).collect::<Vec<_>>(), ["k8s.io/cluster/green"]);
}
