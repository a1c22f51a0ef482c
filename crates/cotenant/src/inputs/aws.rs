//! AWS as an input: live, a snapshot, AWS CLI JSON, and objects in S3.

pub(super) use cotenant_aws::listings::is_listing;
use cotenant_aws::listings::{self, Listing};
use cotenant_aws::snapshot;
use cotenant_core::estate::Inventory;
use rayon::prelude::*;

use super::{Context, Document};
use crate::failure::{Failure, Result};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "AWS")]
pub struct AwsArgs {
    /// Also read the AWS account, through the SDK's usual credential chain
    #[arg(long)]
    pub live: bool,
    /// Only this VPC; repeat it for several
    #[arg(long = "vpc", value_name = "ID")]
    pub vpcs: Vec<String>,
}

impl From<cotenant_aws::Error> for Failure {
    fn from(error: cotenant_aws::Error) -> Self {
        Self::new(error.message).maybe_hint(error.hint)
    }
}

/// Whether a top-level JSON key marks the answer of an AWS CLI call.
pub(super) fn is_listing_key(key: &str) -> bool {
    matches!(key, "cluster" | "nodegroup") || is_listing(&format!("{{{key:?}: []}}"))
}

pub(super) fn read(_context: &Context, snapshots: Vec<Document>, mut files: Vec<Document>) -> Result<Vec<Inventory>> {
    files.retain(|file| is_listing(&file.text));
    // Collecting every outcome first makes the error that is reported the same on each run.
    let parsed: Vec<_> = files.into_par_iter().map(|file| Listing::parse(&file.source, &file.text)).collect();
    let mut inventories = listings::inventories(parsed.into_iter().collect::<Result<_, _>>()?);
    for saved in snapshots.into_par_iter().map(|file| snapshot::parse(&file.source, &file.text)).collect::<Vec<_>>() {
        inventories.extend(saved?);
    }
    Ok(inventories)
}

/// The object at an `s3://` URL, or those under a prefix. Each document's source is its own URL.
pub(super) fn fetch(_context: &Context, url: &str, _profile: Option<&str>) -> Result<Vec<Document>> {
    Err(Failure::about(url, "S3 inputs are not built yet"))
}
