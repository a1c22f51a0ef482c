//! The JSON that the AWS CLI prints.

use cotenant_lab::aws::{items, text};
use cotenant_lab::{Sandbox, sandbox};
use serde_json::{Value, json};

use crate::fixture::column;

const NETWORK: &str = "111111111111";
const APPS: &str = "222222222222";

fn subnets(id: &str, vpc: &str, owner: &str, zone: &str) -> Value {
    json!({"Subnets": [{"SubnetId": id, "VpcId": vpc, "OwnerId": owner, "AvailabilityZone": zone}]})
}

fn scaling_groups(account: &str, region: &str) -> Value {
    let arn = format!("arn:aws:autoscaling:{region}:{account}:autoScalingGroup:1:autoScalingGroupName/nodes");
    json!({"AutoScalingGroups": [{"AutoScalingGroupName": "nodes", "AutoScalingGroupARN": arn}]})
}

fn with_files(files: &[(&str, Value)]) -> Sandbox {
    let sandbox = sandbox!();
    for (name, contents) in files {
        sandbox.write(name, contents.to_string());
    }
    sandbox
}

/// Each scope, with the types that count as listed there.
fn listed(sandbox: &Sandbox) -> Vec<String> {
    let line = |scope: &Value| {
        let kinds: Vec<&str> = items(&scope["listed"]).iter().map(text).collect();
        format!("{} {}: {}", text(&scope["account"]), text(&scope["region"]), kinds.join(" "))
    };
    items(&sandbox.json(&["check"])["coverage"]["scopes"]).iter().map(line).collect()
}

#[test]
fn files_that_tell_no_scope_join_their_folder() {
    let sandbox = with_files(&[
        ("a/subnets.json", subnets("subnet-1", "vpc-1", NETWORK, "us-west-2-lax-1a")),
        ("a/volumes.json", json!({"Volumes": []})),
        ("b/groups.json", scaling_groups(APPS, "us-gov-west-1")),
        ("b/keys.json", json!({"KeyPairs": []})),
    ]);
    assert_eq!(
        listed(&sandbox),
        ["111111111111 us-west-2: subnet volume", "222222222222 us-gov-west-1: key-pair auto-scaling-group"]
    );
}

#[test]
fn a_participant_is_not_taken_for_the_owner_of_its_subnets() {
    let tagged = |key: &str| {
        let mut listing = subnets("subnet-1", "vpc-1", NETWORK, "eu-west-1a");
        listing["Subnets"][0]["Tags"] = json!([{"Key": key, "Value": "1"}]);
        listing
    };
    let sandbox = with_files(&[
        ("apps/subnets.json", tagged("seen-by-apps")),
        ("apps/groups.json", scaling_groups(APPS, "eu-west-1")),
        ("network/subnets.json", tagged("seen-by-network")),
    ]);
    assert_eq!(
        listed(&sandbox),
        ["111111111111 eu-west-1: subnet", "222222222222 eu-west-1: subnet auto-scaling-group"]
    );
    let answer = sandbox.json(&["who", "--id", "subnet-1"]);
    assert_eq!(items(&answer["resources"]).len(), 1);
    assert!(["seen-by-apps", "seen-by-network"].iter().all(|key| answer.to_string().contains(key)));
}

#[test]
fn accounts_in_one_folder_stay_apart_and_an_ambiguous_file_proves_nothing() {
    let sandbox = with_files(&[
        ("dev-subnets.json", subnets("subnet-1", "vpc-1", NETWORK, "eu-west-1a")),
        ("dev-groups.json", scaling_groups(NETWORK, "eu-west-1")),
        ("dev-volumes.json", json!({"Volumes": []})),
        ("prod-subnets.json", subnets("subnet-2", "vpc-2", APPS, "eu-west-1a")),
        ("prod-groups.json", scaling_groups(APPS, "eu-west-1")),
        ("nat.json", json!({"NatGateways": [{"NatGatewayId": "nat-2", "VpcId": "vpc-2"}]})),
        ("instances.json", json!({"Reservations": []})),
    ]);
    let expected = [
        " : ",
        "111111111111 eu-west-1: subnet volume auto-scaling-group",
        "222222222222 eu-west-1: subnet nat-gateway auto-scaling-group",
    ];
    assert_eq!(listed(&sandbox), expected);
    assert_eq!(column(&sandbox.json(&["who"])["resources"], "id").iter().filter(|id| **id == "nodes").count(), 2);
}

