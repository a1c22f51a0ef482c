use cotenant_lab::sandbox;

use crate::*;

#[test]
fn each_tag_meets_the_end_that_its_history_calls_for() {
    let mut world = network();
    let present = [("Alone", "x"), ("Changed", "theirs"), ("Earlier", "x"), ("Overwritten", "x"), ("Shared", "x")];
    world.get("subnet-a").tags = present.into_iter().collect();
    let claims = [
        held("subnet-a", "Alone", "x", None, &["blue"]),
        held("subnet-a", "Changed", "x", None, &["blue"]),
        held("subnet-a", "Earlier", "x", Some("x"), &["blue"]),
        held("subnet-a", "Missing", "x", Some("old"), &["blue"]),
        held("subnet-a", "Overwritten", "x", Some("old"), &["blue"]),
        held("subnet-a", "Shared", "x", None, &["blue", "green"]),
        held("subnet-b", "Neighbours", "x", None, &["blue-2"]),
        held("subnet-gone", "Alone", "x", None, &["blue"]),
    ];
    let sandbox = sandbox!();
    sandbox.with(&world).write(LEDGER, ledger_of(&claims));
    assert_eq!(
        steps(&sandbox.json(&["release", "blue"])),
        [
            "untag subnet-a Alone=x",
            "release subnet-a Changed=x",
            "release subnet-a Earlier=x",
            "release subnet-a Missing=x",
            "tag subnet-a Overwritten=old",
            "release subnet-a Shared=x",
            "release subnet-gone Alone=x",
        ]
    );
    assert_eq!(
        steps(&sandbox.json(&["release", "blue", "--on", "subnet-a", "--key", "Alone"])),
        ["untag subnet-a Alone=x"]
    );
}

#[test]
fn a_tag_that_terraform_has_come_to_declare_stays() {
    let mut world = network();
    world.get("subnet-a").tags = [("Absorbed", "x"), ("Declared", "x")].into_iter().collect();
    let sandbox = sandbox!();
    sandbox.with(&world).write("terraform.tfstate", world.state("net", &[("aws_subnet.a", "subnet-a")]));
    sandbox.write("main.tf", "resource \"aws_subnet\" \"a\" {\n  tags = { Declared = \"x\" }\n}\n");
    sandbox.write(LEDGER, ledger_of(&["Absorbed", "Declared"].map(|key| held("subnet-a", key, "x", None, &["blue"]))));
    assert_eq!(
        steps(&sandbox.json(&["release", "blue"])),
        ["untag subnet-a Absorbed=x", "release subnet-a Declared=x"]
    );
}

#[test]
fn it_says_what_a_running_cluster_loses() {
    let mut world = network();
    start(&mut world, "blue");
    world.get("subnet-a").tags = [(BLUE, "shared"), (GREEN, "shared")].into_iter().collect();
    let sandbox = sandbox!();
    sandbox.with(&world).write(LEDGER, ledger_of(&[held("subnet-a", BLUE, "shared", None, &["blue"])]));
    sandbox.run(&["release", "blue"]).exits(0).says("Without these tags");
}

#[test]
fn the_ledger_alone_is_enough_and_an_empty_one_is_no_error() {
    let sandbox = sandbox!();
    sandbox.run(&["release", "blue"]).exits(0).says("nothing to do");
    sandbox.write(LEDGER, ledger_of(&[held("subnet-a", BLUE, "shared", None, &["blue"])]));
    sandbox.run(&["release", "bleu"]).exits(0).says("Other holders: `blue`");
    let set = sandbox.json(&["release", "blue"]);
    assert_eq!((steps(&set), &set["account"]), (vec![format!("untag subnet-a {BLUE}=shared")], &json!("123456789012")));
}

#[test]
fn claims_in_a_region_that_was_not_read_are_left_and_named() {
    let mut abroad = held("subnet-a", BLUE, "shared", None, &["blue"]);
    abroad["region"] = json!("eu-west-1");
    let sandbox = sandbox!();
    sandbox.with(&network()).write(LEDGER, ledger_of(&[abroad]));
    sandbox.run(&["release", "blue"]).exits(0).says("eu-west-1").says("nothing to do");
}
