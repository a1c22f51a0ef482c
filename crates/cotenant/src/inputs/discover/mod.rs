//! Walks the inputs and sorts what it finds by kind.

mod exclusions;
pub(super) mod exports;

use std::collections::{BTreeSet, HashSet};
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use cotenant_aws::trail::{Look, look};
use cotenant_core::kinds::Kind;
use cotenant_terraform::repository::{Layout, is_sealed};
use walkdir::{DirEntry, WalkDir};

pub(super) use self::exclusions::Exclusions;
use self::exports::FailedExport;
use super::history::{Opened, Trails};
use super::sniff::{Content, sniff};
use super::{Context, Document};
use crate::config::{self, Input};
use crate::failure::{Failure, Result};

#[derive(Debug, Default)]
pub struct Found {
    pub snapshots: Vec<Document>,
    /// The JSON of AWS CLI calls.
    pub listings: Vec<Document>,
    /// kops and eksctl manifests, and Kubernetes objects.
    pub kubernetes: Vec<Document>,
    pub plans: Vec<Document>,
    pub binary_plans: Vec<PathBuf>,
    pub terraform: TerraformFound,
    pub trails: Trails,
}

#[derive(Debug, Default)]
pub struct TerraformFound {
    /// Every folder with code in it, be it a root or a module.
    pub code_folders: BTreeSet<PathBuf>,
    /// The folders with a `terragrunt.hcl`.
    pub terragrunt_folders: BTreeSet<PathBuf>,
    /// tfvars files that were named on the command line.
    pub variable_files: Vec<PathBuf>,
    /// Those that a walk came across, and the files that look like a backend's settings.
    pub walked_settings: Vec<PathBuf>,
    /// The folders that hold a plan, and whether one was named.
    pub plan_folders: HashSet<PathBuf>,
    pub has_named_plan: bool,
    pub states: Vec<Document>,
    pub failed_exports: Vec<FailedExport>,
}

impl Found {
    pub fn is_empty(&self) -> bool {
        let terraform = &self.terraform;
        [&self.snapshots, &self.listings, &self.kubernetes, &self.plans, &terraform.states]
            .iter()
            .all(|kind| kind.is_empty())
            && self.binary_plans.is_empty()
            && self.trails.is_empty()
            && terraform.code_folders.is_empty()
            && terraform.terragrunt_folders.is_empty()
    }

    pub fn first_file(&self) -> Option<&Path> {
        let documents = [&self.snapshots, &self.listings, &self.terraform.states, &self.kubernetes, &self.plans];
        documents.into_iter().flatten().find_map(|document| document.path.as_deref())
    }

    /// A document of no known kind is an error when someone named it, and is skipped otherwise.
    fn add(&mut self, document: Document, content: Content, was_named: bool) -> Result<()> {
        if matches!(content, Content::Plan | Content::BinaryPlan) {
            self.terraform.has_named_plan |= was_named;
            let folder = document.path.as_deref().and_then(Path::parent).filter(|_| content == Content::Plan);
            self.terraform.plan_folders.extend(folder.map(tidy));
        }
        match content {
            Content::Snapshot => self.snapshots.push(document),
            Content::AwsListing => self.listings.push(document),
            Content::State => self.terraform.states.push(document),
            Content::Plan => self.plans.push(document),
            Content::Kubernetes => self.kubernetes.push(document),
            Content::BehindText => {
                return Err(Failure::about(&document.source, "it has other text before its JSON").hint(
                    "take out the lines before the first `{`, or skip the file with `exclude` in cotenant.toml",
                ));
            }
            Content::BinaryPlan if was_named && document.path.is_some() => self.binary_plans.extend(document.path),
            // Its name says what it is, so the state reader gets to say what is wrong with it.
            _ if document.source.ends_with(".tfstate") && (was_named || !is_sealed(&document.text)) => {
                self.terraform.states.push(document)
            }
            _ if was_named => return Err(unknown_kind(&document)),
            _ => {
                tracing::debug!("skipped {}: no known kind", document.source);
                self.terraform.failed_exports.extend(FailedExport::of(&document));
            }
        }
        Ok(())
    }
}

fn unknown_kind(document: &Document) -> Failure {
    if document.text.trim().is_empty() {
        return Failure::about(&document.source, "it is empty");
    }
    let as_json = document
        .text
        .trim_start()
        .starts_with('{')
        .then(|| serde_json::from_str::<serde::de::IgnoredAny>(&document.text));
    match as_json {
        Some(Err(error)) => Failure::about(&document.source, format!("it is not valid JSON: {error}")),
        _ => Failure::about(&document.source, "it is of no kind that cotenant reads"),
    }
    .hint(
        "inputs are Terraform code, states and `show -json` plans, kops and eksctl manifests, Kubernetes objects, \
         snapshots, AWS CLI JSON and CloudTrail's records",
    )
}

