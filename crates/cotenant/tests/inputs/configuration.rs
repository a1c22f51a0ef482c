use cotenant_lab::sandbox;

use crate::{MANIFEST, with_findings};

#[test]
fn a_misspelt_key_gets_a_suggestion() {
    let cases = [
        ("exlude = []", "cotenant.toml:1", "`exclude`"),
        ("[clusters.blue]\nalias = ['old']", "cotenant.toml:2", "`aliases`"),
        ("[clusters.blue]\ninstaller = 'kop'", "cotenant.toml:2", "`kops`"),
        ("\n[[exceptions]]\nrule = 'tag-fights'\nreason = 'x'", "cotenant.toml:3", "`tag-fight`"),
    ];
    for (text, place, meant) in cases {
        with_findings()
            .write("cotenant.toml", text)
            .run(&["check"])
            .exits(2)
            .says(place)
            .says(&format!("did you mean {meant}?"));
    }
}

#[test]
fn a_newer_format_and_an_exception_without_a_reason_are_refused() {
    let sandbox = with_findings();
    sandbox.write("cotenant.toml", "format_version = 2\nnovelty = true").run(&["check"]).exits(2).says("newer release");
    sandbox
        .write("cotenant.toml", "[[exceptions]]\nrule = 'orphan'\nreason = ' '")
        .run(&["check"])
        .exits(2)
        .says("needs a `reason`");
}

#[test]
fn it_names_the_inputs_and_what_to_skip() {
    let sandbox = sandbox!();
    sandbox.write("infra/cotenant.toml", "inputs = ['clusters']\nexclude = ['clusters/old', '*.draft.yaml']");
    let named = |name| MANIFEST.replace("next", name);
    sandbox.write("infra/clusters/a.yaml", named("wanted")).write("infra/clusters/old/a.yaml", named("old"));
    sandbox.write("infra/clusters/b.draft.yaml", named("draft")).write("infra/other.yaml", named("other"));
    for arguments in [&["who", "--config", "infra/cotenant.toml"][..], &["who", "infra/cotenant.toml"]] {
        let clusters = sandbox.json(arguments)["clusters"].clone();
        assert_eq!((clusters.as_array().unwrap().len(), &clusters[0]["name"]), (1, &"wanted".into()), "{arguments:?}");
    }
}

#[test]
fn the_one_at_the_top_of_the_repository_holds_in_its_folders() {
    let sandbox = sandbox!();
    sandbox.write(".git/HEAD", "").write("cotenant.toml", "[clusters.declared]").write("deep/er/a.yaml", MANIFEST);
    let output = sandbox.command(&["who"]).current_dir(sandbox.path("deep/er")).output().unwrap();
    cotenant_lab::Run::from(output).exits(0).says("the configuration declares it");
}

#[test]
fn format_1_opens_whole() {
    let sandbox = with_findings();
    sandbox.write("cotenant.toml", include_str!("../samples/cotenant-1.toml"));
    let clusters = sandbox.json(&["who"])["clusters"].clone();
    assert_eq!(
        [&clusters[0]["name"], &clusters[0]["installer"], &clusters[0]["aliases"][0]],
        ["blue", "kops", "blue-old"]
    );
    assert!(sandbox.findings("orphan").is_empty(), "the exception holds");
}
