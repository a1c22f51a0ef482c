//! What a resource of any other type names. Whatever is found here is protected from deletion, so
//! naming too much is the safe mistake.

use cotenant_core::estate::Kind;

use super::json::Object;

/// Attributes that tell of a resource without depending on it.
const INCIDENTAL: &[&str] = &["tags", "tags_all", "description", "arn", "original_route_table_id"];

/// Attributes, at any depth, that hold the name of something that has no id.
const NAMING: &[&str] = &[
    "auto_scaling_group_name",
    "autoscaling_group_name",
    "autoscaling_group_names",
    "autoscaling_groups",
    "ec2_key_pair",
    "elb",
    "elb_name",
    "group_names",
    "iam_instance_profile",
    "iam_role",
    "instance_profile",
    "instance_profile_name",
    "instance_role",
    "key_name",
    "launch_template_name",
    "load_balancer",
    "load_balancer_name",
    "load_balancers",
    "public_ip",
    "queue_url",
    "role",
    "role_name",
    "roles",
    "rule",
    "service_role",
];

/// The ids, ARNs and names among the attributes.
pub(super) fn named_by(attributes: &Object) -> Vec<String> {
    let mut named = Vec::new();
    for (attribute, value) in attributes.members().filter(|(attribute, _)| !INCIDENTAL.contains(attribute)) {
        let mut key = attribute;
        for (text, is_key) in strings(value.raw()) {
            if is_key {
                key = text;
            } else if let Some(name) = name_in_arn(text) {
                named.extend([text, name].map(str::to_owned));
            } else if NAMING.contains(&key) || (key == "name" && attribute.starts_with("launch_template")) {
                // A queue's URL ends in its name.
                named.extend(text.rsplit('/').next().filter(|name| !name.is_empty()).map(str::to_owned));
            } else {
                named.extend(text.split(',').map(str::trim).take_while(|part| is_id(part)).map(str::to_owned));
            }
        }
    }
    named.sort_unstable();
    named.dedup();
    named
}

/// Each string in a JSON text, escapes undecoded, and whether it is an object's key. Unlike a
/// decoder, this allocates nothing and has no limit on depth.
fn strings(json: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut rest = json;
    std::iter::from_fn(move || {
        let inside = &rest[memchr::memchr(b'"', rest.as_bytes())? + 1..];
        let mut end = 0;
        loop {
            end += memchr::memchr2(b'"', b'\\', inside.as_bytes().get(end..)?)?;
            if inside.as_bytes()[end] == b'"' {
                break;
            }
            end += 2;
        }
        rest = &inside[end + 1..];
        Some((&inside[..end], rest.trim_start().starts_with(':')))
    })
}

fn is_id(text: &str) -> bool {
    const LONGEST: usize = 34;
    text.len() <= LONGEST
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && Kind::of_id(text).is_some()
}

/// The id or name that a resource of a known type goes by, from its ARN.
pub(super) fn name_in_arn(text: &str) -> Option<&str> {
    let mut parts = text.strip_prefix("arn:")?.splitn(5, ':');
    let (service, resource) = (parts.nth(1)?, parts.nth(2)?);
    let last = resource.rsplit('/').next()?;
    match (service, resource.split_once('/').unwrap_or_default()) {
        ("iam", ("oidc-provider", issuer)) => Some(issuer),
        ("iam", ("role" | "instance-profile", _)) | ("events", ("rule", _)) | ("sqs" | "autoscaling", _) => Some(last),
        ("elasticloadbalancing", ("loadbalancer", name)) if name == last => Some(name),
        ("elasticloadbalancing", ("loadbalancer" | "targetgroup", _)) | ("eks", ("cluster", _)) => Some(text),
        ("ec2", _) => Some(last).filter(|id| is_id(id)),
        _ => None,
    }
}
