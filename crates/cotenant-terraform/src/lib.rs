//! Readers of Terraform and OpenTofu code, state and plans, and edits to the code. No AWS calls.

pub mod code;
pub mod fix;
pub mod plan;
pub mod repository;
pub mod state;
