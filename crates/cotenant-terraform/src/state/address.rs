//! Addresses, spelt as Terraform prints them.

use std::fmt::{self, Write};

use super::json::Json;

/// The `count` index or `for_each` key of an instance.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum InstanceKey {
    Index(u64),
    Name(String),
}

impl InstanceKey {
    pub(crate) fn of(json: Json) -> Option<Self> {
        json.text().map(|name| Self::Name(name.into_owned())).or_else(|| json.number().map(Self::Index))
    }
}

/// With its brackets: `[0]` or `["a"]`.
impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Index(index) => return write!(f, "[{index}]"),
            Self::Name(name) => name,
        };
        f.write_str("[\"")?;
        let mut characters = name.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\n' | '\r' | '\t' | '"' | '\\' => write!(f, "{}", character.escape_default())?,
                '$' | '%' if characters.peek() == Some(&'{') => write!(f, "{character}{character}")?,
                _ if character.is_control() => write!(f, "\\u{:04x}", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_str("\"]")
    }
}

/// The address of a resource, without an instance key.
pub(super) fn of_resource(module: &str, is_data: bool, resource_type: &str, name: &str) -> String {
    let dot = if module.is_empty() { "" } else { "." };
    [module, dot, if is_data { "data." } else { "" }, resource_type, ".", name].concat()
}
