//! Finds and opens the ledger. Reading never creates one.

use cotenant_aws::block_on;
use cotenant_aws::ledger::{LedgerError, Store};
use cotenant_aws::s3::{Bucket, split_url};
use cotenant_core::claims::OpenLedger;
use cotenant_core::estate::HeldTag;
use cotenant_core::ownership::Picture;

use super::aws::AwsArgs;
use super::{Context, InputArgs, Wants};
use crate::cli::Global;
use crate::config::Config;
use crate::failure::{Failure, Result};

/// The ledger beside `cotenant.toml`, or in the working folder, when no other is named.
const DEFAULT_FILE: &str = "cotenant.ledger.json";

/// The picture that the inputs give, and the ledger, for the commands that plan leases.
pub fn with_picture(args: &InputArgs, global: &Global, wants: &Wants) -> Result<(&'static Picture, OpenLedger)> {
    let mut loaded = super::load(args, global, wants)?;
    let open = read(args, global, &loaded.config)?;
    // Another process may have written between the two reads, and the picture must agree with the plan.
    loaded.facts.held_tags = open.ledger.held_tags();
    Ok((super::picture_of(loaded.facts), open))
}

/// Reads the ledger that `--ledger` or the configuration names, or else the default one.
pub fn read(args: &InputArgs, global: &Global, config: &Config) -> Result<OpenLedger> {
    let configured = || config.locate(config.ledger.as_deref().unwrap_or(DEFAULT_FILE));
    let named = global.ledger.clone().unwrap_or_else(configured);
    let ledger = block_on(async { Ok::<_, Failure>(open(&named, &args.aws).await?.load().await?) })?;
    if named.starts_with("s3://") {
        return Ok(OpenLedger { ledger, location: named });
    }
    let path = std::path::absolute(&named).map_err(|error| Failure::about(&named, error))?;
    Ok(OpenLedger { ledger, location: path.to_string_lossy().into_owned() })
}

/// The store at a path or an `s3://` URL.
pub async fn open(location: &str, aws: &AwsArgs) -> Result<Store> {
    if let Some((bucket, key)) = split_url(location).filter(|(_, key)| !key.is_empty() && !key.ends_with('/')) {
        return Ok(Store::s3(Bucket::open(&aws.access(), bucket).await?, key));
    }
    if location.is_empty() || location.contains("://") {
        return Err(Failure::new(format!("`{location}` names no ledger")).hint("give a file, or `s3://bucket/key`"));
    }
    Ok(Store::file(location.into()))
}

pub(super) fn held_tags(context: &Context) -> Result<Vec<HeldTag>> {
    Ok(read(context.args, context.global, context.config)?.ledger.held_tags())
}

impl From<LedgerError> for Failure {
    fn from(error: LedgerError) -> Self {
        Self::new(&error).hint(error.hint())
    }
}
