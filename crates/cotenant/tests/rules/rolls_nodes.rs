use cotenant_lab::sandbox;
use serde_json::{Value, json};

use crate::breaks_cluster::findings;
use crate::breaks_cluster::made_up::{change, with};

fn messages(changes: &[Value]) -> Vec<String> {
    findings(&sandbox!(), "rolls-nodes", changes)
        .iter()
        .map(|finding| finding["message"].as_str().unwrap().to_owned())
        .collect()
}

fn template() -> Value {
    let tagging = |tags| json!({"id": "lt-1", "tag_specifications": [{"tags": tags}]});
    with(
        change("aws_launch_template.nodes", tagging(json!({})), tagging(json!({"Cost": "1"}))),
        "after_unknown",
        json!({"latest_version": true}),
    )
}

/// A group that moves to the template's next version.
fn following(address: &str, mut group: Value) -> Value {
    group["launch_template"] = json!([{"id": "lt-1", "version": "1"}]);
    let mut after = group.clone();
    after["launch_template"] = json!([{"id": "lt-1"}]);
    with(change(address, group, after), "after_unknown", json!({"launch_template": [{"version": true}]}))
}

#[test]
fn a_tag_on_a_launch_template_rolls_its_node_group() {
    let group = json!({"id": "blue:a", "cluster_name": "blue", "scaling_config": [{"desired_size": 6}]});
    let sandbox = sandbox!();
    let found = findings(&sandbox, "rolls-nodes", &[template(), following("aws_eks_node_group.a", group)]);
    assert_eq!(
        found[0]["message"],
        "The apply replaces the group's 6 nodes: aws_launch_template.nodes gets a new version for its \
         `tag_specifications`, and EKS rolls the group to it."
    );
    assert_eq!(
        [&found[0]["address"], &found[0]["cluster"], &found[0]["severity"]],
        ["aws_eks_node_group.a", "blue", "warning"]
    );
    sandbox.run(&["plan", "plan.json"]).exits(0);
    sandbox.run(&["plan", "plan.json", "--fail-on", "warning"]).exits(1);
}

#[test]
fn an_auto_scaling_group_rolls_only_with_an_instance_refresh() {
    let group = |refresh| {
        following("aws_autoscaling_group.a", json!({"id": "a", "desired_capacity": 2, "instance_refresh": refresh}))
    };
    assert!(messages(&[template(), group(json!([{"strategy": "Rolling"}]))])[0].contains("2 nodes"));
    assert!(messages(&[template(), group(json!([]))]).is_empty());
}

#[test]
fn a_tag_rolls_a_group_only_when_it_is_among_the_triggers() {
    let tagged = |triggers: Value| {
        let group = |tags| json!({"id": "a", "instance_refresh": [{"triggers": triggers}], "tag": tags});
        change("aws_autoscaling_group.a", group(json!([])), group(json!([{"key": "Cost", "value": "1"}])))
    };
    assert!(messages(&[tagged(json!(["tag"]))])[0].contains("`triggers`"));
    assert!(messages(&[tagged(json!([]))]).is_empty());
}

#[test]
fn a_pinned_or_merely_resized_group_stays() {
    let group = |size| json!({"id": "blue:a", "launch_template": [{"id": "lt-1", "version": "1"}], "scaling_config": [{"desired_size": size}]});
    assert!(messages(&[template(), change("aws_eks_node_group.a", group(1), group(2))]).is_empty());
}

#[test]
fn a_new_image_rolls_a_group_and_an_upgrade_is_expected_to() {
    let group = |version, release| json!({"id": "blue:a", "version": version, "release_version": release});
    assert_eq!(messages(&[change("aws_eks_node_group.a", group("1.33", "a"), group("1.33", "b"))]).len(), 1);
    assert!(messages(&[change("aws_eks_node_group.a", group("1.33", "a"), group("1.34", "b"))]).is_empty());
}
