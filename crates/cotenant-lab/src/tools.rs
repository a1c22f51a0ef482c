//! Finds the real components that `scripts/test` installs.

use std::net::TcpListener;
use std::path::{Path, PathBuf};

/// The top of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate lies in crates/")
}

/// Where the components are installed: `target/lab`, or `COTENANT_LAB`.
pub fn lab_folder() -> PathBuf {
    std::env::var_os("COTENANT_LAB").map_or_else(|| repository().join("target/lab"), PathBuf::from)
}

/// A program from the lab or from PATH. A test that lacks one fails; it is never skipped.
pub fn tool(name: &str) -> PathBuf {
    let installed = ["tools/bin", "venv/bin"].map(|folder| lab_folder().join(folder));
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = installed.into_iter().chain(std::env::split_paths(&path)).map(|folder| folder.join(name));
    candidates.find(|path| path.is_file()).unwrap_or_else(|| panic!("`{name}` is not installed; run scripts/test"))
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr()).expect("a loopback port").port()
}
