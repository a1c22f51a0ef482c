//! Real plans with labelled verdicts.

use std::path::{Path, PathBuf};

use cotenant_lab::{Sandbox, sandbox};
use serde_json::Value;

pub fn cases() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/plan/cases");
    let mut cases: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    cases.sort();
    assert_eq!(cases.len(), 10);
    cases
}

/// A sandbox with the case's code and plan.
pub fn case(name: &str) -> Sandbox {
    let sandbox = sandbox!();
    sandbox.copy(cases().iter().find(|case| case.ends_with(name)).expect("a case of that name"));
    sandbox
}

pub fn document(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

#[track_caller]
pub fn entry<'a>(list: &'a Value, address: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|entry| entry["address"] == address);
    found.unwrap_or_else(|| panic!("{address} is not in {list:#}"))
}

#[test]
fn every_label_holds_with_the_code() {
    for case in cases() {
        let sandbox = sandbox!();
        let (answer, expected) =
            (sandbox.copy(&case).json(&["plan", "plan.json"]), document(&sandbox, "expected.json"));
        for section in ["changes", "drift"] {
            for (address, verdict) in expected[section].as_object().unwrap() {
                let judged = entry(&answer[section], address);
                assert_eq!(judged["verdict"], *verdict, "{}: {judged:#}", case.display());
            }
        }
    }
}

#[test]
fn without_the_code_a_label_holds_or_gives_way_to_real() {
    let mut gave_way = Vec::new();
    for case in cases() {
        let sandbox = sandbox!();
        let answer = sandbox.json(&["plan", case.join("plan.json").to_str().unwrap()]);
        let expected: Value = serde_json::from_slice(&std::fs::read(case.join("expected.json")).unwrap()).unwrap();
        for (address, verdict) in expected["changes"].as_object().unwrap() {
            let got = &entry(&answer["changes"], address)["verdict"];
            assert!(got == verdict || got == "real", "{address} is {got}");
            gave_way.extend((got != verdict).then(|| address.clone()));
        }
    }
    // Five maps that a clock makes unknown, and a read that a local may use.
    assert_eq!(gave_way.len(), 6, "{gave_way:?}");
}

#[test]
fn a_perpetual_diff_names_the_line_that_causes_it() {
    let causes = [
        ("clock-in-tags", "aws_vpc.main", "timestamp()"),
        ("clock-in-tags", "module.firewall.aws_security_group.this", "formatdate("),
        ("clock-in-tags", "aws_route_table.transit", "ReleasedAt = plantimestamp()"),
        ("ignore-tags-and-aliases", "aws_subnet.public", "\"kubernetes.io/\""),
        ("ignore-tags-and-aliases", "aws_subnet.workers", "\"karpenter.sh/\""),
        ("two-clusters-one-vpc", "aws_subnet.data", "[tags_all]"),
        ("provider-4-duplicate-defaults", "aws_vpc.main", "Name = \"main\", Environment"),
    ];
    for (name, address, text) in causes {
        let sandbox = case(name);
        let answer = sandbox.json(&["plan", "plan.json"]);
        let location = &entry(&answer["changes"], address)["location"];
        let file = sandbox.read(location["file"].as_str().expect("a location"));
        let line = file.lines().nth(location["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(line.contains(text), "{address}: {line}");
    }
}

#[test]
fn a_fight_names_the_writer() {
    let answer = case("inline-rules-and-tag-resources").json(&["plan", "plan.json"]);
    let writer = |address| entry(&answer["changes"], address)["parts"][0]["writer"].clone();
    assert_eq!(writer("aws_security_group.nodes"), "the load balancer controller");
    assert_eq!(writer("aws_security_group.pods"), "the cloud provider");
    assert_eq!(writer("aws_subnet.private"), "`aws_ec2_tag.private_role`");
}

#[test]
fn a_mixed_change_is_real_with_its_parts_labelled() {
    let answer = case("two-clusters-one-vpc").json(&["plan", "plan.json"]);
    let judged = entry(&answer["changes"], "aws_subnet.edge");
    let parts: Vec<_> =
        judged["parts"].as_array().unwrap().iter().map(|part| (&part["attribute"], &part["verdict"])).collect();
    assert_eq!(serde_json::json!(parts), serde_json::json!([["map_public_ip_on_launch", "real"], ["tags", "fight"]]));
    assert_eq!(judged["verdict"], "real");
}

#[test]
fn a_clock_does_not_hide_a_tag_that_takes_a_replaced_resources_id() {
    let sandbox = case("clock-in-tags");
    let with_clock = "Subnet = aws_subnet.public.id, At = timestamp()";
    sandbox.write("main.tf", sandbox.read("main.tf").replace("Subnet = aws_subnet.public.id", with_clock));
    let old = "\"At\":\"2026-01-01T00:00:00Z\",\"Name\":\"egress\"";
    sandbox.write("plan.json", document(&sandbox, "plan.json").to_string().replace("\"Name\":\"egress\"", old));
    let answer = sandbox.json(&["plan", "plan.json"]);
    let parts = &entry(&answer["changes"], "aws_eip.egress")["parts"];
    assert_eq!([&parts[0]["tag"], &parts[0]["verdict"], &parts[1]["verdict"]], ["Subnet", "real", "perpetual"]);
}
