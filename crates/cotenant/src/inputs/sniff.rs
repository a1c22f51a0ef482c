//! Tells a document's kind by its content, also when it is cut short.

use std::fmt;

use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, Visitor};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Snapshot,
    AwsListing,
    State,
    Plan,
    /// A zip archive, as `plan -out` writes.
    BinaryPlan,
    Kubernetes,
    /// JSON of a known kind behind other text, such as a warning that was captured with it.
    BehindText,
    Unknown,
}

pub fn sniff(text: &str) -> Content {
    if text.starts_with("PK\u{3}\u{4}") {
        return Content::BinaryPlan;
    }
    if !text.trim_start().starts_with('{') {
        const LONGEST_PREAMBLE: usize = 4096;
        let json = text[..text.floor_char_boundary(LONGEST_PREAMBLE)].find("\n{").map(|at| &text[at..]);
        return match json.map(sniff) {
            Some(Content::Snapshot | Content::AwsListing | Content::State | Content::Plan) => Content::BehindText,
            _ if super::kubernetes::is_known_yaml(text) => Content::Kubernetes,
            _ => Content::Unknown,
        };
    }
    if super::aws::is_listing(text) {
        return Content::AwsListing;
    }
    let mut keys = Vec::new();
    // The walk ends in an error at the first telling key, or where the document is broken.
    let _ = serde_json::Deserializer::from_str(text).deserialize_map(TopKeys(&mut keys));
    let has = |key: &str| keys.iter().any(|own| own == key);
    decisive(&keys).unwrap_or(match () {
        // A state and a plan start alike, and this one ends before it tells which it is.
        () if has("terraform_version") && (has("version") || has("format_version")) => Content::State,
        () if has("apiVersion") && super::kubernetes::is_known_yaml(text) => Content::Kubernetes,
        () => Content::Unknown,
    })
}

/// Judges by the newest key, so that a large document is not walked to its end.
fn decisive(keys: &[String]) -> Option<Content> {
    let has = |key: &str| keys.iter().any(|own| own == key);
    let last = keys.last()?.as_str();
    match last {
        "inventories" if has("format_version") => Some(Content::Snapshot),
        "format_version" if has("inventories") => Some(Content::Snapshot),
        "planned_values" | "resource_changes" | "resource_drift" | "prior_state" => Some(Content::Plan),
        "variables" if has("terraform_version") && has("format_version") => Some(Content::Plan),
        "lineage" | "encrypted_data" => Some(Content::State),
        "values" if has("format_version") => Some(Content::State),
        "modules" if has("serial") => Some(Content::State),
        _ => None,
    }
}

struct TopKeys<'a>(&'a mut Vec<String>);

impl<'de> Visitor<'de> for TopKeys<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        const MOST_KEYS: usize = 200;
        while let Some(key) = map.next_key()? {
            self.0.push(key);
            if decisive(self.0).is_some() || self.0.len() > MOST_KEYS {
                return Err(A::Error::custom("seen enough"));
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
