//! The settings of a backend, and where the `s3` backend puts each workspace.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::code::Backend;

pub const DEFAULT_WORKSPACE: &str = "default";

/// Adds what `init` was given with `-backend-config`, which it saves in the folder.
///
/// What it saved is older than the code, so the code wins.
pub fn with_saved_settings(mut backend: Backend, folder: &Path) -> Backend {
    let saved = std::fs::read(folder.join(".terraform/terraform.tfstate")).unwrap_or_default();
    let saved: Value = serde_json::from_slice(&saved).unwrap_or_default();
    if saved["backend"]["type"] == *backend.kind {
        let mut settings = flatten(&saved["backend"]["config"]);
        settings.append(&mut backend.settings);
        backend.computed.retain(|name| !settings.contains_key(name));
        backend.settings = settings;
    }
    backend
}

/// The settings that are text, with nested ones under dotted names.
pub(super) fn flatten(config: &Value) -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    for (name, value) in config.as_object().into_iter().flatten() {
        match value {
            Value::String(text) => drop(settings.insert(name.clone(), text.clone())),
            _ => settings.extend(flatten(value).into_iter().map(|(inner, text)| (format!("{name}.{inner}"), text))),
        }
    }
    settings
}

/// Where an `s3` backend keeps its states. Keys and tokens among its settings are never taken.
#[derive(Clone, Debug, PartialEq)]
pub struct S3Backend {
    pub bucket: String,
    key: String,
    /// What the key of every workspace but the default starts with.
    pub workspace_prefix: String,
    pub region: Option<String>,
    pub profile: Option<String>,
    pub role_arn: Option<String>,
    pub external_id: Option<String>,
    /// It names a server that is not AWS's.
    pub has_own_endpoint: bool,
}

impl S3Backend {
    /// The error is the name of a setting that is needed and not known.
    pub fn of(backend: &Backend) -> Result<Self, &'static str> {
        let setting = |names: &[&str]| {
            names.iter().find_map(|name| backend.settings.get(*name).filter(|own| !own.is_empty())).cloned()
        };
        if backend.computed.iter().any(|name| name == "workspace_key_prefix") {
            return Err("workspace_key_prefix");
        }
        let prefix = backend.settings.get("workspace_key_prefix").map_or("env:", |prefix| prefix.trim_matches('/'));
        let is_aws = |endpoint: &str| {
            [".amazonaws.com", ".amazonaws.com.cn"].iter().any(|end| endpoint.trim_end_matches('/').ends_with(end))
        };
        Ok(Self {
            bucket: setting(&["bucket"]).ok_or("bucket")?,
            key: setting(&["key"]).ok_or("key")?,
            workspace_prefix: if prefix.is_empty() { String::new() } else { format!("{prefix}/") },
            region: setting(&["region"]),
            profile: setting(&["profile"]),
            role_arn: setting(&["assume_role.role_arn", "role_arn"]),
            external_id: setting(&["assume_role.external_id", "external_id"]),
            has_own_endpoint: setting(&["endpoints.s3", "endpoint"]).is_some_and(|endpoint| !is_aws(&endpoint)),
        })
    }

    /// The key of the default workspace, which ends the key of every other.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn key_of(&self, workspace: &str) -> String {
        if workspace == DEFAULT_WORKSPACE {
            self.key.clone()
        } else {
            format!("{}{workspace}/{}", self.workspace_prefix, self.key)
        }
    }

    /// The workspace that a listed key belongs to, and the `key` setting that would put it there.
    pub fn split<'a>(&self, listed: &'a str) -> Option<(&'a str, &'a str)> {
        listed.strip_prefix(&self.workspace_prefix)?.split_once('/').filter(|(workspace, _)| !workspace.is_empty())
    }

    pub fn url_of(&self, workspace: &str) -> String {
        format!("s3://{}/{}", self.bucket, self.key_of(workspace))
    }
}
