//! Tells what a file is when it is not the JSON of a plan.

use crate::state::JsonFault;
use crate::state::json::Object;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PlanError {
    #[error("it is empty, so the command that made it probably failed")]
    Empty,
    #[error("it is the text of a plan, which leaves out values that a verdict needs")]
    Text,
    #[error("it is the log that `plan -json` prints, which has no values")]
    Log,
    #[error("it is a state, not a plan")]
    State,
    /// Only Terraform or OpenTofu can read it.
    #[error("it is a saved binary plan")]
    Binary,
    #[error("it is not the JSON of a plan")]
    NotAPlan,
    #[error("the plan cannot be read: {0}")]
    Malformed(#[from] JsonFault),
    #[error("the plan has format version {0}, which is newer than this release of cotenant reads")]
    TooNew(u32),
}

impl PlanError {
    pub fn hint(&self) -> &'static str {
        match self {
            Self::TooNew(_) => "upgrade cotenant",
            Self::Binary => "name the file itself, or pipe `terraform show -json tfplan` into `-`",
            _ => "make the file with `terraform plan -out tfplan` and then `terraform show -json tfplan > plan.json`",
        }
    }
}

pub(super) fn diagnose(text: &str, error: Option<serde_json::Error>) -> PlanError {
    const PHRASES: &[&str] =
        &["will perform the following actions", "No changes.", "to destroy.", "Refreshing state..."];
    let text = text.trim_start();
    let first =
        serde_json::Deserializer::from_str(text).into_iter::<Object>().next().and_then(Result::ok).unwrap_or_default();
    let has = |key| !first.get(key).is_null();
    match error {
        _ if text.is_empty() => PlanError::Empty,
        _ if super::PlanFile::is_binary(text) => PlanError::Binary,
        _ if has("@level") || has("@message") => PlanError::Log,
        _ if has("lineage") || has("serial") => PlanError::State,
        // Of an empty state, `show -json` prints the format's version alone.
        None if has("format_version") && (has("values") || first.members().count() == 1) => PlanError::State,
        // Whatever is wrong with its fields, they are not a plan's.
        _ if first.members().next().is_some() && !has("planned_values") && !has("resource_changes") => {
            PlanError::NotAPlan
        }
        Some(error) if text.starts_with('{') => JsonFault::from(error).into(),
        _ if PHRASES.iter().any(|phrase| text.contains(phrase)) => PlanError::Text,
        _ => PlanError::NotAPlan,
    }
}
