use cotenant_lab::sandbox;

use crate::*;

const SAMPLE: &str = include_str!("../samples/ledger-1.json");

fn holders_of_role_key(who: &Value) -> Vec<&str> {
    let tag = who["resources"][0]["tags"].as_array().unwrap().iter().find(|tag| tag["key"] == ELB).unwrap();
    let claims = tag["managers"].as_array().unwrap().iter().filter(|manager| manager["kind"] == "claim");
    claims.map(|manager| manager["name"].as_str().unwrap()).collect()
}

fn tagged() -> World {
    let mut world = network();
    world.get("subnet-a").tags.insert(ELB, "1");
    world
}

#[test]
fn who_shows_the_holders_of_the_sample_however_it_was_saved() {
    let crlf = SAMPLE.replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [SAMPLE.into(), format!("\u{feff}{crlf}").into_bytes(), utf16] {
        let sandbox = sandbox!();
        sandbox.with(&tagged()).write(LEDGER, saved);
        assert_eq!(holders_of_role_key(&sandbox.json(&["who", "--id", "subnet-a"])), ["blue", "green"]);
    }
}

#[test]
fn the_flag_beats_the_configuration_which_beats_the_default() {
    let sandbox = sandbox!();
    let ledger = |holder| ledger_of(&[held("subnet-a", ELB, "1", None, &[holder])]);
    sandbox
        .with(&tagged())
        .write(LEDGER, ledger("default"))
        .write("team/é 1.json", ledger("configured"))
        .write("named", ledger("named"));
    let who = |more: &[&str]| sandbox.json(&[&["who", "--id", "subnet-a"], more].concat());
    assert_eq!(holders_of_role_key(&who(&[])), ["default"]);
    sandbox.write("cotenant.toml", "ledger = \"team/é 1.json\"\n");
    assert_eq!(holders_of_role_key(&who(&[])), ["configured"]);
    assert_eq!(holders_of_role_key(&who(&["--ledger", "named"])), ["named"]);
}

#[test]
fn reading_creates_nothing() {
    let sandbox = sandbox!();
    sandbox.with(&network());
    for command in [&["check"][..], &["gc"], &["release", "blue"], &["claim", "blue", "--on", "vpc-1"]] {
        sandbox.run(command).exits(0);
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_corrupt_or_newer_ledger_is_refused_and_left_untouched() {
    let claim = held("subnet-a", ELB, "1", None, &["blue"]);
    let mut without_before = claim.clone();
    without_before.as_object_mut().unwrap().remove("before");
    let faulty = [
        (String::new(), "corrupt"),
        (SAMPLE[..SAMPLE.len() / 2].into(), "corrupt"),
        ("[]".into(), "corrupt"),
        (network().snapshot(), "corrupt"),
        (ledger_of(&[without_before]), "`before`"),
        (ledger_of(&[claim.clone(), claim]), "listed twice"),
        (ledger_of(&[held("subnet-a", ELB, "1", None, &[])]), "no holder"),
        (r#"{"format_version": 2, "leases": []}"#.into(), "upgrade cotenant"),
    ];
    let sandbox = sandbox!();
    sandbox.with(&network());
    for (text, complaint) in faulty {
        sandbox.write(LEDGER, &text);
        for command in [&["check"][..], &["gc"], &["release", "blue"], &["claim", "blue", "--on", "vpc-1"]] {
            sandbox.run(&[command, &["snapshot.json"]].concat()).exits(2).says(LEDGER).says(complaint);
        }
        assert_eq!(sandbox.read(LEDGER), text);
    }
}

#[test]
fn what_cannot_be_a_ledger_is_refused() {
    let sandbox = sandbox!();
    sandbox.with(&network());
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(257 << 20).unwrap();
    for (location, complaint) in [
        (".", "cannot read"),
        ("huge", "limit of 256 MiB"),
        ("s3://bucket", "s3://bucket/key"),
        ("gs://a/b", "s3://bucket/key"),
    ] {
        sandbox.run(&["gc", "snapshot.json", "--ledger", location]).exits(2).says(complaint);
    }
}
