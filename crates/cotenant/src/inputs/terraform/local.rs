//! Which root each state file belongs to, as far as its place tells.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::site::{DEFAULT_WORKSPACE, Site, Workspace};
use crate::failure::{Failure, Result};
use crate::inputs::Document;
use crate::inputs::discover::tidy;

const STATE_FILE: &str = "terraform.tfstate";
const WORKSPACE_FOLDER: &str = "terraform.tfstate.d";

pub(super) fn has_state(folder: &Path) -> bool {
    folder.join(STATE_FILE).is_file() || folder.join(WORKSPACE_FOLDER).is_dir()
}

pub(super) fn is_backup(document: &Document) -> bool {
    document.source.ends_with(".backup")
}

/// The states among the inputs that no root has taken yet.
pub(super) struct Pool {
    /// By real path, URL or `stdin`.
    documents: BTreeMap<PathBuf, Document>,
    by_folder: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Pool {
    pub(super) fn new(states: Vec<Document>) -> Self {
        let place = |document: &Document| document.path.as_deref().map_or_else(|| document.source.clone().into(), real);
        let documents: BTreeMap<_, _> = states.into_iter().map(|document| (place(&document), document)).collect();
        let mut by_folder: HashMap<_, Vec<_>> = HashMap::new();
        for (place, document) in documents.iter().filter(|(_, document)| !is_backup(document)) {
            if let Some(folder) = document.path.as_deref().and_then(Path::parent) {
                by_folder.entry(real(&tidy(folder))).or_default().push(place.clone());
            }
        }
        Self { documents, by_folder }
    }

    /// The workspaces that have a state on disk; a single one without a state when there is none.
    pub(super) fn take_workspaces<'a>(&mut self, site: &'a Site) -> Result<Vec<Workspace<'a>>> {
        let is_local = site.remote_kind().is_none() && !site.is_terragrunt;
        let setting = |name, usual| site.folder.join(site.setting(name).filter(|_| is_local).unwrap_or(usual));
        let mut files = BTreeMap::from([(DEFAULT_WORKSPACE.to_owned(), setting("path", STATE_FILE))]);
        let folder = setting("workspace_dir", WORKSPACE_FOLDER);
        if folder.is_dir() {
            let failure = |error| Failure::about(folder.display(), error);
            for entry in folder.read_dir().map_err(failure)? {
                let entry = entry.map_err(failure)?;
                files.insert(entry.file_name().to_string_lossy().into_owned(), entry.path().join(STATE_FILE));
            }
        }
        let mut workspaces = Vec::new();
        for (name, file) in files.into_iter().filter(|(_, file)| file.is_file()) {
            let document = self.documents.remove(&real(&file)).map_or_else(|| Document::open(&tidy(&file)), Ok)?;
            // Moving a state to another backend leaves an empty file behind.
            if is_local || !document.text.is_empty() {
                workspaces.push(Workspace { site, name: Some(name), state: Some(document) });
            }
        }
        if workspaces.is_empty() {
            workspaces.push(Workspace::of(site));
        }
        Ok(workspaces)
    }

    /// Gives a root without a state the one state of another name in its folder, such as `state.json`.
    pub(super) fn take_neighbour(&mut self, workspace: &mut Workspace) {
        if workspace.state.is_some() {
            return;
        }
        let in_folder = self.by_folder.get(&real(&workspace.site.folder)).into_iter().flatten();
        let left: Vec<_> = in_folder.filter(|place| self.documents.contains_key(*place)).collect();
        if let [only] = left[..] {
            workspace.state = self.documents.remove(only);
        }
    }

    pub(super) fn into_rest(self) -> Vec<Document> {
        self.documents.into_values().collect()
    }
}

pub(super) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
