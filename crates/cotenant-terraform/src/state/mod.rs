//! Reads a state: raw version 4, or what `show -json` prints.

mod address;
pub(crate) mod admissions;
pub(crate) mod depth;
pub(crate) mod entries;
mod flatmap;
mod formats;
pub(crate) mod json;
mod kinds;
mod mentions;
mod objects;
pub(crate) mod parts;
pub(crate) mod resources;
mod rules;
mod sensitivity;
mod uses;

use std::borrow::Cow;
use std::sync::OnceLock;

use cotenant_core::facts::state::State;
use rustc_hash::FxHashMap;
use serde_json::Value;
use serde_json::value::RawValue;

pub(crate) use self::formats::ShownValues;
use self::json::Json;
pub use self::json::JsonFault;
pub use self::sensitivity::Sensitivity;
use crate::code::{Recorded, RecordedValue};

/// A parsed state, whose attributes are decoded only on request. It holds secrets, and so has no
/// `Debug`.
#[derive(Default)]
pub struct StateFile<'a> {
    /// `show -json` gives neither a lineage nor a serial.
    pub lineage: Option<String>,
    pub serial: Option<u64>,
    instances: Vec<StateInstance<'a>>,
    outputs: Json<'a>,
    by_address: OnceLock<FxHashMap<String, usize>>,
}

/// One instance of a managed resource or a data source.
pub struct StateInstance<'a> {
    /// With module path and instance keys, as Terraform prints it.
    pub address: String,
    pub resource_type: Cow<'a, str>,
    pub is_data: bool,
    /// An old object that a replacement has yet to delete. It shares the live one's address.
    pub is_deposed: bool,
    /// The provider configuration, alias included. `show -json` does not tell it.
    provider: Option<Json<'a>>,
    attributes: Cow<'a, RawValue>,
    marks: Json<'a>,
    /// Read only from what `show -json` prints.
    depends_on: Json<'a>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum StateError {
    #[error("the state is empty")]
    Empty,
    #[error("the state cannot be read: {0}")]
    Malformed(#[from] JsonFault),
    #[error("the state is encrypted")]
    Encrypted,
    #[error("the state has format version {0}, and cotenant reads version 4")]
    TooOld(u64),
    #[error("the state has format version {0}, which is newer than this release of cotenant reads")]
    TooNew(String),
    #[error("it records which backend a folder uses, and is not a state")]
    BackendRecord,
    #[error("it is not a Terraform state")]
    NotAState,
}

impl StateError {
    pub fn hint(&self) -> &'static str {
        match self {
            Self::Empty | Self::Malformed(_) => {
                "fetch it again with `terraform state pull > terraform.tfstate`, or restore it from its backup"
            }
            Self::Encrypted => "let OpenTofu decrypt it: add `--pull-state`, or pipe `tofu show -json` into `-`",
            Self::TooOld(_) => "upgrade it with `terraform refresh` under Terraform 0.12 or later",
            Self::TooNew(_) => "upgrade cotenant",
            Self::BackendRecord => "name the folder with the code instead, and add `--pull-state`",
            Self::NotAState => "a state comes from `terraform state pull` or `terraform show -json`",
        }
    }
}

impl<'a> StateFile<'a> {
    pub fn parse(text: &'a str) -> Result<Self, StateError> {
        let file = formats::parse(text)?;
        if file.instances.iter().any(|instance| depth::is_part_too_deep(instance.attributes.get())) {
            return Err(JsonFault::TooDeep.into());
        }
        Ok(file)
    }

    /// What the state manages, and with `searches` all that it names. No other attribute goes into it, and
    /// sensitive tag values are masked.
    pub fn to_state(&self, source: &str, searches: bool) -> State {
        State {
            source: source.to_owned(),
            lineage: self.lineage.clone(),
            serial: self.serial,
            entries: entries::of(&self.instances),
            mentions: if searches { mentions::of(self) } else { Vec::new() },
            was_searched: searches,
            objects: objects::of(&self.instances),
            parts: parts::of_state(&self.instances),
            admissions: admissions::of_state(&self.instances),
            copies: Vec::new(),
        }
    }

    /// Adds a managed instance that is known only from a plan's change to it.
    pub(crate) fn add(
        &mut self,
        address: &str,
        resource_type: Cow<'a, str>,
        attributes: &'a RawValue,
        marks: Json<'a>,
    ) {
        self.instances.push(StateInstance {
            address: address.to_owned(),
            resource_type,
            is_data: false,
            is_deposed: false,
            provider: None,
            attributes: Cow::Borrowed(attributes),
            marks,
            depends_on: Json::default(),
        });
    }

    /// Managed resources and data sources, in the order of the file.
    pub fn instances(&self) -> &[StateInstance<'a>] {
        &self.instances
    }

    /// The live instance at an address such as `module.vpc.aws_subnet.private[0]` or `data.aws_vpc.main`.
    pub fn instance(&self, address: &str) -> Option<&StateInstance<'a>> {
        self.places().get(address).map(|&at| &self.instances[at])
    }

    fn places(&self) -> &FxHashMap<String, usize> {
        self.by_address.get_or_init(|| {
            let live = self.instances.iter().enumerate().filter(|(_, instance)| !instance.is_deposed);
            live.map(|(at, instance)| (instance.address.clone(), at)).collect()
        })
    }
}

impl Recorded for StateFile<'_> {
    fn attribute(&self, address: &str, name: &str) -> Option<RecordedValue> {
        let instance = self.instance(address)?;
        let json = instance.attribute(name)?;
        Some(RecordedValue { json, is_sensitive: instance.sensitivity().touches(&[name]) })
    }

    fn addresses(&self) -> Vec<&str> {
        self.instances
            .iter()
            .filter(|instance| !instance.is_deposed)
            .map(|instance| instance.address.as_str())
            .collect()
    }
}

impl StateInstance<'_> {
    /// One attribute, in plain text even when it is secret: see [`Self::sensitivity`]. None when
    /// the state does not have it.
    pub fn attribute(&self, name: &str) -> Option<Value> {
        self.json().object().members().find(|(own, _)| *own == name)?.1.decode()
    }

    /// All attributes as one object, in plain text; null when they are nested past the limit.
    pub fn attributes(&self) -> Value {
        self.json().decode().unwrap_or_default()
    }

    /// Which attributes are secret. What is marked in `tags` counts in `tags_all` too.
    pub fn sensitivity(&self) -> Sensitivity {
        Sensitivity::of(self.marks)
    }

    /// The blocks that it was built on.
    pub(crate) fn depends_on(&self) -> Vec<String> {
        self.depends_on.items().into_iter().filter_map(|own| own.text().map(String::from)).collect()
    }

    fn json(&self) -> Json<'_> {
        Json::from(&*self.attributes)
    }
}
