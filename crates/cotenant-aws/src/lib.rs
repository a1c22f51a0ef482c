//! Reads AWS and carries out change sets, on the official SDK. It decides nothing.

mod collect;
mod error;
pub mod execute;
pub mod ledger;
pub mod listings;
pub mod policy;
pub mod s3;
mod session;
mod shapes;
pub mod snapshot;

pub use collect::{Progress, Route, Survey};
pub use error::Error;
pub use session::{Access, CallError, Session, block_on};
