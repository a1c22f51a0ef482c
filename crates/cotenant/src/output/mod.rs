//! Rendering. Data goes to stdout; progress and logs go to stderr.

mod coverage;
mod excerpt;
mod findings;
mod page;
mod review;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::ColorChoice;
use cotenant_core::ANSWER_FORMAT_VERSION;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::coverage::{add_coverage, age, exit_for_gaps};
pub use self::excerpt::Sources;
pub use self::findings::add_findings;
pub use self::page::{Page, Tone, inert};
pub use self::review::{Review, ReviewArgs, ReviewedChange};
use crate::cli::Global;
use crate::failure::{Failure, Result};

pub fn set_up(global: &Global) {
    match global.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    if global.verbose {
        use tracing_subscriber::prelude::*;
        // The SDK's own logs can hold credentials and response bodies.
        let only_ours = tracing_subscriber::filter::Targets::new().with_target("cotenant", tracing::Level::DEBUG);
        let log = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_writer(io::stderr);
        log.with_target(false).without_time().finish().with(only_ours).init();
    }
}

/// An answer as it is printed in JSON.
#[derive(Serialize, JsonSchema)]
pub struct Versioned<T> {
    format_version: u32,
    #[serde(flatten)]
    answer: T,
}

/// Prints an answer, adding its `format_version`.
pub fn print_answer(answer: &impl Serialize) -> Result<()> {
    print_json(&Versioned { format_version: ANSWER_FORMAT_VERSION, answer })
}

/// Prints a document that has a version of its own.
pub fn print_json(document: &impl Serialize) -> Result<()> {
    to_stdout(|out| {
        serde_json::to_writer_pretty(&mut *out, document)?;
        out.write_all(b"\n")
    })
}

/// Prints text as it is. The caller has made users' text inert for the format.
pub fn print_verbatim(text: &str) -> Result<()> {
    to_stdout(|out| out.write_all(text.as_bytes()))
}

/// A reader that has gone away, as `head` does, is no failure and leaves the exit code as it is.
fn to_stdout(write: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::about("stdout", error)),
        _ => Ok(()),
    }
}

/// Says something on stderr that is neither the answer nor a failure.
pub fn remark(label: (Tone, &str), text: &str) {
    let mut page = Page::for_stderr();
    page.labelled(0, label, text);
    page.print_to_stderr();
}

/// Replaces a file in one step, so that no reader and no crash ever sees half of it.
pub fn save(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || {
        // Writing through a link keeps the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = target.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return std::fs::write(path, contents);
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(|failed| failed.error)
    };
    replace().map_err(|error| Failure::about(format!("cannot write {}", path.display()), error))
}
