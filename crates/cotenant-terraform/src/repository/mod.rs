//! Where a repository keeps its state, and the user's own tools, which can reach it.
//!
//! Terraform and Terragrunt run code from the repository, so callers start them only when a flag
//! or an argument asks for it.

mod terraform;
mod tool;

pub use self::terraform::Terraform;
pub use self::tool::ToolError;
