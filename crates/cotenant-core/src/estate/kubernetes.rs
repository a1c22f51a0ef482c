//! What clusters say about themselves: installer manifests and Kubernetes objects.

use super::{Installer, Kind};

/// A kops or eksctl manifest.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub cluster: String,
    pub installer: Installer,
    /// The path or URL that it was read from.
    pub source: String,
    pub region: Option<String>,
    pub kubernetes_version: Option<String>,
    /// What it names as there before the cluster.
    pub borrowed: Vec<Borrowed>,
    /// False when the installer's subnet tagging is switched off.
    pub tags_subnets: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Borrowed {
    pub kind: Kind,
    /// An id, a name, or the public IP of an address.
    pub id: String,
    /// The field that names it, such as `spec.networkID`.
    pub field: String,
}

/// The Kubernetes objects of one cluster.
#[derive(Clone, Debug, Default)]
pub struct ClusterObjects {
    /// The cluster's name, where the objects or the context tell it.
    pub cluster: Option<String>,
    /// Other names that its controllers are configured with, and mark what they create by.
    pub aliases: Vec<String>,
    /// The files, or the context.
    pub source: String,
    /// They came from an API server that answered, so the cluster is running.
    pub is_live: bool,
    /// Instance ids of its Nodes.
    pub node_instances: Vec<String>,
    pub volumes: Vec<PersistentVolume>,
}

#[derive(Clone, Debug)]
pub struct PersistentVolume {
    pub name: String,
    pub volume_id: String,
    pub is_retained: bool,
    /// A provisioner made the volume. Otherwise someone brought it along, and it is borrowed.
    pub is_provisioned: bool,
}
