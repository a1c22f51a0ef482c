//! The parts of the code that could not be read or worked out.

use std::collections::BTreeMap;

use super::Place;

/// A part of the code that bears on tags and could not be worked out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unseen {
    pub cause: UnseenCause,
    /// The module call, or the first resource that it bears on.
    pub address: String,
    pub location: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum UnseenCause {
    /// A module that is not downloaded, or whose source is computed.
    Module {
        source: String,
    },
    Function {
        name: String,
    },
    /// A root variable without a value decides tag keys.
    Variable {
        name: String,
    },
    /// It is encrypted, and its path stands in for the address.
    SealedVariableFile,
    /// One that only the layout ties to the root does not parse.
    BrokenVariableFile,
    /// It takes running Terragrunt to work this out.
    Terragrunt {
        part: TerragruntPart,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TerragruntPart {
    Source,
    Include,
    Generate,
}

/// Words in the name of a module that makes no network, node or cluster, or that is not for AWS at all.
const ASIDE: &str = "acm azurerm backup budgets cloudfront cloudtrail cloudwatch config dynamodb ecr google iam kms label \
    oidc pagerduty policies policy route53 s3 secrets ses sns sqs ssm tfe tfstate utils waf";
/// Words that outweigh those.
const CENTRAL: &str = "cluster eks helm k8s karpenter kops kubernetes nat network subnet subnets vpc";

impl UnseenCause {
    /// The source of a module, fit to be shown. One that is a URL may carry a token, before its host or in its query.
    pub(crate) fn module(&self) -> Option<&str> {
        let Self::Module { source } = self else { return None };
        let bare = source.split('?').next().unwrap_or_default();
        Some(bare.rsplit_once('@').filter(|_| bare.contains("://")).map_or(bare, |(_, host_and_path)| host_and_path))
    }

    /// A module matters unless its name shows that it cannot.
    pub(crate) fn may_matter(&self) -> bool {
        let Some(source) = self.module() else { return true };
        let has_any = |words: &str| {
            let mut own = source.split(|letter: char| !letter.is_ascii_alphanumeric());
            own.any(|own| words.split(' ').any(|word| word == own))
        };
        has_any(CENTRAL) || !has_any(ASIDE)
    }
}

/// Each source once, the most often called first.
pub fn by_calls<'a>(sources: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut calls: BTreeMap<&str, usize> = BTreeMap::new();
    sources.for_each(|source| *calls.entry(source).or_default() += 1);
    let mut calls = Vec::from_iter(calls);
    calls.sort_by_key(|&(_, number)| std::cmp::Reverse(number));
    calls.into_iter().map(|(source, _)| source.to_owned()).collect()
}
