//! Finds and opens the ledger.

use cotenant_core::estate::HeldTag;

use super::Context;
use crate::failure::Result;

pub(super) fn held_tags(_context: &Context) -> Result<Vec<HeldTag>> {
    Ok(Vec::new())
}
