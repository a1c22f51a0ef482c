//! What Terraform code declares, as far as it can be known without running Terraform.

use super::GroupRule;
use crate::finding::Location;

/// An evaluated root module.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// Data sources and expressions that select by a tag or index one.
    pub tag_readers: Vec<CodeTagReader>,
    /// Names of the `aws_eks_cluster` resources that it declares.
    pub eks_clusters: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct CodeTagReader {
    pub address: String,
    /// The data source's type, such as `aws_subnets`.
    pub data_type: String,
    pub key: String,
    /// Patterns that the value must match, with `*` and `?`. Empty when any value will do.
    pub values: Vec<String>,
    /// The VPC or the resource that the lookup is confined to, where known.
    pub within: Option<String>,
    /// It reads `tags["key"]` and fails without the key, instead of selecting by it.
    pub is_index: bool,
    pub location: Location,
}

/// What an apply does about one tag key on one resource.
#[derive(Clone, Debug, PartialEq)]
pub enum TagStance {
    /// The code sets the key, in `tags`, `default_tags` or a `tag` block.
    Declares {
        /// None when it is unknown or sensitive.
        value: Option<String>,
        location: Location,
        /// An ignore covers the key too, so another writer's value is left alone.
        is_ignored: bool,
    },
    /// The code does not set it, and really protects it.
    Ignores { location: Location },
    /// The code neither sets nor protects it. The location is the resource's tags, or its block.
    Removes { location: Location },
    /// The code could not be worked out far enough to say.
    Unknown,
}

/// What an apply does about one rule of a managed security group.
#[derive(Clone, Debug, PartialEq)]
pub enum RuleStance {
    Declares {
        location: Location,
    },
    /// The group has no inline rules in that direction, or ignores them.
    Leaves,
    Revokes {
        location: Location,
    },
    Unknown,
}

impl Code {
    /// The stance of the resource instance at `address`, as a state or a plan spells it.
    pub fn tag_stance(&self, _address: &str, _key: &str) -> TagStance {
        TagStance::Unknown
    }

    pub fn rule_stance(&self, _address: &str, _rule: &GroupRule) -> RuleStance {
        RuleStance::Unknown
    }
}
