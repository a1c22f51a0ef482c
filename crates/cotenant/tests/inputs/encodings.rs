use cotenant_lab::{World, sandbox};

use crate::MANIFEST;

const CODE: &str = "\
provider \"aws\" {
  ignore_tags {
    keys = [\"Équipe\"]
  }
}

resource \"aws_vpc\" \"main\" {
  tags = { \"Équipe\" = \"réseau\" }
}
";

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes_of).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_answers() {
    let mut world = World::new();
    let state = world.state("net", &[("aws_vpc.main", "vpc-1")]);
    world.tag("Coût", "42").shared("gone").shared("next").shared("configured");
    let files = [
        ("snapshot.json", world.snapshot()),
        ("listing.json", "{\n  \"KeyPairs\": [{\"KeyPairId\": \"key-1\", \"KeyName\": \"clé\"}]\n}\n".into()),
        ("mon réseau/terraform.tfstate", state),
        ("mon réseau/main.tf", CODE.into()),
        ("next.yaml", MANIFEST.into()),
        ("cotenant.toml", "# Déclaré\n[clusters.configured]\n".into()),
    ];
    let answers = |save: fn(&str) -> Vec<u8>| {
        let sandbox = sandbox!();
        for (name, text) in &files {
            sandbox.write(name, save(text));
        }
        (sandbox.run(&["check"]).says("ignored-declared-tag").to_string(), sandbox.json(&["who"]))
    };
    let clean = answers(|text| text.into());
    assert_eq!(answers(|text| text.replace('\n', "\r\n").into()), clean, "CRLF");
    assert_eq!(answers(|text| format!("\u{feff}{text}").into()), clean, "a byte order mark");
    assert_eq!(answers(|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)), clean, "PowerShell's UTF-16");
    assert_eq!(answers(|text| utf16(text, u16::to_be_bytes)), clean, "big-endian UTF-16");
}
