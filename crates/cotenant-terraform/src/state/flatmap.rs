//! Attributes as Terraform 0.11 stored them, which a version 4 state keeps until their next refresh.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// No provider's schema nests this deep.
const MOST_LEVELS: usize = 16;

/// Turns `tags.% = 1`, `tags.a.b = x` and `route.# = 1`, `route.7.gateway_id = y` into nested JSON.
pub(super) fn expand(flat: &BTreeMap<String, String>) -> Box<RawValue> {
    let pairs: Vec<(&str, &str)> = flat.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
    serde_json::value::to_raw_value(&nest(&pairs, 0)).expect("a `Value` always serialises")
}

fn nest(pairs: &[(&str, &str)], level: usize) -> Value {
    let has = |marker: &str| pairs.iter().any(|(key, _)| *key == marker);
    let members = pairs.iter().copied().filter(|(key, _)| !matches!(*key, "%" | "#"));
    // The keys of a map may hold dots.
    if has("%") || level == MOST_LEVELS {
        return members.collect();
    }
    let mut object = Map::new();
    let mut nested: BTreeMap<&str, Vec<(&str, &str)>> = BTreeMap::new();
    for (key, value) in members {
        match key.split_once('.') {
            Some((first, rest)) => nested.entry(first).or_default().push((rest, value)),
            None => drop(object.insert(key.to_owned(), value.into())),
        }
    }
    object.extend(nested.into_iter().map(|(key, inner)| (key.to_owned(), nest(&inner, level + 1))));
    if has("#") { object.into_values().collect() } else { Value::Object(object) }
}
