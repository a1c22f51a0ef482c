//! Data sources that are read again.

use cotenant_lab::sandbox;
use serde_json::{Value, json};

use crate::labelled::{case, entry};
use crate::made_up::{answer, change, plan, with};

#[test]
fn the_chain_leads_from_a_tag_through_depends_on_to_the_replacement() {
    let sandbox = case("deferred-reads");
    let answer = sandbox.json(&["plan", "plan.json"]);
    let replaced = "module.cluster.aws_iam_role_policy_attachment.cluster[\"AmazonEKSClusterPolicy\"]";
    let chain = entry(&answer["changes"], replaced)["chain"].as_array().unwrap();
    let addresses: Vec<_> = chain.iter().map(|link| link["address"].as_str().unwrap()).collect();
    assert_eq!(
        addresses,
        [
            "module.network.aws_subnet.private[1]",
            "module.cluster",
            "module.cluster.data.aws_partition.current",
            replaced
        ]
    );
    let line = chain[1]["location"]["line"].as_u64().unwrap() as usize;
    assert!(sandbox.read("main.tf").lines().nth(line - 1).unwrap().contains("depends_on"));
}

fn deferred(address: &str) -> Value {
    with(
        with(change(address, json!(null), json!({})), "actions", json!(["read"])),
        "after_unknown",
        json!({"id": true}),
    )
}

#[test]
fn a_dynamic_block_can_hang_on_a_read_though_the_plan_does_not_record_it() {
    let group = change("aws_security_group.a", json!({"id": "sg-1", "ingress": []}), json!({"id": "sg-1"}));
    let mut plan = plan(
        &[
            deferred("data.aws_vpc.used"),
            deferred("data.aws_vpc.spare"),
            with(group, "after_unknown", json!({"ingress": true})),
        ],
        &[],
    );
    let blocks = [("data.aws_vpc.used", "data"), ("data.aws_vpc.spare", "data"), ("aws_security_group.a", "managed")];
    plan["configuration"] =
        json!({"root_module": {"resources": blocks.map(|(address, mode)| json!({"address": address, "mode": mode}))}});
    let sandbox = sandbox!();
    let verdicts = || [0, 1].map(|at| answer(&sandbox, &plan)["changes"][at]["verdict"].clone());
    assert_eq!(verdicts(), ["real", "real"]);

    let code = r#"
        data "aws_vpc" "used" {}
        data "aws_vpc" "spare" {}
        resource "aws_security_group" "a" {
          dynamic "ingress" {
            for_each = data.aws_vpc.used.cidr_block_associations
            content { cidr_blocks = [ingress.value.cidr_block] }
          }
        }"#;
    sandbox.write("main.tf", code);
    assert_eq!(verdicts(), ["real", "noise"]);
}

#[test]
fn new_response_headers_are_noise_until_a_managed_change_hangs_on_the_read() {
    let headers = |date| json!({"id": "url", "response_headers": {"Date": date}});
    let read = with(change("data.http.ip", headers("Mon"), headers("Tue")), "actions", json!(["read"]));
    let rule = change("aws_security_group_rule.a", json!({"cidr_blocks": ["a"]}), json!({"cidr_blocks": ["b"]}));
    let configuration = json!({"root_module": {"resources": [
        {"address": "data.http.ip", "mode": "data"},
        {"address": "aws_security_group_rule.a", "mode": "managed", "expressions": {"cidr_blocks": {"references": ["data.http.ip"]}}},
    ]}});
    for (entries, verdict) in [(vec![read.clone()], "noise"), (vec![read, rule], "real")] {
        let mut plan = plan(&entries, &[]);
        plan["configuration"] = configuration.clone();
        assert_eq!(answer(&sandbox!(), &plan)["changes"][0]["verdict"], verdict);
    }
}
