//! Tag maps, and the keys that more than one part of cotenant names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

/// Followed by a cluster's name, this is its "cluster key".
pub const CLUSTER_KEY_PREFIX: &str = "kubernetes.io/cluster/";
/// The tag that named a cluster before Kubernetes 1.6. kops still writes and reads it.
pub const LEGACY_KEY: &str = "KubernetesCluster";
pub const PUBLIC_ROLE_KEY: &str = "kubernetes.io/role/elb";
pub const INTERNAL_ROLE_KEY: &str = "kubernetes.io/role/internal-elb";
/// A person's veto: whatever carries this key is never deleted.
pub const KEEP_KEY: &str = "cotenant/keep";
/// OpenShift hides subnets behind a cluster key with this name, which names no cluster.
pub(crate) const UNMANAGED: &str = "unmanaged";
pub const OWNED: &str = "owned";
pub const SHARED: &str = "shared";
/// How many tags AWS allows on a resource, not counting its own.
pub const TAG_LIMIT: usize = 50;

pub fn cluster_key(cluster: &str) -> String {
    format!("{CLUSTER_KEY_PREFIX}{cluster}")
}

/// The cluster that a cluster key names.
pub fn cluster_of_key(key: &str) -> Option<&str> {
    key.strip_prefix(CLUSTER_KEY_PREFIX).filter(|name| !name.is_empty() && *name != UNMANAGED)
}

/// AWS writes these keys itself. Nobody else can add or remove them.
pub fn is_reserved(key: &str) -> bool {
    key.starts_with("aws:")
}

/// The tags of a resource, sorted by key. An empty value is not an absent key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "BTreeMap<String, String>")]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    fn position(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| own.as_str().cmp(key))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        // Among a few keys the lengths nearly always tell, while each step of a search reads a key from memory.
        const FEW: usize = 16;
        let found = match self.0.len() {
            ..=FEW => self.0.iter().find(|(own, _)| own == key),
            _ => self.position(key).ok().map(|at| &self.0[at]),
        };
        found.map(|(_, value)| value.as_str())
    }

    pub fn contains(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn insert(&mut self, key: impl Into<String>, value: impl Into<String>) {
        let key = key.into();
        match self.position(&key) {
            Ok(at) => self.0[at].1 = value.into(),
            Err(at) => self.0.insert(at, (key, value.into())),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<String> {
        self.position(key).ok().map(|at| self.0.remove(at).1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The tags whose key starts with `prefix`, as the rest of the key and the value.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let (Ok(first) | Err(first)) = self.position(prefix);
        self.0[first..].iter().map_while(move |(key, value)| Some((key.strip_prefix(prefix)?, value.as_str())))
    }

    /// The value of this cluster's key.
    pub fn for_cluster(&self, cluster: &str) -> Option<&str> {
        let length = CLUSTER_KEY_PREFIX.len() + cluster.len();
        let is_its_key =
            |key: &str| key.len() == length && key.ends_with(cluster) && key.starts_with(CLUSTER_KEY_PREFIX);
        self.iter().find(|(key, _)| is_its_key(key)).map(|(_, value)| value)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many of the [`TAG_LIMIT`] slots are taken.
    pub(crate) fn slots_used(&self) -> usize {
        self.iter().filter(|(key, _)| !is_reserved(key)).count()
    }
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Tags {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut pairs: Vec<(String, String)> =
            pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|a, b| a.0 == b.0);
        Self(pairs)
    }
}

impl From<BTreeMap<String, String>> for Tags {
    fn from(map: BTreeMap<String, String>) -> Self {
        Self(map.into_iter().collect())
    }
}

impl Serialize for Tags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
