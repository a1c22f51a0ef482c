//! What is added to a resource when it is foreseen from Terraform code.

use std::sync::Arc;

use super::{Detail, Origin, Resource};
use crate::base::symbol;

/// The code that makes or keeps a resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub root: Arc<str>,
    pub address: Arc<str>,
    /// AWS makes it by itself for the resource at that address, as it does a VPC's main table.
    pub is_by_product: bool,
    /// What else it goes by: a cluster's name, or for a route's target its address behind the prefix of its type.
    pub alias: Option<String>,
}

/// What the code leaves open of a resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unknowns {
    pub existence: bool,
    /// It stands for all instances of a block, however many there are.
    pub number: bool,
    /// Which other subnets share its zone.
    pub zone: bool,
    /// Whether a subnet, or the subnets of a table, have a route to an internet gateway.
    pub routes: bool,
    /// Which subnets a VPC has.
    pub subnets: bool,
    /// Which security groups a VPC has.
    pub groups: bool,
    /// Keys that it may have too, in their shown form.
    pub keys: Vec<String>,
}

impl Resource {
    pub fn unknowns(&self) -> &Unknowns {
        static NONE: Unknowns = Unknowns {
            existence: false,
            number: false,
            zone: false,
            routes: false,
            subnets: false,
            groups: false,
            keys: Vec::new(),
        };
        self.unknowns.as_deref().unwrap_or(&NONE)
    }

    /// The name of the cluster whose control plane it is. Until that exists, its id is an address.
    pub fn cluster_name(&self) -> Option<&str> {
        let alias = self.declared.as_ref().and_then(|own| own.alias.as_deref());
        matches!(self.detail, Detail::EksCluster(_)).then(|| alias.unwrap_or(&self.id))
    }

    /// Whether it exists only in code.
    pub fn is_foreseen(&self) -> bool {
        self.origin == Origin::Code
    }

    /// Its id, less the root that stands before an address where the code has several.
    pub fn id_in_root(&self) -> &str {
        let address = self.declared.as_ref().and_then(|own| self.id.strip_prefix(&*own.root)?.strip_prefix(':'));
        address.unwrap_or(&self.id)
    }

    /// Whether a tag that is not plainly among its tags may turn out to have this key. Either may have unknown parts.
    pub fn may_gain_key(&self, key: &str) -> bool {
        let may_hide = self.declared.is_some() || self.unknowns.is_some() || symbol::is_open(key);
        let keys = self.tags.iter().map(|(own, _)| own).filter(|own| *own != key);
        may_hide && keys.chain(self.unknowns().keys.iter().map(String::as_str)).any(|own| symbol::may_equal(own, key))
    }

    /// Whether the code leaves open if it has this key, or with which value.
    pub fn is_tag_open(&self, key: &str) -> bool {
        self.tags.get(key).map_or_else(|| self.may_gain_key(key), symbol::is_open)
    }
}