pub fn discover(context: &Context) -> Result<Found> {
    let mut walk = Walk { exclusions: Exclusions::of(context.config)?, ..Walk::default() };
    walk.found.trails.exclusions = walk.exclusions.clone();
    walk.seen.extend(context.wants.already_read.iter().filter_map(|path| path.canonicalize().ok()));
    let mut remote = HashSet::new();
    for (input, profile) in inputs(context) {
        if input == "-" || input.starts_with("s3://") {
            if !remote.insert(input.clone()) {
                continue;
            }
            let all: Vec<Opened> = match input.as_str() {
                "-" => vec![Opened::stdin()?],
                url => super::aws::fetch(context, url, profile, &mut walk.found.trails)?
                    .into_iter()
                    .map(Opened::downloaded)
                    .collect(),
            };
            for opened in all {
                let Some(document) = walk.found.trails.sort(opened) else { continue };
                let (content, was_named) = (sniff(&document.text), input == "-" || document.source == input);
                walk.found.add(document, content, was_named)?;
            }
        } else {
            walk.named(&tidy(Path::new(&input)))?;
        }
    }
    let Walk { mut found, files, .. } = walk;
    found.terraform.walked_settings.sort();
    found.terraform.walked_settings.dedup();
    let open = |(path, was_named): (PathBuf, bool)| -> Result<_> {
        let opened = Opened::file(&path, was_named)?;
        let content = if let Opened::Document(document) = &opened { sniff(&document.text) } else { Content::Unknown };
        Ok((content, opened, was_named))
    };
    let size = |(path, _): &(PathBuf, bool)| path.metadata().map_or(0, |metadata| metadata.len());
    for opened in super::document::map_largest_first(files, size, open) {
        let (content, opened, was_named) = opened?;
        if let Some(document) = found.trails.sort(opened) {
            found.add(document, content, was_named)?;
        }
    }
    Ok(found)
}

/// Each input with the profile to read it with. A named `cotenant.toml` stands for its inputs.
fn inputs<'a>(context: &Context<'a>) -> Vec<(String, Option<&'a str>)> {
    let config = context.config;
    let (configs, named): (Vec<&String>, Vec<&String>) = context
        .args
        .inputs
        .iter()
        .partition(|input| Path::new(input).ends_with(config::FILE_NAME) && Path::new(input).is_file());
    let profile_of = |url: &str| {
        config.inputs.iter().find_map(|input| match input {
            Input::WithProfile { path, profile } if url.starts_with(path) => Some(profile.as_str()),
            _ => None,
        })
    };
    let mut inputs: Vec<_> = named.iter().map(|&input| (input.clone(), profile_of(input))).collect();
    if named.is_empty() || !configs.is_empty() {
        inputs.extend(config.inputs.iter().map(|input| match input {
            Input::Path(path) => (config.locate(path), None),
            Input::WithProfile { path, profile } => (config.locate(path), Some(profile.as_str())),
        }));
    }
    if inputs.is_empty() {
        inputs.push((if configs.is_empty() { ".".to_owned() } else { config.locate(".") }, None));
    }
    inputs
}

/// Drops `.` parts, so that a file has one name however its folder was spelt.
pub(super) fn tidy(path: &Path) -> PathBuf {
    let tidied: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidied.as_os_str().is_empty() { PathBuf::from(".") } else { tidied }
}

#[derive(Default)]
struct Walk {
    found: Found,
    /// The files to open, and whether each was named.
    files: Vec<(PathBuf, bool)>,
    seen: HashSet<PathBuf>,
    /// The real paths of the folders that were entered.
    walked: HashSet<PathBuf>,
    exclusions: Exclusions,
}

impl Walk {
    fn named(&mut self, path: &Path) -> Result<()> {
        const OF_ID: &str =
            "to ask about a resource, give `who` or `history` its id with `--id`, and `why` with `--on`";
        let is_id = || path.extension().is_none() && Kind::of_id(&path.to_string_lossy()).is_some();
        let metadata = path
            .metadata()
            .map_err(|error| Failure::about(path.display(), error).maybe_hint(is_id().then_some(OF_ID)))?;
        if !metadata.is_dir() {
            self.file(path, true);
            return Ok(());
        }
        let mut folders = vec![path.to_owned()];
        while let Some(folder) = folders.pop() {
            folders.extend(self.folder(&folder)?);
        }
        Ok(())
    }