#[test]
fn a_token_that_is_left_over_is_a_gap() {
    for (key, token) in [("Reservations", "NextToken"), ("LoadBalancers", "NextMarker"), ("clusters", "nextToken")] {
        let sandbox = with_files(&[("first.json", json!({key: [], token: "more"})), ("last.json", json!({key: []}))]);
        assert_eq!(listed(&sandbox), [" : "]);
        sandbox.run(&["check"]).says("first.json ends with a page token");
    }
    assert_eq!(listed(&with_files(&[("all.json", json!({"Reservations": [], "NextToken": null}))])), [" : instance"]);
}

#[test]
fn what_is_gone_is_left_out_and_what_is_only_named_is_kept() {
    let instance = |id, state| json!({"InstanceId": id, "State": {"Name": state}});
    let sandbox = with_files(&[(
        "account.json",
        json!({
            "clusters": ["green"],
            "Reservations": [{"OwnerId": APPS, "Instances": [instance("i-1", "terminated"), instance("i-2", "shutting-down")]}],
            "NatGateways": [{"NatGatewayId": "nat-1", "State": "deleted"}, {"NatGatewayId": "nat-2", "State": "deleting"}],
            "VpcEndpoints": [{"VpcEndpointId": "vpce-1", "State": "Deleted"}],
            "VpcPeeringConnections": [{"VpcPeeringConnectionId": "pcx-1", "Status": {"Code": "rejected"}}],
            "Snapshots": [{"SnapshotId": "snap-public", "OwnerId": NETWORK}, {"SnapshotId": "snap-1", "OwnerId": APPS, "StartTime": 1.7e9}],
            "LoadBalancerDescriptions": [{"LoadBalancerName": "api", "Subnets": null}],
        }),
    )]);
    let answer = sandbox.json(&["who"]);
    let mut ids = column(&answer["resources"], "id");
    ids.sort_unstable();
    assert_eq!(ids, ["api", "green", "i-2", "nat-2", "snap-1"]);
    assert_eq!(column(&answer["clusters"], "status"), ["running"]);
    assert!(
        column(&sandbox.json(&["check"])["coverage"]["gaps"], "subject").contains(&"tags of Classic load balancers")
    );
}

#[test]
fn answers_appended_to_one_file_are_all_read() {
    let both =
        format!("{}\n{}\n", json!({"Vpcs": [{"VpcId": "vpc-1"}]}), subnets("subnet-1", "vpc-1", APPS, "eu-west-1a"));
    assert_eq!(listed(sandbox!().write("aws.json", both)), ["222222222222 eu-west-1: vpc subnet"]);
}

#[test]
fn other_json_with_the_same_keys_is_not_a_listing() {
    for other in [
        json!({"apiVersion": "v1", "clusters": [], "kind": "Config"}),
        json!({"clusters": [{"name": "green", "cluster": {"server": "https://example.test"}}], "contexts": []}),
        json!({"clusters": ["green"], "team": "platform"}),
        json!({"cluster": "blue", "subnets": null}),
        json!({"cluster": {"name": "blue"}}),
        json!({"Subnets": "subnet-1,subnet-2"}),
        json!({"Subnets": ["subnet-1"]}),
        json!({"Volumes": [{"Name": "data", "Driver": "local"}]}),
    ] {
        with_files(&[("other.json", other)]).run(&["check", "other.json"]).exits(2).says("no kind that cotenant reads");
    }
}

#[test]
fn a_broken_listing_is_an_error_even_in_a_folder() {
    for (text, problem) in [
        (r#"{"Subnets": [{"SubnetId": "subnet-1"}, {"Subn"#, "it is cut short"),
        (r#"{"Subnets": [{"Subn"#, "it is cut short"),
        (r#"{"Vpcs": [], "Subnets": [{"SubnetId": "subnet-1", "Tags": 3}]}"#, "it is not what the AWS CLI prints"),
        (r#"{"Subnets": [{"SubnetId": "subnet-1"}, {}]}"#, "one subnet has no id"),
        (r#"{"Subnets": []} trailing"#, "it is not what the AWS CLI prints"),
    ] {
        sandbox!().write("aws/subnets.json", text).run(&["check"]).exits(2).says("aws/subnets.json: ").says(problem);
    }
}
