//! Reading AWS: from files, from snapshots and live.

mod lab;
