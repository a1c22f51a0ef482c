pub mod change_set;
pub mod journal;

use crate::cli::Global;
use crate::failure::{Exit, Failure, Result};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _global: &Global) -> Result<Exit> {
    Err(Failure::new("`apply` is not built yet"))
}
