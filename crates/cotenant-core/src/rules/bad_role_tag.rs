use rustc_hash::{FxHashMap, FxHashSet};

use super::Finding;
use crate::base::secret::SENSITIVE;
use crate::base::tags::{INTERNAL_ROLE_KEY, PUBLIC_ROLE_KEY};
use crate::base::{Rule, Severity, symbol};
use crate::estate::Handle;
use crate::kinds::Kind;
use crate::simulation::{Edit, Simulator};

const ROLE_KEYS: [&str; 2] = [PUBLIC_ROLE_KEY, INTERNAL_ROLE_KEY];

pub(super) fn check(simulator: &Simulator, findings: &mut Vec<Finding>) {
    let (picture, estate) = (simulator.picture, &simulator.picture.estate);
    let is_told = |own: &&Finding| own.rule == Rule::MisplacedLoadBalancer && own.severity == Severity::Error;
    let misplaced: FxHashSet<String> = findings.iter().filter(is_told).filter_map(|own| own.resource.clone()).collect();
    let mut has_side: FxHashMap<(&str, bool), bool> = FxHashMap::default();
    for (subnet, resource) in estate.of_kind(Kind::Subnet) {
        let mut add =
            |key: &str, finding: Finding| findings.push(finding.on(resource).tag(key).in_code(estate, subnet));
        for (_, tags) in resource.views() {
            for (key, value) in tags.iter().filter(|(key, _)| key.trim_start().starts_with(['k', 'K'])) {
                let found = match ROLE_KEYS.contains(&key) {
                    true => bad_value(key, picture.shown_value(subnet, key, value)).map(|finding| {
                        let is_meant = finding.severity > Severity::Note
                            && side(simulator, subnet) == Some(key == PUBLIC_ROLE_KEY);
                        let edit = is_meant.then(|| Edit::set_tag(subnet, &resource.scope, key, "1"));
                        finding.mended_by(estate, edit.as_slice())
                    }),
                    false => meant_key(key)
                        .filter(|meant| !tags.contains(meant) && !resource.may_gain_key(meant))
                        .map(|meant| misspelt(key, meant)),
                };
                found.into_iter().for_each(|finding| add(key, finding));
            }
        }
        let counts = |key: &str| resource.views().any(|(_, tags)| matches!(tags.get(key), Some("" | "1")));
        let Some(vpc) = resource.vpc.as_deref().filter(|_| ROLE_KEYS.iter().any(|key| counts(key))) else { continue };
        let mut has_other_side = |is_public: bool| {
            let is_there = || simulator.subnets_of(vpc).iter().any(|&own| side(simulator, own) == Some(is_public));
            *has_side.entry((vpc, is_public)).or_insert_with(is_there)
        };
        match side(simulator, subnet) {
            Some(false) if counts(PUBLIC_ROLE_KEY) && !misplaced.contains(&resource.id) => {
                add(PUBLIC_ROLE_KEY, on_private(has_other_side(true)))
            }
            Some(true) if counts(INTERNAL_ROLE_KEY) && has_other_side(false) => {
                add(INTERNAL_ROLE_KEY, on_public(counts(PUBLIC_ROLE_KEY) || resource.is_tag_open(PUBLIC_ROLE_KEY)))
            }
            _ => {}
        }
    }
}

/// Whether it is public, where that is certain.
fn side(simulator: &Simulator, subnet: Handle) -> Option<bool> {
    simulator.is_public(subnet).filter(|&is_public| is_public || simulator.is_cut_off(subnet))
}

fn bad_value(key: &str, value: &str) -> Option<Finding> {
    let is_off = matches!(value, "0" | "false");
    let (severity, message, help) = match value {
        "" | "1" | SENSITIVE => return None,
        _ if symbol::is_open(value) => return None,
        _ if is_off => (
            Severity::Note,
            format!(
                "`{key}` is `{value}`. That hides the subnet from the load balancer controller, but the cloud provider looks only at the key and prefers it."
            ),
            "remove the key if the subnet is not for load balancers",
        ),
        _ => (
            Severity::Warning,
            format!(
                "The load balancer controller passes over this subnet: `{key}` is `{value}`, and only `1` or an empty value counts."
            ),
            "set it to `1`",
        ),
    };
    Some(Finding::new(Rule::BadRoleTag, severity, message).help(help))
}

fn meant_key(key: &str) -> Option<&'static str> {
    let spelt = key.trim().to_ascii_lowercase();
    let is_near = |own: &&str| own.len().abs_diff(spelt.len()) <= 2 && strsim::osa_distance(own, &spelt) <= 2;
    // `kubernetes.io/role/cni` is another key, and so is whatever else differs in the whole of its last word.
    let is_other = !["elb", "alb", "nlb", "elbs", "lb"].iter().any(|end| spelt.ends_with(end));
    let by_words = match spelt.as_str() {
        "kubernetes.io/role/elb-internal" | "k8s.io/role/internal-elb" => Some(INTERNAL_ROLE_KEY),
        "kubernetes.io/role/external-elb" | "kubernetes.io/role/public-elb" | "k8s.io/role/elb" => {
            Some(PUBLIC_ROLE_KEY)
        }
        _ => None,
    };
    by_words.or_else(|| ROLE_KEYS.into_iter().find(is_near).filter(|_| !is_other))
}

fn misspelt(key: &str, meant: &str) -> Finding {
    let message = format!("No controller reads `{key}`. It looks like a misspelt role key.");
    Finding::new(Rule::BadRoleTag, Severity::Warning, message).help(format!("spell it `{meant}`"))
}

fn on_private(has_public_subnets: bool) -> Finding {
    let message = format!(
        "Internet-facing load balancers can land where the internet cannot reach them: this private subnet has `{PUBLIC_ROLE_KEY}`."
    );
    let (severity, help) = match has_public_subnets {
        true => (
            Severity::Warning,
            format!("keep `{PUBLIC_ROLE_KEY}` for public subnets. Private ones take `{INTERNAL_ROLE_KEY}`"),
        ),
        false => (Severity::Note, "remove the key, or give the subnet a route to an internet gateway".to_owned()),
    };
    Finding::new(Rule::BadRoleTag, severity, message).help(help)
}

/// Both keys on a public subnet are a choice that works.
fn on_public(has_both: bool) -> Finding {
    let message = format!(
        "Internal load balancers can land in a public subnet, though the VPC has private ones: this one has `{INTERNAL_ROLE_KEY}`."
    );
    Finding::new(Rule::BadRoleTag, if has_both { Severity::Note } else { Severity::Warning }, message)
        .help(format!("keep `{INTERNAL_ROLE_KEY}` for private subnets. Public ones take `{PUBLIC_ROLE_KEY}`"))
}
