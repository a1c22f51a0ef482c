use cotenant_lab::{World, sandbox};

#[test]
fn it_fires_at_45_tags_not_counting_those_of_aws() {
    let mut world = World::new();
    for (subnet, tags) in [("subnet-roomy", 44), ("subnet-full", 45)] {
        world.subnet(subnet, 'a').tag("aws:servicecatalog:portfolioArn", "x");
        for at in 0..tags {
            world.shared(&format!("ci-{at}"));
        }
    }
    let findings = sandbox!().with(&world).findings("tag-limit");
    assert_eq!(findings.len(), 1);
    assert_eq!(findings[0]["resource"], "subnet-full");
    assert!(findings[0]["help"].as_str().unwrap().contains("45 slots"));
}
