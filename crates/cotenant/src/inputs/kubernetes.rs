//! Cluster manifests and Kubernetes objects as input, from files or from an API server.

use cotenant_core::estate::Facts;

use super::{Context, Document};
use crate::failure::Result;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Kubernetes")]
pub struct KubernetesArgs {
    /// Also read this kubeconfig context, read-only; repeatable
    #[arg(long = "kube-context", value_name = "NAME")]
    pub contexts: Vec<String>,
}

/// Whether YAML or JSON text looks like Kubernetes documents, be they whole or broken.
pub(super) fn is_known_yaml(text: &str) -> bool {
    text.contains("apiVersion") && text.contains("kind")
}

pub(super) fn read(_context: &Context, _documents: Vec<Document>, _facts: &mut Facts) -> Result<()> {
    Ok(())
}
