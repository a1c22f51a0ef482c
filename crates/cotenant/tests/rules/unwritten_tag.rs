use cotenant_lab::World;

use crate::ignored_declared_tag::{subjects, with_code};

const CODE: &str = r#"
provider "aws" {
  default_tags {
    tags = { "corp:team" = "net" }
  }
  ignore_tags {
    key_prefixes = ["corp:"]
  }
}
resource "aws_vpc" "main" {}
resource "aws_subnet" "a" {}
"#;

#[test]
fn an_ignored_default_is_a_note_offline_and_a_warning_where_aws_lacks_it() {
    let sandbox = with_code(CODE);
    assert_eq!(
        sandbox.findings("unwritten-tag").iter().map(|own| own["severity"].clone()).collect::<Vec<_>>(),
        ["note"]
    );

    let mut world = World::new();
    world.subnet("subnet-1", 'a');
    sandbox.write("terraform.tfstate", world.state("net", &[("aws_vpc.main", "vpc-1"), ("aws_subnet.a", "subnet-1")]));
    sandbox.with(world.tag("corp:team", "net").tag("corp:scanned", "today"));
    assert_eq!(subjects(&sandbox, "unwritten-tag"), ["aws_vpc.main corp:team"]);
    assert_eq!(sandbox.findings("unwritten-tag")[0]["severity"], "warning");

    sandbox.run(&["fix", "--write"]).exits(0);
    assert_eq!(sandbox.read("main.tf"), CODE.replace("key_prefixes = [\"corp:\"]", "keys = [\"corp:scanned\"]"));
}
