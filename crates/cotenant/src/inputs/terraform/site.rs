//! The folders in which Terraform is run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use cotenant_core::estate::code::Code;
use cotenant_terraform::code::{Backend, CodeError, Reader, Recorded, RootRequest};
use cotenant_terraform::state::StateFile;
use rayon::prelude::*;

use super::local;
use crate::inputs::Document;
use crate::inputs::discover::TerraformFound;

pub(super) const DEFAULT_WORKSPACE: &str = "default";

/// A root module or a Terragrunt unit, with all its workspaces.
pub(super) struct Site {
    pub folder: PathBuf,
    pub backend: Option<Backend>,
    pub is_terragrunt: bool,
}

pub(super) struct Workspace<'a> {
    pub site: &'a Site,
    /// None for whichever is selected.
    pub name: Option<String>,
    pub state: Option<Document>,
}

pub(super) fn find(reader: &Reader, found: &TerraformFound) -> Vec<Site> {
    let mut folders: BTreeSet<PathBuf> = reader.roots(&found.code_folders).into_iter().collect();
    // A module that others call is a root as well when it has been applied by itself.
    folders.extend(found.code_folders.iter().filter(|folder| local::has_state(folder)).cloned());
    folders.extend(found.terragrunt_folders.iter().cloned());
    let site = |folder: PathBuf| {
        let is_terragrunt = found.terragrunt_folders.contains(&folder);
        // Broken code is reported when it is evaluated.
        let backend = reader.backend(&folder).ok().flatten();
        Site { folder, backend, is_terragrunt }
    };
    folders.into_par_iter().map(site).collect()
}

impl Site {
    pub(super) fn setting(&self, name: &str) -> Option<&str> {
        self.backend.as_ref()?.settings.get(name).map(String::as_str)
    }

    /// The kind of its backend, unless that is `local`.
    pub(super) fn remote_kind(&self) -> Option<&str> {
        self.backend.as_ref().map(|backend| backend.kind.as_str()).filter(|kind| *kind != "local")
    }

    pub(super) fn evaluate(
        &self,
        reader: &Reader,
        workspace: Option<&str>,
        state: Option<&StateFile>,
    ) -> Result<Option<Code>, CodeError> {
        if self.is_terragrunt {
            return Ok(None);
        }
        let state = state.map(|state| state as &dyn Recorded);
        reader.evaluate(&RootRequest { workspace, state, ..RootRequest::new(&self.folder) }).map(Some)
    }

    pub(super) fn why_unread(&self) -> String {
        match self.remote_kind() {
            _ if self.is_terragrunt => "it is a Terragrunt unit; add `--terragrunt`".into(),
            Some("s3") => "it is in S3; add `--live` or `--pull-state`, or name the state".into(),
            Some(kind) => format!("it is in a `{kind}` backend; add `--pull-state`, or name the state"),
            None => "there is none beside the code; name it if it is kept elsewhere".into(),
        }
    }
}

impl<'a> Workspace<'a> {
    pub(super) fn of(site: &'a Site) -> Self {
        Self { site, name: None, state: None }
    }

    pub(super) fn root_name(&self) -> String {
        let folder = self.site.folder.display();
        match self.name.as_deref() {
            None | Some(DEFAULT_WORKSPACE) => folder.to_string(),
            Some(name) => format!("{folder} (workspace {name})"),
        }
    }
}
