//! Finds Terraform roots and pairs each with its state.

mod local;
mod matching;
pub mod plans;
mod site;
mod tools;

use std::path::PathBuf;

use cotenant_core::estate::state::Root;
use cotenant_terraform::code::Reader;
use cotenant_terraform::state::{StateError, StateFile};
use rayon::prelude::*;

use self::local::Pool;
use self::site::{Site, Workspace};
use super::discover::TerraformFound;
use super::{Context, Document};
use crate::failure::{Failure, Result};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Terraform")]
pub struct TerraformArgs {
    /// The `terraform` or `tofu` to run for a binary plan or `--pull-state` [default: the one that the lock file suggests]
    #[arg(long, value_name = "PROGRAM", env = "COTENANT_TERRAFORM")]
    terraform_binary: Option<PathBuf>,
}

/// The roots, and a failure for each one whose code is broken.
pub(super) fn read(context: &Context, found: TerraformFound) -> Result<(Vec<Root>, Vec<Failure>)> {
    let reader = super::code::reader(&context.args.code, &found.variable_files);
    let sites = site::find(&reader, &found);
    let mut pool = Pool::new(found.states);
    let mut workspaces = Vec::new();
    for site in &sites {
        workspaces.extend(pool.take_workspaces(site)?);
    }
    // Only now is it known which states lie beside the code without being another root's.
    workspaces.iter_mut().for_each(|workspace| pool.take_neighbour(workspace));

    let read: Vec<_> = workspaces.into_par_iter().map(|workspace| root_of(&reader, workspace)).collect();
    let mut read = read.into_iter().collect::<Result<Vec<_>>>()?;
    let lone = read_lone(&reader, pool.into_rest(), &mut read)?;
    let broken = read.chunk_by_mut(|a, b| std::ptr::eq(a.site, b.site)).filter_map(|of_site| {
        // Its workspaces would all say the same.
        of_site.iter_mut().find_map(|own| own.failure.take())
    });
    let broken = broken.collect();
    Ok((read.into_iter().map(|own| own.root).chain(lone).collect(), broken))
}

struct ReadRoot<'a> {
    site: &'a Site,
    root: Root,
    failure: Option<Failure>,
}

fn root_of<'a>(reader: &Reader, workspace: Workspace<'a>) -> Result<ReadRoot<'a>> {
    let site = workspace.site;
    let file = workspace.state.as_ref().map(parse).transpose()?;
    let (state, code) = rayon::join(
        || file.as_ref().zip(workspace.state.as_ref()).map(|(file, document)| file.to_state(&document.source)),
        || site.evaluate(reader, workspace.name.as_deref(), file.as_ref()),
    );
    let (code, failure) = code.map_or_else(|error| (None, Some(error.into())), |code| (code, None));
    let root = Root {
        name: workspace.root_name(),
        folder: (!site.is_terragrunt).then(|| site.folder.clone()),
        workspace: workspace.name.clone(),
        code,
        unread_state: state.is_none().then(|| site.why_unread()),
        state,
        has_failed_read: false,
    };
    Ok(ReadRoot { site, root, failure })
}

/// Reads the states that no root has taken. One that fits a single root without a state goes to it.
fn read_lone(reader: &Reader, documents: Vec<Document>, read: &mut [ReadRoot]) -> Result<Vec<Root>> {
    let states: Vec<_> = documents.par_iter().map(|document| Ok(parse(document)?.to_state(&document.source))).collect();
    let states = states.into_iter().collect::<Result<Vec<_>>>()?;
    let owners = matching::owners_of_states(&read.iter().map(|own| &own.root).collect::<Vec<_>>(), &states);
    let mut lone = Vec::new();
    for ((document, state), owner) in documents.into_iter().zip(states).zip(owners) {
        match owner.filter(|_| !local::is_backup(&document)) {
            Some(at) => {
                read[at] = root_of(reader, Workspace { state: Some(document), ..Workspace::of(read[at].site) })?
            }
            None => lone.push(Root { name: document.source, state: Some(state), ..Root::default() }),
        }
    }
    Ok(lone)
}

fn parse(document: &Document) -> Result<StateFile<'_>> {
    StateFile::parse(&document.text)
        .map_err(|error: StateError| Failure::about(&document.source, &error).hint(error.hint()))
}
