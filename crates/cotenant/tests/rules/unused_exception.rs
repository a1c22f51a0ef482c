use cotenant_lab::World;

use crate::ignored_declared_tag::{subjects, with_code};

const ALLOW: &str = "# cotenant: allow volatile-tag: rebuilt every night";

fn clock(name: &str) -> String {
    format!("resource \"aws_vpc\" \"{name}\" {{\n  count = 1\n  tags = {{ At = timestamp() }}\n}}\n")
}

#[test]
fn a_comment_covers_its_line_or_the_argument_block_or_module_call_after_it() {
    let sandbox = with_code(
        &[
            format!("{ALLOW}\n# More words.\n{}", clock("block")),
            clock("argument").replace("  tags", &format!("  {}\n  tags", ALLOW.replace('#', "//"))),
            clock("line").replace(") }", &format!(") }} {ALLOW}")),
            format!("{ALLOW}\nmodule \"m\" {{\n  source = \"./m\"\n}}\n"),
            clock("reported").replace("count = 1", &format!("name = \"{ALLOW}\"")),
        ]
        .concat(),
    );
    sandbox.write("m/main.tf", clock("inner"));
    assert_eq!(subjects(&sandbox, "volatile-tag"), ["aws_vpc.reported At"]);
    assert_eq!(subjects(&sandbox, "unused-exception"), [""; 0]);
    sandbox.run(&["check"]).says("Exceptions cover 4 findings.");
}

#[test]
fn a_comment_that_matches_nothing_or_is_not_understood_is_reported() {
    let comments = format!(
        "# cotenant: allow volatile-tag\n# cotenant: allow volatile-tags: why\n{}{ALLOW}\nlocals {{}}\n",
        clock("a")
    );
    let run = with_code(&comments).run(&["check"]).exits(1);
    run.says("it gives no reason")
        .says("the nearest is `volatile-tag`")
        .says("matches no finding")
        .says("1 error and 3 warnings");
}

#[test]
fn every_field_of_a_configured_exception_must_match() {
    let sandbox = with_code(&(clock("a") + &clock("b")));
    let exception = |fields: &str| format!("[[exceptions]]\nrule = 'volatile-tag'\nreason = 'why'\n{fields}\n");
    sandbox.write(
        "cotenant.toml",
        exception("address = 'aws_vpc.a'\ntag = 'A*'") + &exception("address = '*.b'\ntag = 'Other'"),
    );
    assert_eq!(subjects(&sandbox, "volatile-tag"), ["aws_vpc.b[0] At"]);
    let unused = sandbox.findings("unused-exception");
    assert_eq!((unused.len(), &unused[0]["location"]["line"]), (1, &6.into()));
}

#[test]
fn an_exception_is_judged_only_when_its_rule_could_have_fired() {
    let sandbox = with_code("");
    sandbox.write("cotenant.toml", "[[exceptions]]\nrule = 'orphan'\nreason = 'why'\n");
    assert_eq!(sandbox.findings("unused-exception").len(), 0);
    assert_eq!(sandbox.with(&World::new()).findings("unused-exception").len(), 1);
}
