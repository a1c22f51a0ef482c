//! A plan as `show -json` prints it. Most of a root stays as it is; the rest is a mix of changes.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::template::{Tags, fill, list};
use super::terraform::{Instance, Module, PROVIDER, Root, VERSION};

/// How many changes get each verdict.
pub type Verdicts = BTreeMap<String, usize>;

/// What happens to a service.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stays,
    Created,
    Deleted,
    Resized,
    /// Its role's policy says the same in other words.
    Respelt,
}

impl Fate {
    fn of(module: &Module, number: usize) -> Self {
        match (module.source, number % 50) {
            ("service", 11) => Self::Created,
            ("service", 23) => Self::Deleted,
            ("service", 7 | 29 | 41) => Self::Resized,
            ("service", 17 | 37) => Self::Respelt,
            _ => Self::Stays,
        }
    }
}

#[derive(Default)]
struct Plan {
    planned: Vec<String>,
    drift: Vec<String>,
    changes: Vec<String>,
    prior: Vec<String>,
    calls: Vec<String>,
    verdicts: Verdicts,
    /// By resource type.
    masks: HashMap<String, String>,
}

pub fn plan(root: &Root) -> (String, Verdicts) {
    let mut plan = Plan::default();
    for (number, module) in root.modules.iter().enumerate() {
        plan.add(module, Fate::of(module, number));
    }
    let version = |format| format!(r#""format_version":"{format}","terraform_version":"{VERSION}""#);
    let values = |modules| format!(r#"{{"root_module":{{"child_modules":{}}}}}"#, list(modules));
    let (providers, calls) = (fill("providers", &[]), plan.calls.join(","));
    let members = [
        version("1.2"),
        format!(r#""planned_values":{}"#, values(plan.planned)),
        format!(r#""resource_drift":{}"#, list(plan.drift)),
        format!(r#""resource_changes":{}"#, list(plan.changes)),
        format!(r#""prior_state":{{{},"values":{}}}"#, version("1.0"), values(plan.prior)),
        format!(r#""configuration":{{"provider_config":{providers},"root_module":{{"module_calls":{{{calls}}}}}}}"#),
        r#""timestamp":"2026-12-01T10:00:00Z","applyable":true,"complete":true,"errored":false"#.to_owned(),
    ];
    (format!("{{{}}}\n", members.join(",")), plan.verdicts)
}

impl Plan {
    fn add(&mut self, module: &Module, fate: Fate) {
        let (mut planned, mut prior) = (Vec::new(), Vec::new());
        for instance in &module.instances {
            let (recorded, refreshed) = (instance.attributes(&Tags::new()), instance.attributes(&instance.foreign));
            let mask =
                self.masks.entry(instance.resource_type.clone()).or_insert_with(|| mask(&parse(&recorded)).to_string());
            let entry = Entry { module, instance, mask };
            let before = Some(refreshed.as_str()).filter(|_| fate != Fate::Created);
            let after = wanted(&recorded, fate);
            let (action, verdict) = match (before, &after) {
                (None, _) => ("create", Some("real")),
                (_, None) => ("delete", Some("real")),
                (Some(before), Some(after)) if before == after => ("no-op", None),
                (_, Some(after)) if *after == recorded => ("update", Some("fight")),
                _ => ("update", Some(if fate == Fate::Respelt { "noise" } else { "real" })),
            };
            if before.is_some_and(|before| before != recorded) {
                self.drift.push(entry.change("update", Some(&recorded), before));
            }
            self.changes.push(entry.change(action, before, after.as_deref()));
            prior.extend(before.map(|values| entry.resource(values)));
            planned.extend(after.map(|values| entry.resource(&values)));
            if let Some(verdict) = verdict {
                *self.verdicts.entry(verdict.to_owned()).or_default() += 1;
            }
        }
        for (modules, resources) in [(&mut self.planned, planned), (&mut self.prior, prior)] {
            if !resources.is_empty() {
                modules.push(format!(r#"{{"resources":{},"address":"module.{}"}}"#, list(resources), module.name()));
            }
        }
        self.calls.extend((fate != Fate::Deleted).then(|| format!(r#""{}":{}"#, module.name(), module.call())));
    }
}

/// The attributes after the apply.
fn wanted(recorded: &str, fate: Fate) -> Option<String> {
    match fate {
        Fate::Stays => Some(recorded.to_owned()),
        Fate::Deleted => None,
        Fate::Resized => Some(recorded.replace("m6i.large", "m6i.xlarge")),
        Fate::Respelt => Some(recorded.replace(r#"\"sts:AssumeRole\""#, r#"[\"sts:AssumeRole\"]"#)),
        Fate::Created => {
            let mut attributes = parse(recorded);
            attributes.as_object_mut()?.retain(|name, _| name != "id" && name != "arn");
            Some(attributes.to_string())
        }
    }
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).expect("the templates are JSON")
}

/// The outline with which Terraform says that nothing in a value is sensitive.
fn mask(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(mask).collect(),
        Value::Object(members) => {
            let nested = members.iter().filter(|(_, member)| member.is_array() || member.is_object());
            nested.map(|(name, member)| (name, mask(member))).collect()
        }
        _ => false.into(),
    }
}

struct Entry<'a> {
    module: &'a Module,
    instance: &'a Instance,
    mask: &'a str,
}

impl Entry<'_> {
    /// The members that name the instance, with `further` after its address.
    fn head(&self, further: &str) -> String {
        let Instance { resource_type, name, index, .. } = self.instance;
        let (key, index) = index.map(|at| (format!("[{at}]"), format!(r#""index":{at},"#))).unwrap_or_default();
        let (address, names) =
            (format!("module.{}.{resource_type}.{name}{key}", self.module.name()), self.instance.names());
        format!(r#""address":"{address}",{further}{names},{index}"provider_name":"{PROVIDER}""#)
    }

    fn resource(&self, values: &str) -> String {
        let (head, version, mask) = (self.head(""), self.instance.schema_version(), self.mask);
        let identity = format!(r#""identity_schema_version":0,"identity":{}"#, self.instance.identity());
        format!(r#"{{{head},"schema_version":{version},"values":{values},"sensitive_values":{mask},{identity}}}"#)
    }

    fn change(&self, action: &str, before: Option<&str>, after: Option<&str>) -> String {
        let mask = |side: Option<&str>| side.map_or("false", |_| self.mask);
        let identity = before.map_or("null".to_owned(), |_| self.instance.identity());
        let members = [
            format!(r#""actions":["{action}"]"#),
            format!(r#""before":{},"after":{}"#, before.unwrap_or("null"), after.unwrap_or("null")),
            format!(r#""after_unknown":{}"#, if before.is_some() { "{}" } else { r#"{"arn":true,"id":true}"# }),
            format!(r#""before_sensitive":{},"after_sensitive":{}"#, mask(before), mask(after)),
            format!(r#""before_identity":{identity},"after_identity":{identity}"#),
        ];
        let head = self.head(&format!(r#""module_address":"module.{}","#, self.module.name()));
        format!(r#"{{{head},"change":{{{}}}}}"#, members.join(","))
    }
}
