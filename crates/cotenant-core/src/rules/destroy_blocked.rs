//! `destroy-blocked`
