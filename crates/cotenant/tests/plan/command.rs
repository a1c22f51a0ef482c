//! Input, output and exit codes.

use cotenant_lab::{World, sandbox};
use serde_json::{Value, json};

use crate::labelled::{case, document};
use crate::made_up::{change, plan, tagged, with};

fn undoing(key: &str) -> Value {
    let (bare, foreign) = (tagged("subnet-1", json!({})), tagged("subnet-1", json!({key: "1"})));
    plan(&[change("aws_subnet.a", foreign.clone(), bare.clone())], &[change("aws_subnet.a", bare, foreign)])
}

#[test]
fn the_detailed_exit_code_follows_terraform() {
    let noise = change("aws_subnet.a", json!({"tags": null}), json!({"tags": {}}));
    let mut ignored = change("aws_vpc.a", tagged("vpc-1", json!({})), tagged("vpc-1", json!({})));
    ignored["change"]["after"]["tags"] = json!({"Owner": "me"});
    let real = change("aws_vpc.b", json!(null), json!({}));
    let mut errored = plan(&[], &[]);
    errored["errored"] = true.into();
    let gone = [change("aws_vpc.a", json!({"id": "vpc-1"}), json!(null))];
    let mut refresh_only = plan(&[], &gone);
    refresh_only["applyable"] = true.into();
    let cases = [
        (plan(&[], &[]), 0, 0),
        (plan(&[noise.clone(), ignored], &[]), 0, 0),
        (plan(&[], &gone), 0, 0),
        (refresh_only, 0, 2),
        (plan(&[noise, real], &[]), 0, 2),
        (undoing("CostCentre"), 0, 2),
        (undoing("kubernetes.io/role/elb"), 1, 1),
        (errored, 2, 1),
    ];
    for (plan, plain, detailed) in cases {
        let sandbox = sandbox!();
        sandbox.write("plan.json", plan.to_string()).run(&["plan", "plan.json"]).exits(plain);
        sandbox.run(&["plan", "plan.json", "--detailed-exitcode"]).exits(detailed);
    }
    sandbox!().run(&["plan", "--detailed-exitcode"]).exits(1);
    sandbox!().run(&["plan", "missing.json", "--detailed-exitcode"]).exits(1);
}

