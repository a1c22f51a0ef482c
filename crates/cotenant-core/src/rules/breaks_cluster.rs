//! `breaks-cluster`
