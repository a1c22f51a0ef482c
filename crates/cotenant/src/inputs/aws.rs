//! AWS as an input: live, a snapshot, AWS CLI JSON, and objects in S3.

use cotenant_core::estate::Inventory;

use super::{Context, Document};
use crate::failure::{Failure, Result};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "AWS")]
pub struct AwsArgs {
    /// Also read the AWS account, through the SDK's usual credential chain
    #[arg(long)]
    pub live: bool,
}

/// Whether a top-level JSON key marks the answer of an AWS CLI call.
pub(super) fn is_listing_key(_key: &str) -> bool {
    false
}

pub(super) fn read(_context: &Context, _snapshots: Vec<Document>, _listings: Vec<Document>) -> Result<Vec<Inventory>> {
    Ok(Vec::new())
}

/// The object at an `s3://` URL, or those under a prefix. Each document's source is its own URL.
pub(super) fn fetch(_context: &Context, url: &str, _profile: Option<&str>) -> Result<Vec<Document>> {
    Err(Failure::about(url, "S3 inputs are not built yet"))
}
