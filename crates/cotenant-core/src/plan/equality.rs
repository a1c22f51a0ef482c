//! When two values of an attribute mean the same.

use serde_json::Value;

use super::{Change, policy};

/// Why two values that are spelt differently are equal. The later ones say more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sameness {
    /// Terraform's own output hides it.
    Hidden,
    NullOrEmpty,
    JsonText,
    Policy,
}

/// Text that is stored or served byte for byte, even when it happens to be JSON.
const VERBATIM: &[&str] = &[
    "content",
    "data",
    "description",
    "insecure_value",
    "output",
    "password",
    "plaintext",
    "response_body",
    "secret_string",
    "sensitive_content",
    "source_content",
    "triggers_replace",
    "user_data",
    "value",
];

/// The types whose `content` is a document that AWS parses.
const PARSED_CONTENT: &[&str] = &["aws_organizations_policy", "aws_organizations_resource_policy", "aws_ssm_document"];

pub(super) struct Comparison<'a> {
    pub change: &'a Change,
    /// A refresh turns unset attributes into empty ones. In a planned change, an empty list can
    /// mean "remove them all".
    pub is_drift: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    InBlock,
    /// The value of a map, or an item of a list, which is the user's own data.
    InCollection,
}

impl Comparison<'_> {
    /// None when they differ in meaning, or may.
    pub(super) fn attribute(&self, name: &str, before: &Value, after: &Value) -> Option<Sameness> {
        self.compare(name, Place::Top, before, after)
    }

    fn compare(&self, name: &str, place: Place, before: &Value, after: &Value) -> Option<Sameness> {
        match (before, after) {
            _ if before == after => Some(Sameness::Hidden),
            (Value::Null, other) | (other, Value::Null) => self.against_null(name, place, other),
            (Value::String(before), Value::String(after)) if self.may_be_document(name, place) => {
                self.documents(before, after)
            }
            (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
                let item = |(before, after): (&Value, &Value)| match (before, after) {
                    (Value::Object(before), Value::Object(after)) if place != Place::InCollection => {
                        let sizes_agree = before.len() == after.len();
                        let member =
                            |(key, own): (&String, &Value)| self.compare(key, Place::InBlock, own, after.get(key)?);
                        strongest(before.iter().map(member)).filter(|_| sizes_agree)
                    }
                    _ => self.compare(name, Place::InCollection, before, after),
                };
                strongest(before.iter().zip(after).map(item))
            }
            _ => None,
        }
    }

    fn against_null(&self, name: &str, place: Place, other: &Value) -> Option<Sameness> {
        let is_empty_map = other.as_object().is_some_and(|map| map.is_empty());
        let is_empty = is_empty_map || other == "" || other.as_array().is_some_and(Vec::is_empty);
        match place {
            Place::InCollection => None,
            _ if is_empty_map && (name == "tags" || name == "tags_all" || name.ends_with("_tags")) => {
                Some(Sameness::NullOrEmpty)
            }
            // The provider's SDK swaps the two inside blocks whenever it plans an update.
            Place::InBlock if other == "" && self.change.resource_type.starts_with("aws_") => Some(Sameness::Hidden),
            _ => (self.is_drift && is_empty).then_some(Sameness::NullOrEmpty),
        }
    }

    fn may_be_document(&self, name: &str, place: Place) -> bool {
        let resource_type = self.change.resource_type.as_str();
        let is_parsed = !VERBATIM.contains(&name) || (name == "content" && PARSED_CONTENT.contains(&resource_type));
        is_parsed && place != Place::InCollection && resource_type != "terraform_data"
    }

    fn documents(&self, before: &str, after: &str) -> Option<Sameness> {
        let parse =
            |text: &str| serde_json::from_str::<Value>(text).ok().filter(|own| own.is_object() || own.is_array());
        let (one, other) = (parse(before)?, parse(after)?);
        if (has_float(&one) || has_float(&other)) && long_numbers(before) != long_numbers(after) {
            return None;
        }
        if one == other {
            return Some(Sameness::JsonText);
        }
        let partition = self.change.partition.as_deref().unwrap_or("aws");
        (policy::canonical(&one, partition)? == policy::canonical(&other, partition)?).then_some(Sameness::Policy)
    }
}

fn strongest(mut each: impl Iterator<Item = Option<Sameness>>) -> Option<Sameness> {
    each.try_fold(Sameness::Hidden, |strongest, own| Some(strongest.max(own?)))
}

fn has_float(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_f64(),
        Value::Array(items) => items.iter().any(has_float),
        Value::Object(members) => members.values().any(has_float),
        _ => false,
    }
}

/// The numbers that decoding may round, as they are written.
fn long_numbers(text: &str) -> Vec<&str> {
    const EXACT_DIGITS: usize = 15;
    text.split(|own: char| !own.is_ascii_digit() && own != '.').filter(|number| number.len() > EXACT_DIGITS).collect()
}
