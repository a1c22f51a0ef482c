//! Finds Terraform roots and pairs each with its state.

use cotenant_core::estate::state::Root;

use super::Context;
use super::discover::TerraformFound;
use crate::failure::{Failure, Result};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Terraform")]
pub struct TerraformArgs {}

/// The roots, and a failure for each one whose code is broken.
pub(super) fn read(_context: &Context, _found: TerraformFound) -> Result<(Vec<Root>, Vec<Failure>)> {
    Ok((Vec::new(), Vec::new()))
}
