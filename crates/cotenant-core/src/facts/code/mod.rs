//! What Terraform code declares, as far as it can be known without running Terraform.

pub mod address;
mod arguments;
mod blueprint;
mod faults;
mod ignore;
mod quirks;
mod resource;
mod stance;
mod stencil;
mod unseen;

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::arguments::{Argument, ArgumentValue};
pub use self::blueprint::{Blueprint, Field, Sketch, Subject};
pub use self::faults::Flaw;
pub use self::ignore::{IgnoreChanges, IgnoreEntry, IgnoreTags, IgnoredKey, Ignores};
pub use self::quirks::BYPASSING_PROVIDERS;
pub use self::resource::{
    CodeResource, DeclaredTag, Hop, Inlet, InlinePeer, InlineRule, InlineRules, NestedTags, Provider, ResourceBlock,
    Role, SignIn, TagOrigin, TagSet, TagValue, Target, Text,
};
pub use self::stance::{RuleStance, TagStance};
pub use self::stencil::Stencil;
pub use self::unseen::{TerragruntPart, Unseen, UnseenCause, by_calls};
use crate::base::secret::Secrets;
use crate::base::{Location, Rule};

/// A location that many instances of one block share.
pub type Place = Arc<Location>;

/// An evaluated root module.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// Data sources and expressions that select by a tag or index one.
    pub tag_readers: Vec<CodeTagReader>,
    /// Names of the `aws_eks_cluster` resources that it declares. They are spelt text until the estate shows them.
    pub eks_clusters: Vec<String>,
    pub blueprint: Blueprint,
    /// The AWS provider's version. Where nothing tells it, the current one is assumed.
    pub provider_version: Option<ProviderVersion>,
    /// The root is written for Terraform before 0.12, where a tag key with dots breaks a data source's `tags`.
    pub is_before_0_12: bool,
    /// The configurations of the AWS provider that some resource uses.
    pub providers: Vec<Arc<Provider>>,
    /// The controllers and objects that it installs, for each resource that has any.
    pub objects: Vec<super::kubernetes::ClusterObjects>,
    /// The addresses of the resources that could install some, and are known to install none.
    pub empty_installs: std::collections::BTreeSet<String>,
    /// The roles that it lets sign in to clusters.
    pub admissions: Vec<super::admission::Admission>,
    pub unseen: Vec<Unseen>,
    pub exceptions: Vec<CommentException>,
    /// Each `module` block, by its address without instance keys.
    pub module_calls: FxHashMap<String, Place>,
    /// The `depends_on` of resources, data sources and module calls, by address without instance keys.
    pub depends_on: FxHashMap<String, Place>,
    /// What `moved` blocks say: the new address of each old one.
    pub moves: FxHashMap<String, String>,
    pub mentions: super::imports::CodeMentions,
    /// The files that must not be edited, and why.
    pub read_only: FxHashMap<String, ReadOnly>,
    /// For each file that Terragrunt would write, the `generate` block that it comes from.
    pub generated_by: FxHashMap<String, Place>,
    /// The file in which a first `provider` block would belong.
    pub provider_file: Option<String>,
    /// The values of its sensitive variables, and the tags and names that are made from sensitive values.
    pub secrets: Secrets,
    pub has_sensitive_tags: bool,
    /// What the evaluator needs to evaluate this root again. Only the evaluator can open it.
    pub recipe: Option<Arc<dyn Any + Send + Sync>>,
    /// The tags that a clock reaches, by their resource's address and their key.
    pub stencils: FxHashMap<(Arc<str>, Arc<str>), Stencil>,
    resources: Vec<CodeResource>,
    by_address: FxHashMap<Arc<str>, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProviderVersion {
    pub major: u32,
    /// The greatest number where a constraint leaves it open.
    pub minor: u32,
    /// The locked version, or the constraint that bounds it.
    pub text: String,
    pub location: Place,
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

/// `# cotenant: allow RULE: reason`
#[derive(Clone, Debug, PartialEq)]
pub struct CommentException {
    /// The rule, or what is wrong with the comment.
    pub rule: Result<Rule, String>,
    pub location: Location,
    /// The lines of the same file that it covers.
    pub lines: std::ops::RangeInclusive<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReadOnly {
    /// A module that `init` downloaded, with its source.
    Downloaded(String),
    /// A generated or cached file, with what it is made from.
    Generated(String),
}

impl Code {
    /// The instances of managed AWS resources, in the order of the code.
    pub fn resources(&self) -> &[CodeResource] {
        &self.resources
    }

    pub fn add_resource(&mut self, resource: CodeResource) {
        self.by_address.insert(resource.address.clone(), self.resources.len());
        self.resources.push(resource);
    }

    /// The instance at `address`, as a state or a plan spells it. It follows `moved` blocks, and
    /// falls back on the one instance that stands for all where `count` or `for_each` is unknown.
    pub fn resource(&self, address: &str) -> Option<&CodeResource> {
        const LONGEST_CHAIN_OF_MOVES: usize = 16;
        let find = |address: &str| self.by_address.get(address).map(|&at| &self.resources[at]);
        find(address).or_else(|| {
            let moves = std::iter::successors(Some(address.to_owned()), |old| self.moved(old));
            let newest = moves.take(LONGEST_CHAIN_OF_MOVES).last()?;
            address::stand_ins(&newest).find_map(|candidate| find(&candidate))
        })
    }

    /// None where more than a clock is unknown in the tag, or the clock passes through a function that hides its shape.
    pub(crate) fn stencil(&self, resource: &CodeResource, key: &str) -> Option<&Stencil> {
        self.stencils.get(&(resource.address.clone(), key.into()))
    }

    fn moved(&self, old: &str) -> Option<String> {
        address::starts(old).into_iter().rev().find_map(|end| {
            let (start, rest) = old.split_at(end);
            let new = self.moves.get(start)?;
            // `from = a.b, to = a.b[0]` moves the instance without a key, and no other.
            let has_two_keys = new.ends_with(']') && rest.starts_with('[');
            (!has_two_keys).then(|| format!("{new}{rest}"))
        })
    }

    /// The `depends_on` of the resource, data source or module call at this address.
    pub(crate) fn depends_on_of(&self, address: &str) -> Option<&Location> {
        self.depends_on.get(&address::without_keys(address)).map(|place| &**place)
    }

    /// Whether the AWS provider is known to be older than this major version.
    pub fn is_provider_before(&self, major: u32) -> bool {
        self.provider_version.as_ref().is_some_and(|version| version.major < major)
    }
}
