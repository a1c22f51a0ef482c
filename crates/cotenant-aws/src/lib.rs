//! Reads AWS and carries out change sets, on the official SDK. It decides nothing.

pub mod execute;
pub mod ledger;
