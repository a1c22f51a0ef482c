//! Finds Terraform roots and pairs each with its state.

use cotenant_core::estate::state::Root;
use cotenant_terraform::state::StateFile;
use rayon::prelude::*;

use super::discover::TerraformFound;
use super::{Context, Document};
use crate::failure::{Failure, Result};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Terraform")]
pub struct TerraformArgs {}

/// The roots, and a failure for each one whose code is broken.
pub(super) fn read(_context: &Context, found: TerraformFound) -> Result<(Vec<Root>, Vec<Failure>)> {
    let root = |document: Document| {
        let state = parse(&document)?.to_state(&document.source);
        let folder =
            document.path.as_ref().filter(|path| path.ends_with("terraform.tfstate")).and_then(|path| path.parent());
        let folder = folder.map(super::discover::tidy).filter(|folder| found.code_folders.contains(folder));
        let name = folder.map_or(document.source, |folder| folder.to_string_lossy().into_owned());
        Ok(Root { name, state: Some(state), ..Root::default() })
    };
    let roots: Vec<Result<Root>> = found.states.into_par_iter().map(root).collect();
    Ok((roots.into_iter().collect::<Result<_>>()?, Vec::new()))
}

fn parse(document: &Document) -> Result<StateFile<'_>> {
    StateFile::parse(&document.text).map_err(|error| Failure::about(&document.source, &error).hint(error.hint()))
}