    /// Walks each folder once, however many links lead to it. Where a link lies behind another, its target is
    /// given back to be walked by its real path, since the system follows only so many links in one.
    fn folder(&mut self, path: &Path) -> Result<Vec<PathBuf>> {
        let (mut linked, mut link_depth) = (Vec::new(), None);
        let mut entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if hides_nothing(&error) => continue,
                Err(error) => return Err(Failure::new(error).hint("skip it with `exclude` in cotenant.toml")),
            };
            let is_skipped = entry.depth() > 0 && self.skips(&entry);
            if !entry.file_type().is_dir() {
                if !is_skipped && entry.file_type().is_file() {
                    self.file(&tidy(entry.path()), false);
                }
                continue;
            }
            link_depth = link_depth.filter(|depth| entry.depth() > *depth);
            let is_link = entry.depth() > 0 && entry.path_is_symlink();
            let real = entry.path().canonicalize().unwrap_or_else(|_| entry.path().to_owned());
            if is_skipped || self.walked.contains(&real) {
                entries.skip_current_dir();
            } else if self.found.trails.take_folder(entry.path(), &real) {
                self.walked.insert(real);
                entries.skip_current_dir();
            } else if is_link && link_depth.is_some() {
                linked.push(real);
                entries.skip_current_dir();
            } else {
                self.walked.insert(real);
                link_depth = link_depth.or(is_link.then_some(entry.depth()));
            }
        }
        Ok(linked)
    }

    fn skips(&self, entry: &DirEntry) -> bool {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
        let is_helm_templates = || name == "templates" && path.with_file_name("Chart.yaml").exists();
        let is_cache = || name == "node_modules" || path.join("CACHEDIR.TAG").exists();
        name.starts_with('.')
            || (entry.file_type().is_dir() && (is_helm_templates() || is_cache()))
            || self.exclusions.cover(path)
    }

    fn file(&mut self, path: &Path, was_named: bool) {
        if !was_named && self.found.trails.take_file(path) {
            return;
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        let folder = || tidy(path.parent().unwrap_or(Path::new(".")));
        if ends_in(&[".tf", ".tf.json", ".tofu", ".tofu.json", ".terraform.lock.hcl"]) {
            if self.is_new(&folder()) {
                self.found.terraform.code_folders.insert(folder());
            }
        } else if name == "terragrunt.hcl" {
            if self.is_new(path) {
                self.found.terraform.terragrunt_folders.insert(folder());
            }
        } else if ends_in(&[".tfvars", ".tfvars.json"]) || (!was_named && Layout::is_backend_file(path)) {
            let TerraformFound { variable_files, walked_settings, .. } = &mut self.found.terraform;
            if was_named { variable_files } else { walked_settings }.push(path.to_owned());
        } else if (was_named || Trails::may_hold_one(path) || may_be_known(path)) && self.is_new(path) {
            self.files.push((path.to_owned(), was_named));
        }
    }

    /// A file given twice counts once, by whatever path.
    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }
}

/// A link that leads nowhere or in a circle.
fn hides_nothing(error: &walkdir::Error) -> bool {
    let Some(cause) = error.io_error().map(std::io::Error::kind) else { return true };
    let is_dead_link = |path: &Path| path.is_symlink() && !path.exists();
    cause == ErrorKind::NotFound || (cause != ErrorKind::PermissionDenied && error.path().is_some_and(is_dead_link))
}

/// Spares reading archives, images and source code. Any other name is judged by its first bytes.
fn may_be_known(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match extension.as_str() {
        "json" | "yaml" | "yml" | "tfstate" | "state" => true,
        // Templates and prose hold manifests that nobody applies as they are.
        "md" | "tpl" | "tmpl" | "tftpl" | "gotmpl" | "j2" | "jinja" | "sh" | "py" | "go" | "rs" | "js" | "hcl" => false,
        // The state beside a backup is the newer one, even when the backup is of another lineage.
        "backup" if path.with_extension("").exists() => false,
        _ => {
            let mut start = Vec::new();
            let _ = std::fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
            if look(&start) == Look::Trail {
                return true;
            }
            let start = Document::decode(String::new(), start).text;
            (start.is_empty() && extension.is_empty())
                || start.trim_start().starts_with('{')
                || start.lines().any(|line| line.starts_with("apiVersion:"))
        }
    }
}
