//! Size, age and cost.

use cotenant_core::kinds::*;
use cotenant_lab::{World, sandbox};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::*;

fn volume(size: u32, volume_type: &str) -> Volume {
    Volume { size_gib: Some(size), volume_type: volume_type.into(), ..Default::default() }
}

fn abandoned() -> World {
    let mut world = World::new();
    world.group("sg-1").owned("blue").add("vol-1", volume(10, "gp3")).owned("blue");
    world.add("vol-2", volume(500, "gp2")).owned("blue").last().created =
        Some(Timestamp::now() - SignedDuration::from_hours(24 * 90));
    world.add("vol-3", volume(20, "")).owned("blue");
    for (id, instance_type, state, is_spot) in [
        ("i-1", "m5.2xlarge", "running", false),
        ("i-2", "m5.2xlarge", "stopped", false),
        ("i-3", "m5.2xlarge", "running", true),
        ("i-4", "p5.48xlarge", "running", false),
    ] {
        let root = InstanceVolume { id: format!("vol-{id}"), is_root: true, delete_on_termination: true };
        world.add(&root.id, volume(50, "gp3"));
        let node = Instance {
            state: state.into(),
            instance_type: instance_type.into(),
            is_spot,
            volumes: vec![root],
            ..Default::default()
        };
        world.add(id, node).owned("blue").tag("karpenter.sh/nodepool", "default");
    }
    world
}

fn prices(list: &Value) -> Vec<(&str, Option<f64>)> {
    items(list).iter().map(|own| (text(&own["resource"]), own["monthly_usd"].as_f64())).collect()
}

#[test]
fn the_dearest_comes_first_and_no_price_is_made_up() {
    let sandbox = sandbox!();
    let answer = sandbox.with(&abandoned()).json(&["leftovers"]);
    let priced = [("i-1", Some(284.32)), ("vol-2", Some(50.0)), ("i-2", Some(4.0)), ("vol-1", Some(0.8))];
    for list in [&answer["leftovers"], &Value::from(sandbox.findings("orphan"))] {
        let found = prices(list);
        assert_eq!(found[..4], priced);
        assert!(found.len() == 8 && found[4..].iter().all(|(_, price)| price.is_none()), "{found:?}");
        assert!(entry(list, "vol-2")["created"].is_string());
    }
    assert_eq!(answer["monthly_usd"], json!(339.12));
    assert_eq!(sandbox.json(&["check"])["monthly_usd"], json!(339.12));
    sandbox
        .run(&["leftovers"])
        .says("500 GiB gp2, 90 days old, $50.00 a month")
        .says("about $339.12 a month (an estimate")
        .says("plus 3 resources with no known price");
    sandbox.run(&["leftovers", "--format", "csv"]).exits(1).says("vol-1,volume,blue,owned,,10 GiB gp3,,0.8,");
    sandbox.run(&["check"]).says("vol-2 500 GiB gp2, 90 days old, $50.00 a month").says("an estimated $339.12 a month");
}

#[test]
fn the_configuration_overrides_and_extends_the_table() {
    let sandbox = sandbox!();
    sandbox.with(&abandoned()).write("cotenant.toml", "[prices]\n'volume/gp3' = 1\n'instance/p5.48xlarge' = 40000.5\n");
    let answer = sandbox.json(&["leftovers"]);
    assert_eq!(prices(&answer["leftovers"])[0], ("i-4", Some(40050.5)));
    assert_eq!(entry(&answer["leftovers"], "vol-1")["monthly_usd"], json!(10.0));
    assert!(text(&answer["prices"]).contains("cotenant.toml"));

    for (line, problem) in
        [("nat-gatway = 1", "`nat-gateway`"), ("snapshot = -1", "0 or more"), ("snapshot = nan", "0 or more")]
    {
        sandbox
            .write("cotenant.toml", format!("[prices]\n{line}\n"))
            .run(&["leftovers"])
            .exits(2)
            .says("cotenant.toml:")
            .says(problem);
    }
}