#[test]
fn what_is_not_a_plan_is_refused_with_the_command_that_makes_one() {
    let whole = undoing("A").to_string();
    let deep =
        format!(r#"{{"format_version":"1.2","planned_values":{}0{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    let cases = [
        (
            "\u{1b}[0mTerraform will perform the following actions:\n\nPlan: 1 to add, 0 to change, 0 to destroy.",
            "the text of a plan",
        ),
        ("{\"@level\":\"info\",\"type\":\"version\"}\n{\"@level\":\"info\",\"type\":\"change_summary\"}\n", "the log"),
        (r#"{"version":4,"terraform_version":"1.9.0","serial":1,"lineage":"a","resources":[]}"#, "a state"),
        (r#"{"format_version":"1.0","terraform_version":"1.9.0","values":{"root_module":{}}}"#, "a state"),
        (r#"{"format_version":"1.0"}"#, "a state"),
        ("", "it is empty"),
        ("[]", "not the JSON of a plan"),
        ("{}", "not the JSON of a plan"),
        (r#"{"format_version":1,"inventories":[]}"#, "not the JSON of a plan"),
        (&whole[..whole.len() - 1], "cut short"),
        (&whole[..whole.len() / 2], "cut short"),
        (&deep, "nested deeper"),
    ];
    for (text, problem) in cases {
        let sandbox = sandbox!();
        sandbox
            .write("plan.json", text)
            .run(&["plan", "plan.json"])
            .exits(2)
            .says("plan.json")
            .says(problem)
            .says("show -json");
        sandbox.run_with_stdin(&["plan", "-"], text).exits(2).says(problem);
    }
    sandbox!()
        .write("plan.json", whole.replace("1.2", "2.0"))
        .run(&["plan", "plan.json"])
        .exits(2)
        .says("upgrade cotenant");
}

#[test]
fn stdin_and_the_way_that_powershell_saves_a_plan_give_the_same_answer() {
    let sandbox = case("policy-spellings");
    let expected = sandbox.json(&["plan", "plan.json"])["changes"].clone();
    let pretty = format!("\u{feff}{:#}", document(&sandbox, "plan.json")).replace('\n', "\r\n");
    let utf16: Vec<u8> = pretty.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(sandbox.run_with_stdin(&["plan", "-", "--format", "json"], utf16).json()["changes"], expected);
}

#[test]
fn check_reports_the_findings_of_a_plan_among_its_inputs() {
    let sandbox = sandbox!();
    sandbox.write("plan.json", undoing("kubernetes.io/role/elb").to_string());
    assert_eq!(sandbox.findings("breaks-cluster").len(), 1);
    let mut errored = plan(&[], &[]);
    errored["errored"] = true.into();
    sandbox.write("plan.json", errored.to_string()).run(&["check"]).exits(2).says("errored");
}

#[test]
fn a_plan_finds_its_code_among_several_roots() {
    let sandbox = sandbox!();
    let vpc = |name: &str| {
        format!(
            "resource \"aws_vpc\" \"{name}\" {{\n  tags = {{ At = timestamp(), Env = var.env }}\n}}\nvariable \"env\" {{}}\n"
        )
    };
    sandbox.write("network/main.tf", vpc("main")).write("other/main.tf", vpc("other"));
    let entry = change(
        "aws_vpc.main",
        tagged("vpc-1", json!({"At": "2026-01-01T00:00:00Z", "Env": "prod"})),
        json!({"id": "vpc-1"}),
    );
    let mut plan = plan(&[with(entry, "after_unknown", json!({"tags": true, "tags_all": true}))], &[]);
    for (env, verdict) in [("prod", "perpetual"), ("dev", "real")] {
        plan["variables"] = json!({"env": {"value": env}});
        let judged = &sandbox.write("out/plan.json", plan.to_string()).json(&["plan", "out/plan.json"])["changes"][0];
        assert_eq!([&judged["verdict"], &judged["location"]["file"]], [verdict, "network/main.tf"]);
    }
}

#[test]
fn a_binary_plan_without_a_program_to_read_it_says_so() {
    let mut sandbox = sandbox!();
    sandbox.set("PATH", "").write("tfplan", "PK\u{3}\u{4}");
    sandbox.run(&["plan", "tfplan"]).exits(2).says("`terraform` or `tofu` is not on PATH").says("--terraform-binary");
}

#[test]
fn text_leads_with_what_is_real_and_folds_the_rest() {
    let run = case("ignore-tags-and-aliases").run(&["plan", "plan.json"]).exits(1);
    let headings =
        ["Real changes\n  update  aws_route_table.private\n", "error[breaks-cluster]", "Fights:", "Perpetual:"];
    let places = headings.map(|heading| run.stdout.find(heading).unwrap_or_else(|| panic!("no `{heading}` in {run}")));
    assert!(places[0] == 0 && places.is_sorted(), "{run}");
    run.says(
        "- Adds the tag `kubernetes.io/role/internal-elb`, which `ignore_tags` hides from every refresh \
         (main.tf:16): aws_subnet.private[0] and aws_subnet.private[1]",
    )
    .says("aws_subnet.pods fix: ignore the key `karpenter.sh/discovery`")
    .says("5 real changes, 3 fights and 6 perpetual diffs.");
}

#[test]
fn the_key_of_a_cluster_that_is_gone_is_not_worth_keeping() {
    let mut world = World::new();
    world.subnet("subnet-1", 'a').shared("red");
    let sandbox = sandbox!();
    sandbox.with(&world).write("plan.json", undoing("kubernetes.io/cluster/red").to_string());
    sandbox.run(&["plan", "plan.json"]).exits(0).says("fix: apply it: the cluster is gone");
}
