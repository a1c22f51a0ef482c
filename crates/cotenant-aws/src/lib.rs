//! Reads AWS and carries out change sets, on the official SDK. It decides nothing.

mod error;
pub mod execute;
pub mod ledger;
pub mod listings;
mod shapes;
pub mod snapshot;

pub use error::Error;
