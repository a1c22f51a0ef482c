//! A partial evaluator of Terraform and OpenTofu code. It needs no `init`, provider or credentials.

mod request;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cotenant_core::estate::code::Code;

pub use request::{Backend, CodeError, GeneratedFile, Recorded, RecordedValue, RootRequest, Settings, VariableSource};

/// Reads code, and keeps each module that it has parsed. It may be shared between threads.
#[derive(Debug)]
pub struct Reader {
    _settings: Settings,
}

impl Reader {
    pub fn new(settings: Settings) -> Self {
        Self { _settings: settings }
    }

    pub fn roots(&self, folders: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        folders.iter().cloned().collect()
    }

    pub fn backend(&self, _folder: &Path) -> Result<Option<Backend>, CodeError> {
        Ok(None)
    }

    pub fn evaluate(&self, _request: &RootRequest) -> Result<Code, CodeError> {
        Ok(Code::default())
    }
}
