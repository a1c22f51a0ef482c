//! Reading AWS: from files, from snapshots and live.

mod accounts;
mod bad_input;
mod end_to_end;
mod files;
mod fixture;
mod lab;
mod live;
mod permissions;
mod s3;
