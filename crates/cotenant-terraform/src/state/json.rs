//! JSON that is decoded only as far as it is asked about.
//!
//! States and plans are large, and most of what they hold is never looked at. Every accessor is
//! lenient: a value of another type reads as absent.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;

/// The text of one well-formed JSON value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Json<'a>(&'a str);

/// The members of an object, with their values still undecoded.
#[derive(Default)]
pub(crate) struct Object<'a>(Vec<(Cow<'a, str>, Json<'a>)>);

/// A string that borrows from the input unless it has escapes.
#[derive(Default, serde::Deserialize)]
pub(crate) struct Text<'a>(#[serde(borrow)] pub(crate) Cow<'a, str>);

impl<'a> Json<'a> {
    pub(crate) fn raw(self) -> &'a str {
        self.0
    }

    pub(crate) fn is_null(self) -> bool {
        self.0 == "null"
    }

    /// States upgraded from Terraform 0.11 spell booleans and numbers as strings.
    pub(crate) fn is_true(self) -> bool {
        matches!(self.0, "true" | "\"true\"")
    }

    pub(crate) fn number<T: std::str::FromStr>(self) -> Option<T> {
        self.0.trim_matches('"').parse().ok()
    }

    pub(crate) fn text(self) -> Option<Cow<'a, str>> {
        let inside = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inside.contains('\\') { self.decode::<String>().map(Cow::Owned) } else { Some(Cow::Borrowed(inside)) }
    }

    pub(crate) fn items(self) -> Vec<Json<'a>> {
        if self.0.starts_with('[') { self.decode().unwrap_or_default() } else { Vec::new() }
    }

    pub(crate) fn object(self) -> Object<'a> {
        if self.0.starts_with('{') { self.decode().unwrap_or_default() } else { Object::default() }
    }

    pub(crate) fn decode<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0).ok()
    }
}

impl Default for Json<'_> {
    fn default() -> Self {
        Self("null")
    }
}

impl<'a> From<&'a RawValue> for Json<'a> {
    fn from(raw: &'a RawValue) -> Self {
        Self(raw.get())
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(Self::from)
    }
}

impl<'a> Object<'a> {
    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, Json<'a>)> {
        self.0.iter().map(|(key, value)| (key.as_ref(), *value))
    }

    /// Null when absent.
    pub(crate) fn get(&self, key: &str) -> Json<'a> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, value)| *value).unwrap_or_default()
    }

    /// None for the empty string too, which is how providers spell "not set".
    pub(crate) fn text(&self, key: &str) -> Option<String> {
        self.get(key).text().filter(|text| !text.is_empty()).map(Cow::into_owned)
    }

    pub(crate) fn first_text(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.text(key))
    }

    /// A list of strings, or a single one.
    pub(crate) fn texts(&self, key: &str) -> Vec<String> {
        let value = self.get(key);
        let texts = value.items().into_iter().chain([value]).filter_map(Json::text);
        texts.filter(|text| !text.is_empty()).map(Cow::into_owned).collect()
    }

    pub(crate) fn flag(&self, key: &str) -> bool {
        self.get(key).is_true()
    }

    /// Nested blocks: a list of objects, or a single one.
    pub(crate) fn blocks(&self, key: &str) -> Vec<Object<'a>> {
        let value = self.get(key);
        if value.0.starts_with('{') {
            vec![value.object()]
        } else {
            value.items().into_iter().map(Json::object).collect()
        }
    }

    /// The first of the nested blocks; an empty one when there is none.
    pub(crate) fn block(&self, key: &str) -> Object<'a> {
        self.blocks(key).into_iter().next().unwrap_or_default()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Object<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;
        impl<'de> Visitor<'de> for Members {
            type Value = Object<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::with_capacity(24);
                while let Some((Text(key), value)) = map.next_entry()? {
                    members.push((key, value));
                }
                Ok(Object(members))
            }
        }
        deserializer.deserialize_map(Members)
    }
}

/// What is wrong with a JSON document, without quoting any of it: it may hold secrets.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum JsonFault {
    #[error("it is cut short at line {line}")]
    Truncated { line: usize },
    #[error("it is nested deeper than the limit of 128 levels")]
    TooDeep,
    #[error("it is not valid JSON: {0}")]
    Syntax(String),
    #[error("a field is missing or of the wrong type at line {line} column {column}")]
    Shape { line: usize, column: usize },
}

impl From<serde_json::Error> for JsonFault {
    fn from(error: serde_json::Error) -> Self {
        match error.classify() {
            Category::Eof => Self::Truncated { line: error.line() },
            // serde_json quotes the input only when it reports a value of the wrong type.
            Category::Data | Category::Io => Self::Shape { line: error.line(), column: error.column() },
            Category::Syntax if error.to_string().starts_with("recursion limit") => Self::TooDeep,
            Category::Syntax => Self::Syntax(error.to_string()),
        }
    }
}
