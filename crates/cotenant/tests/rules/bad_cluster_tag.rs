use cotenant_lab::{World, sandbox};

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
