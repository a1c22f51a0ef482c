//! Proves edits before anyone sees them.
//!
//! Each root that reads an edited file is evaluated in full with and without the edits, once for each
//! variable file that lies with it. Nothing may differ but what the edits say that they mean.

mod meant;
mod variable_files;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use cotenant_core::facts::state::Root;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::meant::Allowance;
pub(super) use self::meant::{Direction, Holders, Meant};
use self::variable_files::VariableFiles;
use super::edit::{Edit, Editor, FileChange};
use crate::code::again::{Evaluation, Recipe, Variables};
use crate::code::module::stem;
use crate::code::source::{Overlay, real_path, tidy};
use crate::code::{CodeError, Reader};

/// After this many trials, the edits that are still under suspicion all fall together.
const MOST_TRIALS: usize = 48;

/// An address, and an attribute of it. The empty attribute is the instance itself.
type Subject = (String, String);

/// Why an edit is not made.
#[derive(Clone)]
enum Objection {
    Changes(Subject),
    /// It was known, and is an error or unknown now.
    Breaks(Subject),
    Element {
        of: Subject,
        name: String,
        direction: Direction,
    },
    IgnoresDeclared {
        address: String,
        key: String,
    },
    NoDefault {
        address: String,
        key: String,
    },
    Unevaluated(CodeError),
    DoesNotFit {
        file: String,
    },
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changes((address, attribute)) if attribute.is_empty() => {
                write!(f, "the edit could also create or destroy `{address}`")
            }
            Self::Changes((address, attribute)) => write!(f, "the edit would also change `{attribute}` of `{address}`"),
            Self::Breaks((address, attribute)) => {
                write!(f, "`{attribute}` of `{address}` would no longer evaluate after the edit")
            }
            Self::Element { of: (address, attribute), name, direction } => {
                let (verb, place) = match direction {
                    Direction::Gains => ("add", "to"),
                    Direction::Loses => ("take", "out of"),
                    Direction::Alters => ("change", "in"),
                };
                write!(f, "the edit would also {verb} `{name}` {place} `{attribute}` of `{address}`")
            }
            Self::IgnoresDeclared { address, key } => write!(f, "`{address}` declares `{key}`"),
            Self::NoDefault { address, key } => {
                write!(f, "`default_tags` do not give `{address}` the same value for `{key}`")
            }
            Self::Unevaluated(error) => write!(f, "the edit cannot be checked ({error})"),
            Self::DoesNotFit { file } => write!(f, "the edits to {file} do not fit together"),
        }
    }
}

/// One root with one set of variables.
struct Case<'a> {
    root: &'a Root,
    recipe: &'a Recipe,
    variables: Variables,
    before: OnceLock<Result<Evaluation, CodeError>>,
}

pub(super) struct Proof<'a> {
    editor: &'a Editor,
    cases: Vec<Case<'a>>,
    /// Of the files as they are. None where no root has code.
    reader: Option<Reader>,
    has_several_roots: bool,
    trials: usize,
}

impl<'a> Proof<'a> {
    /// The editor's edits that cannot be proved, each with the reason as a clause.
    pub fn failures(roots: &'a [Root], editor: &'a Editor) -> Vec<(Edit, String)> {
        let edits = editor.edits();
        if edits.is_empty() {
            return Vec::new();
        }
        let meant: Vec<Meant> = edits.iter().flat_map(|edit| editor.meant(edit)).collect();
        let mut failures = Vec::new();
        Self::new(roots, editor).search(&edits, &Allowance::new(&meant), &mut failures);
        failures
    }

