//! Terraform code as input.

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Terraform")]
pub struct CodeArgs {}
