//! The ledger of borrowed tags, and the planners that claim, release and collect them.
