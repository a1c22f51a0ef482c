//! The rules. Each is one module, one page under `rules/` and one test file, all under its name.

mod ambiguous_security_group;
mod bad_cluster_tag;
mod contested_resource;
mod duplicate_default_tag;
mod ignored_declared_tag;
mod ineffective_ignore;
mod installer_would_delete;
mod locked_out;
mod misplaced_load_balancer;
mod missing_claimed_tag;
mod no_subnets;
mod orphan;
mod rule_fight;
mod selector_mismatch;
mod stale_cluster_tag;
mod tag_fight;
mod tag_limit;
mod tag_resource_conflict;
mod unseen_code;
mod unwritten_tag;
mod volatile_tag;

// These need more than the picture, a plan or the other findings, so their callers run them.
pub(crate) mod breaks_cluster;
pub(crate) mod destroy_blocked;
pub(crate) mod rolls_nodes;
pub mod unused_exception;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::{self, Finding};
use crate::ownership::Picture;

macro_rules! rules {
    ($($variant:ident $name:literal $($module:ident)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum Rule {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Rule::$variant => $name,)* }
            }

            /// The rule's page, in Markdown. Its first line sums the rule up.
            pub fn documentation(self) -> &'static str {
                match self { $(Rule::$variant => include_str!(concat!("../../rules/", $name, ".md")),)* }
            }
        }

        const CHECKS: &[fn(&Picture, &mut Vec<Finding>)] = &[$($($module::check,)?)*];
    };
}

rules! {
    TagFight "tag-fight" tag_fight;
    ContestedResource "contested-resource" contested_resource;
    StaleClusterTag "stale-cluster-tag" stale_cluster_tag;
    Orphan "orphan" orphan;
    TagLimit "tag-limit" tag_limit;
    BadClusterTag "bad-cluster-tag" bad_cluster_tag;
    IgnoredDeclaredTag "ignored-declared-tag" ignored_declared_tag;
    UnwrittenTag "unwritten-tag" unwritten_tag;
    VolatileTag "volatile-tag" volatile_tag;
    DuplicateDefaultTag "duplicate-default-tag" duplicate_default_tag;
    IneffectiveIgnore "ineffective-ignore" ineffective_ignore;
    TagResourceConflict "tag-resource-conflict" tag_resource_conflict;
    RuleFight "rule-fight" rule_fight;
    UnseenCode "unseen-code" unseen_code;
    NoSubnets "no-subnets" no_subnets;
    MisplacedLoadBalancer "misplaced-load-balancer" misplaced_load_balancer;
    LockedOut "locked-out" locked_out;
    AmbiguousSecurityGroup "ambiguous-security-group" ambiguous_security_group;
    SelectorMismatch "selector-mismatch" selector_mismatch;
    InstallerWouldDelete "installer-would-delete" installer_would_delete;
    MissingClaimedTag "missing-claimed-tag" missing_claimed_tag;
    BreaksCluster "breaks-cluster";
    RollsNodes "rolls-nodes";
    DestroyBlocked "destroy-blocked";
    UnusedException "unused-exception";
}

impl Rule {
    pub fn summary(self) -> &'static str {
        self.documentation().lines().next().unwrap_or_default()
    }
}

/// Runs every rule that needs only the picture.
pub fn check(picture: &Picture) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in CHECKS {
        check(picture, &mut findings);
    }
    finding::sort(&mut findings);
    findings
}
