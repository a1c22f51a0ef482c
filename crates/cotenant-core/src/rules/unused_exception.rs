//! `unused-exception`
