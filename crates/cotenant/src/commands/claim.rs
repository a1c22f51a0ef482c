use crate::cli::Global;
use crate::failure::{Exit, Failure, Result};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _global: &Global) -> Result<Exit> {
    Err(Failure::new("`claim` is not built yet"))
}
