//! Reads the JSON of a plan, from Terraform 0.12 on and from OpenTofu.

mod changes;
mod configuration;
mod document;
mod edits;
mod hidden;
mod refusal;

use std::sync::OnceLock;

use cotenant_core::facts::plan::{Action, Plan, TemplateVersions};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use self::changes::Entry;
use self::configuration::Outline;
use self::document::Document;
pub use self::hidden::HiddenReferences;
pub use self::refusal::PlanError;
use crate::code::{Recorded, RecordedValue};
use crate::state::depth::is_too_deep;
use crate::state::{JsonFault, Sensitivity, StateFile};

/// A parsed plan, whose values are decoded only on request. It holds secrets, and so has no `Debug`.
pub struct PlanFile<'a> {
    document: Document<'a>,
    outline: Outline<'a>,
    /// What Terraform managed when it made the plan, after the refresh.
    pub prior_state: StateFile<'a>,
    /// The root module's variables, in plain text.
    pub variables: Map<String, Value>,
    changes_by_address: OnceLock<FxHashMap<String, usize>>,
}

impl<'a> PlanFile<'a> {
    pub fn parse(text: &'a str) -> Result<Self, PlanError> {
        let is_object = text.trim_start().starts_with('{');
        let mut document = match Document::parse(text) {
            Ok(document) if is_object && (document.planned_values.is_some() || document.resource_changes.is_some()) => {
                document
            }
            _ if is_object && is_too_deep(text) => return Err(JsonFault::TooDeep.into()),
            other => return Err(refusal::diagnose(text, other.err())),
        };
        let (is_too_deep, outline) = rayon::join(|| is_too_deep(text), || Outline::of(document.configuration));
        if is_too_deep {
            return Err(JsonFault::TooDeep.into());
        }
        if let Some(major) =
            document.format_version.as_deref().and_then(|version| version.split('.').next()?.parse().ok())
            && major > 1
        {
            return Err(PlanError::TooNew(major));
        }
        let variables =
            std::mem::take(&mut document.variables).into_iter().map(|(name, own)| (name, own.value)).collect();
        let prior_state = match document.prior_state.take().and_then(|prior| prior.values) {
            Some(values) => values.into(),
            // Tools that cut a plan down tend to keep the changes alone.
            None => {
                let mut state = StateFile::default();
                document.resource_changes.iter().flatten().for_each(|entry| entry.add_before_to(&mut state));
                state
            }
        };
        Ok(Self { document, outline, prior_state, variables, changes_by_address: OnceLock::new() })
    }

    /// Whether this is what `plan -out` saves: a zip archive, which OpenTofu may have encrypted.
    pub fn is_binary(text: &str) -> bool {
        const LONGEST_HEADER: usize = 16 << 10;
        let header = &text.as_bytes()[..text.len().min(LONGEST_HEADER)];
        let has = |key: &[u8]| memchr::memmem::find(header, key).is_some();
        text.starts_with("PK\u{3}\u{4}")
            || (has(b"\"encrypted_data\"") && !has(b"\"lineage\"") && !has(b"\"format_version\""))
    }

    fn entries(&self) -> &[Entry<'a>] {
        self.document.resource_changes.as_deref().unwrap_or_default()
    }

    /// The address of every instance that the plan covers, changed or not.
    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        self.entries().iter().map(|entry| &*entry.address.0)
    }

    /// `hidden` is asked, only when it matters, for what the code refers to and the plan does not record.
    pub fn to_plan(&self, source: &str, hidden: impl FnOnce() -> Option<HiddenReferences> + Send) -> Plan {
        let document = &self.document;
        let mut changes: Vec<_> = self.entries().par_iter().filter_map(Entry::to_change).collect();
        if changes.iter().any(|own| matches!(own.action, Action::Delete | Action::Replace)) {
            for change in changes.iter_mut().filter(|own| own.action == Action::Update) {
                change.depends_on =
                    self.prior_state.instance(&change.address).map_or(Vec::new(), |own| own.depends_on());
            }
        }
        let deferred = document.deferred_changes.iter().flatten();
        changes.extend(deferred.map(|deferred| changes::bare(&deferred.resource_change.address.0, Action::Defer)));
        changes.extend(
            document.action_invocations.iter().flatten().map(|own| changes::bare(&own.address, Action::Invoke)),
        );
        let outputs = document.output_changes.iter().flatten();
        let outputs: Vec<_> = outputs.filter_map(|(name, values)| values.to_output(name)).collect();
        let drift = document.resource_drift.as_deref().unwrap_or_default();
        let marked = self.entries().iter().filter(|entry| !drift.is_empty() && entry.has_marks());
        let marked: FxHashMap<&str, &Entry> = marked.map(|entry| (&*entry.address.0, entry)).collect();
        let (drift, configuration) = rayon::join(
            || drift.par_iter().filter_map(|entry| entry.to_drift(marked.get(&*entry.address.0).copied())).collect(),
            || configuration::read(&self.outline, document.relevant_attributes, &changes, !outputs.is_empty(), hidden),
        );
        Plan {
            source: source.to_owned(),
            timestamp: document.timestamp.as_ref().and_then(|timestamp| timestamp.parse().ok()),
            changes,
            drift,
            outputs,
            configuration,
            templates: self.templates(),
            is_partial: document.complete == Some(false),
            is_applyable: document.applyable == Some(true),
            is_errored: document.errored == Some(true),
        }
    }

    fn templates(&self) -> FxHashMap<String, TemplateVersions> {
        let instances = self.prior_state.instances().iter();
        let versions = instances.filter(|own| own.resource_type == "aws_launch_template").filter_map(|own| {
            let [latest, default] = ["latest_version", "default_version"].map(|name| own.attribute(name)?.as_u64());
            Some((own.attribute("id")?.as_str()?.to_owned(), TemplateVersions { latest, default }))
        });
        versions.collect()
    }
}

/// The values after the apply. An old value in place of an unknown one would hide a real change.
impl Recorded for PlanFile<'_> {
    fn attribute(&self, address: &str, name: &str) -> Option<RecordedValue> {
        let changes = self.changes_by_address.get_or_init(|| {
            let changing = self.entries().iter().enumerate().filter(|(_, entry)| entry.changes_live_object());
            changing.map(|(at, entry)| (entry.address.0.to_string(), at)).collect()
        });
        let Some(&at) = changes.get(address) else { return Recorded::attribute(&self.prior_state, address, name) };
        let values = &self.entries()[at].change;
        if changes::has_mark(values.after_unknown.object().get(name)) {
            return None;
        }
        let json = values.after.object().members().find(|(own, _)| *own == name)?.1.decode()?;
        Some(RecordedValue { json, is_sensitive: Sensitivity::of(values.after_sensitive).touches(&[name]) })
    }

    fn addresses(&self) -> Vec<&str> {
        let read =
            self.prior_state.instances().iter().filter(|instance| instance.is_data).map(|own| own.address.as_str());
        let mut all: Vec<&str> = self
            .entries()
            .iter()
            .filter(|entry| !entry.change.after.is_null())
            .map(|entry| &*entry.address.0)
            .chain(read)
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}