    fn new(roots: &'a [Root], editor: &'a Editor) -> Self {
        let recipes: Vec<_> =
            roots.iter().filter_map(|root| Some((root, Recipe::behind(root.code.as_ref()?)?))).collect();
        let reader = recipes.first().map(|(_, recipe)| recipe.reader(&Arc::default()));
        let is_code = |file: &Path| file.file_name().is_some_and(|name| stem(&name.to_string_lossy()).is_some());
        let (mut cases, mut files) = (Vec::new(), VariableFiles::default());
        // Each file is tried once for a folder, and not at all where an environment already has it.
        let mut tried: FxHashSet<(&Path, PathBuf)> = FxHashSet::default();
        for (_, recipe) in recipes.iter().filter(|(root, _)| root.environment.is_some()) {
            tried.extend(recipe.variable_files.iter().map(|file| (&*recipe.folder, tidy(file))));
        }
        // Any root may read a file that is not code.
        let affects_all = editor.files().any(|file| !is_code(file));
        let edited: FxHashSet<PathBuf> = editor.files().filter_map(Path::parent).map(Path::to_owned).collect();
        for (&(root, recipe), reader) in recipes.iter().zip(reader.iter().cycle()) {
            let is_affected = affects_all || recipe.folders(reader).is_none_or(|folders| !folders.is_disjoint(&edited));
            if !is_affected {
                continue;
            }
            // A broken file of the root's own fails the proof. One that lies further off may be anything.
            let mut own = files.inside(&recipe.folder);
            own.retain(|file| recipe.takes(reader, file).unwrap_or(true));
            own.extend(
                files.beside(&recipe.folder).into_iter().filter(|file| recipe.takes(reader, file).unwrap_or(false)),
            );
            own.retain(|file| root.environment.is_none() || tried.insert((&recipe.folder, file.clone())));
            let given =
                [Variables::AsGiven].into_iter().chain(recipe.has_given_variables().then_some(Variables::Defaults));
            let all = given.chain(own.into_iter().map(Variables::File));
            cases.extend(all.map(|variables| Case { root, recipe, variables, before: OnceLock::new() }));
        }
        Self { editor, cases, reader, has_several_roots: recipes.len() > 1, trials: 0 }
    }

    /// Halves a set that fails until it has the edits at fault.
    fn search(&mut self, edits: &[&Edit], allowance: &Allowance, failures: &mut Vec<(Edit, String)>) {
        let Some(reason) = self.trial(edits, allowance) else { return };
        let known = failures.len();
        if edits.len() > 1 && self.trials < MOST_TRIALS {
            let (first, second) = edits.split_at(edits.len() / 2);
            self.search(first, allowance, failures);
            self.search(second, allowance, failures);
        }
        if failures.len() == known {
            let reason = match edits.len() {
                1 => reason,
                _ => format!("it was checked together with other edits, and then {reason}"),
            };
            failures.extend(edits.iter().map(|&edit| (edit.clone(), reason.clone())));
        }
    }

    fn trial(&mut self, edits: &[&Edit], allowance: &Allowance) -> Option<String> {
        self.trials += 1;
        let changes = match self.editor.apply(edits) {
            Ok(changes) => changes,
            Err(file) => return Some(Objection::DoesNotFit { file }.to_string()),
        };
        let laid = |change: FileChange| (real_path(Path::new(&change.file)), change.after);
        let overlay: Arc<Overlay> = Arc::new(changes.into_iter().map(laid).collect());
        let (as_it_is, edited) = (self.reader.as_ref()?, self.cases.first()?.recipe.reader(&overlay));
        let has_several_roots = self.has_several_roots;
        self.cases.par_iter().find_map_first(|case| {
            let before = case.before.get_or_init(|| case.recipe.evaluate(as_it_is, &case.variables));
            let objection = match (before, &case.recipe.evaluate(&edited, &case.variables)) {
                (Ok(before), Ok(after)) => allowance.objection(before, after)?,
                (Err(error), _) | (_, Err(error)) => Objection::Unevaluated(error.clone()),
            };
            let root = if has_several_roots { format!("in {}, ", case.root.name) } else { String::new() };
            Some(match &case.variables {
                Variables::AsGiven => format!("{root}{objection}"),
                Variables::Defaults => format!("{root}without the variables of this run, {objection}"),
                Variables::File(file) => format!("{root}with {}, {objection}", file.display()),
            })
        })
    }
}
