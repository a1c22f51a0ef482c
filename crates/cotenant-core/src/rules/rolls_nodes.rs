//! `rolls-nodes`
