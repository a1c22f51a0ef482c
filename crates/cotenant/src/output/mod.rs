//! Rendering. Data goes to stdout; progress and logs go to stderr.

mod bill;
mod coverage;
mod excerpt;
mod files;
mod findings;
mod markdown;
mod page;
mod review;
pub mod secrets;
mod table;

use std::io::{self, BufWriter, Write};

use clap::ColorChoice;
use cotenant_core::ANSWER_FORMAT_VERSION;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::bill::{describe_bill, unpriced};
pub use self::coverage::{
    add_brief_coverage, add_coverage, add_history_coverage, add_unlisted, age, describe_history, describe_unlisted,
    describe_unread_modules, exit_for_gaps,
};
pub use self::excerpt::Sources;
pub use self::files::{Replacement, replace_all, save, save_concealed, save_exact};
pub use self::findings::add_findings;
pub use self::page::{Page, Tone, inert};
pub use self::review::{Review, ReviewArgs, ReviewedChange};
pub use self::table::{Cell, Table};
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
        let fields = tracing_subscriber::fmt::format::debug_fn(|line, field, value| match field.name() {
            "message" => write!(line, "{}", inert(&format!("{value:?}"))),
            name => write!(line, " {name}={}", inert(&format!("{value:?}"))),
        });
        log.fmt_fields(fields).with_target(false).without_time().finish().with(only_ours).init();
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
    write_json(&Versioned { format_version: ANSWER_FORMAT_VERSION, answer }, || {})
}

/// Prints a document that has a version of its own, and that some program will act on.
pub fn print_json(document: &impl Serialize) -> Result<()> {
    write_json(document, secrets::warn)
}

fn write_json(document: &impl Serialize, if_concealed: impl FnOnce()) -> Result<()> {
    if secrets::are_any() {
        let whole = serde_json::to_string_pretty(document).map_err(Failure::new)?;
        let text = secrets::json(whole.clone());
        if text != whole {
            if_concealed();
        }
        return to_stdout(|out| writeln!(out, "{text}"));
    }
    to_stdout(|out| {
        serde_json::to_writer_pretty(&mut *out, document)?;
        out.write_all(b"\n")
    })
}

/// Prints text as it is, less its secrets. The caller has made users' text inert for the format.
pub fn print_verbatim(text: &str) -> Result<()> {
    print_concealed(&secrets::conceal_and_warn(text))
}

fn print_concealed(text: &str) -> Result<()> {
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
