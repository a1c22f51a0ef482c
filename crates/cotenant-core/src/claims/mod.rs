//! Borrowing as a recorded lease: the ledger, how it changes, and the planners of `claim`,
//! `release` and `gc`.

mod lease;
mod ledger;
mod release;
mod settlement;

pub use lease::{Lease, LedgerPlan, TagWrite, Terms, Undo};
pub use ledger::{Entry, FormatError, Hold, HoldState, Ledger, TagPlace};
pub use release::{Release, releases};
pub use settlement::{Next, Settled, Settlement};
