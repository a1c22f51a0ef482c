//! No sensitive value is printed, in any format.

use cotenant_lab::{Sandbox, sandbox};
use serde_json::json;

use crate::labelled::case;
use crate::made_up::{change, plan, tagged, with};

#[track_caller]
fn assert_keeps_secret(sandbox: &Sandbox) {
    for format in ["text", "json", "sarif", "github", "markdown"] {
        for command in [&["plan", "plan.json"][..], &["check"]] {
            let run = sandbox.run(&[command, &["--verbose", "--format", format]].concat()).never_says("hunter2");
            assert_ne!(run.exit, 2, "{run}");
        }
    }
    for format in ["text", "json"] {
        sandbox.run(&["who", "--verbose", "--format", format]).exits(0).never_says("hunter2");
    }
}

#[test]
fn a_value_that_is_marked_in_tags_stays_hidden_in_tags_all() {
    assert_keeps_secret(&case("refactor-with-secret"));
}

#[test]
fn a_sensitive_tag_does_not_leak_as_the_name_of_a_cluster() {
    let (bare, secret) =
        (tagged("subnet-1", json!({})), tagged("subnet-1", json!({"karpenter.sh/discovery": "hunter2"})));
    let marks = json!({"tags": {"karpenter.sh/discovery": true}});
    let removal = with(change("aws_subnet.a", secret.clone(), bare.clone()), "before_sensitive", marks);
    // The refresh that finds the value does not know that it is secret.
    let plan = plan(&[removal], &[change("aws_subnet.a", bare, secret)]);
    assert_keeps_secret(sandbox!().write("plan.json", plan.to_string()));
}

#[test]
fn the_keys_of_a_sensitive_map_and_the_peers_of_a_sensitive_rule_stay_hidden() {
    let map = change("aws_subnet.a", tagged("subnet-1", json!({})), tagged("subnet-1", json!({"hunter2": "x"})));
    let rule = json!([{"protocol": "tcp", "from_port": 1, "to_port": 1, "cidr_blocks": ["hunter2"]}]);
    let group =
        change("aws_security_group.a", json!({"id": "sg-1", "ingress": []}), json!({"id": "sg-1", "ingress": rule}));
    let entries =
        [with(map, "after_sensitive", json!({"tags": true})), with(group, "after_sensitive", json!({"ingress": true}))];
    assert_keeps_secret(sandbox!().write("plan.json", plan(&entries, &[]).to_string()));
}

#[test]
fn a_plan_too_old_to_have_marks_shows_no_value_either() {
    let entry = change("aws_db_instance.a", json!({"password": "hunter2-old"}), json!({"password": "hunter2"}));
    assert_keeps_secret(sandbox!().write("plan.json", plan(&[entry], &[]).to_string()));
}

#[test]
fn a_parse_error_quotes_nothing() {
    let broken =
        r#"{"format_version":"1.2","planned_values":{},"resource_changes":[{"address":"a.b","change":"hunter2"}]}"#;
    sandbox!().write("plan.json", broken).run(&["plan", "plan.json"]).exits(2).says("plan.json").never_says("hunter2");
}
