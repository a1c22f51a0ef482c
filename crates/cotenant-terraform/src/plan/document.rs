//! The top level of a plan, whose three large members are parsed side by side.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde::de::value::MapDeserializer;
use serde_json::Value;
use serde_json::value::RawValue;

use super::changes::{Entry, Values};
use crate::state::ShownValues;
use crate::state::json::{Json, Text};

#[derive(Deserialize)]
pub(super) struct Document<'a> {
    pub format_version: Option<String>,
    pub timestamp: Option<String>,
    #[serde(default)]
    pub variables: BTreeMap<String, Variable>,
    pub planned_values: Option<IgnoredAny>,
    #[serde(borrow)]
    pub resource_changes: Option<Vec<Entry<'a>>>,
    #[serde(borrow)]
    pub resource_drift: Option<Vec<Entry<'a>>>,
    #[serde(borrow)]
    pub output_changes: Option<BTreeMap<String, Values<'a>>>,
    #[serde(borrow)]
    pub deferred_changes: Option<Vec<Deferred<'a>>>,
    pub action_invocations: Option<Vec<Invocation>>,
    #[serde(borrow)]
    pub prior_state: Option<PriorState<'a>>,
    #[serde(borrow, default)]
    pub configuration: Json<'a>,
    #[serde(borrow, default)]
    pub relevant_attributes: Json<'a>,
    pub errored: Option<bool>,
    pub complete: Option<bool>,
    pub applyable: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct Variable {
    #[serde(default)]
    pub value: Value,
}

#[derive(Deserialize)]
pub(super) struct Deferred<'a> {
    #[serde(borrow)]
    pub resource_change: Entry<'a>,
}

#[derive(Deserialize)]
pub(super) struct Invocation {
    pub address: String,
}

#[derive(Deserialize)]
pub(super) struct PriorState<'a> {
    #[serde(borrow)]
    pub values: Option<ShownValues<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        // One pass from the start takes whatever else is valid, and tells where a fault is.
        Self::side_by_side(text).map_or_else(|| serde_json::from_str(text), Ok)
    }

    /// Each large member is read where its name first stands. That counts only if the walk of the top level meets it there.
    fn side_by_side(text: &'a str) -> Option<Self> {
        let (changes, (prior, planned)) = rayon::join(
            || member(text, "resource_changes"),
            || rayon::join(|| member(text, "prior_state"), || member(text, "planned_values")),
        );
        let ((resource_changes, first), (prior_state, second), (planned_values, third)) = (changes?, prior?, planned?);
        let rest = members_besides(text, vec![first, second, third])?;
        let rest = Self::deserialize(MapDeserializer::new(rest.into_iter())).ok()?;
        Some(Self { resource_changes, prior_state, planned_values, ..rest })
    }
}

/// The value after the first `"name":`, and where the two stand together.
fn member<'a, T: Deserialize<'a>>(text: &'a str, name: &str) -> Option<(T, Range<usize>)> {
    let key = format!("\"{name}\":");
    let start = memchr::memmem::find(text.as_bytes(), key.as_bytes())?;
    let (value, after) = take(&text[start + key.len()..])?;
    Some((value, start..text.len() - after.len()))
}

/// The members of the object that is the whole text, with null for the values of those that were read already.
fn members_besides(text: &str, mut read: Vec<Range<usize>>) -> Option<Vec<(String, &RawValue)>> {
    let (mut members, mut rest) = (Vec::new(), after(text, '{')?);
    loop {
        let start = text.len() - rest.len();
        let (Text(key), after_key) = take(rest)?;
        let (value, after_value) = match read.iter().position(|own| own.start == start) {
            Some(at) => (RawValue::NULL, &text[read.swap_remove(at).end..]),
            None => take(after(after_key, ':')?)?,
        };
        members.push((key.into_owned(), value));
        match after(after_value, ',') {
            Some(next) => rest = next,
            None => return (after(after_value, '}')?.is_empty() && read.is_empty()).then_some(members),
        }
    }
}

/// The value that the text starts with, and what follows it.
fn take<'a, T: Deserialize<'a>>(text: &'a str) -> Option<(T, &'a str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    Some((values.next()?.ok()?, &text[values.byte_offset()..]))
}

/// What follows a mark of punctuation and the white space around it.
fn after(text: &str, mark: char) -> Option<&str> {
    const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];
    Some(text.trim_start_matches(SPACE).strip_prefix(mark)?.trim_start_matches(SPACE))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PLAN: &str = r#"{"format_version":"1.2","planned_values":{},
        "resource_changes": [{"address":"real","change":{"actions":["delete"]}}] ,"prior_state":{"values":{}},"errored":true}"#;

    fn gist(document: Document) -> impl PartialEq + std::fmt::Debug {
        let addresses = |all: Vec<Entry>| Vec::from_iter(all.iter().map(|own| own.address.0.to_string()));
        let has_parts = [document.planned_values.is_some(), document.prior_state.is_some()];
        (document.format_version, document.resource_changes.map(addresses), has_parts, document.errored)
    }

    #[test]
    fn a_plan_as_terraform_prints_it_is_read_side_by_side() {
        assert_eq!(Document::side_by_side(PLAN).map(gist), Some(gist(serde_json::from_str(PLAN).unwrap())));
    }

    #[test]
    fn a_value_with_the_name_of_a_member_is_not_taken_for_it() {
        for decoy in [r#""variables":{"x":{"value":{"resource_changes":[]}}},"#, r#""x\"resource_changes":[],"#] {
            let text = PLAN.replacen('{', &format!("{{{decoy}"), 1);
            assert_eq!(Document::parse(&text).unwrap().resource_changes.unwrap()[0].address.0, "real");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::with_cases(4000) })]

        #[test]
        fn any_damage_gives_what_one_pass_gives(
            at in 0..=PLAN.len(),
            cut in 0..3usize,
            filler in r#"[{}\[\],:" \x0c1]{0,2}|"resource_changes":\[\],|"prior_state":null,|\}\{"#,
        ) {
            let text = [&PLAN[..at], &filler, PLAN.get(at + cut..).unwrap_or_default()].concat();
            let read = |result: serde_json::Result<Document>| result.map(|own| format!("{:?}", gist(own))).ok();
            prop_assert_eq!(read(Document::parse(&text)), read(serde_json::from_str(&text)));
        }
    }
}
