//! A finding is data; the renderers decide how it looks.

use schemars::JsonSchema;
use serde::Serialize;

use super::Cause;
use crate::base::{Location, Rule, Severity, parallel};
use crate::estate::Bill;
use crate::kinds::{Kind, Resource};
use crate::ownership::TagRecord;

/// Something that is wrong, or about to be.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// Findings that one action ends share a number. The worst group is 1.
    pub group: usize,
    /// What will happen, and to whom. It leaves the subject to `resource` and `address`.
    pub message: String,
    /// What to do next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// What people call the resource, where that is not its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// The Terraform root that `address` belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    /// The environments of that root, or the Terragrunt units, in which it holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub environments: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// The attribute that is fought over, as `ignore_changes` spells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    /// Who else writes that attribute, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// What CloudTrail recorded of the tag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<Box<TagRecord>>,
    /// The expression to change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Places in the code to show, each with a few words. One may be `location` itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Label>,
    /// Where both the code and what exists are given, and an apply makes the difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_apply: Option<AfterApply>,
    /// For an orphan: its size, age and cost.
    #[serde(flatten)]
    pub bill: Bill,
    /// Text output prints equal messages as one paragraph. Findings whose messages differ are
    /// printed as one too when they share a headline.
    #[serde(skip)]
    pub headline: Option<String>,
    /// Its message stands for all that share its headline.
    #[serde(skip)]
    pub is_example: bool,
    #[serde(skip)]
    pub cause: Option<Cause>,
    /// The message without what the title of its cause says.
    #[serde(skip)]
    pub brief: Option<String>,
    /// The place in a downloaded module that `location` stands in for.
    #[serde(skip)]
    pub in_module: Option<Location>,
    /// The tags that would mend it.
    #[serde(skip)]
    pub additions: Vec<super::Addition>,
    /// The source of the module, in a note that says only that it is not downloaded.
    #[serde(skip)]
    pub unread_module: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Label {
    pub location: Location,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AfterApply {
    /// It is not there yet.
    Brought,
    /// It is there now.
    Mended,
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity,
            message: message.into(),
            help: None,
            group: 0,
            resource: None,
            name: None,
            kind: None,
            account: None,
            region: None,
            root: None,
            environments: Vec::new(),
            address: None,
            tag: None,
            attribute: None,
            writer: None,
            cluster: None,
            recorded: None,
            location: None,
            labels: Vec::new(),
            after_apply: None,
            bill: Bill::default(),
            headline: None,
            is_example: false,
            cause: None,
            brief: None,
            in_module: None,
            additions: Vec::new(),
            unread_module: None,
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn on(mut self, resource: &Resource) -> Self {
        self.resource = Some(resource.id.clone());
        self.kind = Some(resource.kind());
        self.account = resource.scope.account.as_deref().map(str::to_owned);
        self.region = resource.scope.region.as_deref().map(str::to_owned);
        self
    }

    pub fn address(mut self, root: impl Into<String>, address: impl Into<String>) -> Self {
        self.root = Some(root.into());
        self.address = Some(address.into());
        self
    }

    pub fn tag(mut self, key: impl Into<String>) -> Self {
        self.tag = Some(key.into());
        self
    }

    pub fn cluster(mut self, name: impl Into<String>) -> Self {
        self.cluster = Some(name.into());
        self
    }

    /// Sets the expression to change, with the words shown beside it.
    pub fn at(mut self, location: &Location, text: impl Into<String>) -> Self {
        self.location = Some(location.clone());
        self.label(location, text)
    }

    pub fn label(mut self, location: &Location, text: impl Into<String>) -> Self {
        self.labels.push(Label { location: location.clone(), text: text.into() });
        self
    }

    pub fn headline(mut self, headline: impl Into<String>) -> Self {
        self.headline = Some(headline.into());
        self
    }

    /// Like [`Self::headline`], but the first one's whole message is shown, as an example.
    pub fn example_of(self, headline: impl Into<String>) -> Self {
        Self { is_example: true, ..self.headline(headline) }
    }

    pub fn caused_by(self, cause: Cause, brief: impl Into<String>) -> Self {
        Self { cause: Some(cause), brief: Some(brief.into()), ..self }
    }

    /// Adds a sentence to each way of telling it.
    pub(super) fn qualify(&mut self, sentence: &str) {
        for text in [&mut self.message].into_iter().chain(&mut self.headline).chain(&mut self.brief) {
            *text += &format!(" {sentence}");
        }
    }
}

/// Puts the worst findings first, in an order that does not depend on the order of the inputs.
pub fn sort(findings: &mut Vec<Finding>) {
    fn key(finding: &Finding) -> impl Ord {
        (
            std::cmp::Reverse(finding.severity),
            finding.rule,
            std::cmp::Reverse(finding.bill.monthly_usd),
            finding.location.as_ref().map(|at| (&at.file, at.line)),
            (&finding.root, &finding.address, &finding.resource),
            (&finding.account, &finding.region),
            (&finding.tag, &finding.cluster, &finding.message),
        )
    }
    parallel::sort_by(findings, |a, b| key(a).cmp(&key(b)));
    findings.dedup();
}
