//! Finds and opens the ledger. Reading never creates one.

use cotenant_aws::ledger::{LedgerError, Store};
use cotenant_core::claims::Ledger;
use cotenant_core::estate::HeldTag;

use super::aws::AwsArgs;
use super::{Context, InputArgs};
use crate::cli::Global;
use crate::config::Config;
use crate::failure::{Failure, Result};

/// The ledger beside `cotenant.toml`, or in the working folder, when no other is named.
const DEFAULT_FILE: &str = "cotenant.ledger.json";

pub struct Opened {
    pub ledger: Ledger,
    /// An absolute path or a URL, so that a change set finds it from any folder.
    pub location: String,
}

/// Reads the ledger that `--ledger` or the configuration names, or else the default one.
pub fn read(args: &InputArgs, global: &Global, config: &Config) -> Result<Opened> {
    let configured = || config.locate(config.ledger.as_deref().unwrap_or(DEFAULT_FILE));
    let named = global.ledger.clone().unwrap_or_else(configured);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Failure::new)?;
    let ledger = runtime.block_on(async { Ok::<_, Failure>(open(&named, &args.aws).await?.load().await?) })?;
    if named.starts_with("s3://") {
        return Ok(Opened { ledger, location: named });
    }
    let path = std::path::absolute(&named).map_err(|error| Failure::about(&named, error))?;
    Ok(Opened { ledger, location: path.to_string_lossy().into_owned() })
}

/// The store at a path or an `s3://` URL.
pub async fn open(location: &str, _aws: &AwsArgs) -> Result<Store> {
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
