//! Cluster manifests and Kubernetes objects as input, from files or from an API server.

use cotenant_core::estate::Facts;
use cotenant_kubernetes::{ReadError, Reader};

use super::{Context, Document};
use crate::failure::{Failure, Result};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Kubernetes")]
pub struct KubernetesArgs {
    /// Also read this kubeconfig context, read-only; repeatable
    #[arg(long = "kube-context", value_name = "NAME")]
    pub contexts: Vec<String>,
}

/// Whether YAML or JSON text looks like Kubernetes documents, be they whole or broken.
pub(super) fn is_known_yaml(text: &str) -> bool {
    cotenant_kubernetes::is_known(text)
}

pub(super) fn read(_context: &Context, documents: Vec<Document>, facts: &mut Facts) -> Result<()> {
    let broken = |error: ReadError| Failure::new(error).hint("mend it, or skip it with `exclude` in cotenant.toml");
    let mut reader = Reader::default();
    for document in documents {
        reader.read(&document.source, &document.text).map_err(broken)?;
    }
    (facts.manifests, facts.objects) = reader.finish().map_err(broken)?;
    Ok(())
}
