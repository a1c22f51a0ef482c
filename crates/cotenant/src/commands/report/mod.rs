mod data;
mod findings;
mod html;
mod summary;
mod teardown;

use std::path::PathBuf;

use cotenant_core::base::words::count;
use cotenant_core::ownership::Picture;
use cotenant_core::rules::groups;
use schemars::JsonSchema;
use serde::Serialize;

use self::summary::Summary;
use super::check::closing::UnreadModules;
use crate::cli::{Format, Global};
use crate::failure::{Exit, Result};
use crate::inputs::{self, InputArgs, Wants};
use crate::output::{self, Page, Tone};

/// Write the map, the findings and teardown previews as one HTML file
///
/// The page works offline and loads nothing. It holds the ids, names and tags of every resource
/// that was read, so share it as you would share those.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  cotenant report -o report.html --live            This folder, against the AWS account
  cotenant report -o report.html infra/ scan.json  Against a saved scan, with no credentials

Findings do not change the exit code. Exit 1: a call to AWS or Kubernetes failed.")]
pub struct Args {
    /// Where to write the page
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    inputs: InputArgs,
}

/// What was written.
#[derive(Serialize, JsonSchema)]
pub struct ReportAnswer {
    file: String,
    resources: usize,
    clusters: usize,
    findings: usize,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let loaded = inputs::load(
        &args.inputs,
        global,
        &Wants { deletion_facts: true, tolerates_broken_code: true, ..Wants::default() },
    )?;
    let ledger = inputs::ledger::read(&args.inputs, global, &loaded.config)?;
    let picture = inputs::picture_of(loaded.facts);
    let (mut findings, excepted) = super::check::findings(picture, &loaded.plans)?;
    let summary = Summary::new(picture, &loaded.plans, excepted, &UnreadModules::among(&findings));
    let found = findings.len();
    findings.retain(|finding| finding.unread_module.is_none());
    groups::label(picture, &mut findings);
    // With AWS the page previews teardowns, which go by what exists alone.
    let with_additions =
        (!picture.estate.coverage.has_aws()).then(|| picture.estate.with_additions()).flatten().map(Picture::new);
    let picture = with_additions.as_ref().unwrap_or(picture);
    output::save_concealed(&args.output, &html::page(&data::Report::new(picture, &findings, summary, &ledger)))?;

    let coverage = &picture.estate.coverage;
    let answer = ReportAnswer {
        file: args.output.to_string_lossy().into_owned(),
        resources: picture.estate.resources().len(),
        clusters: picture.clusters().len(),
        findings: found,
    };
    if global.format == Format::Json {
        output::print_answer(&answer)?;
    } else {
        let mut page = Page::for_stdout();
        output::add_coverage(&mut page, coverage);
        let (resources, clusters) = (count(answer.resources, "resource"), count(answer.clusters, "cluster"));
        let tally = Some(groups::tally(&groups::groups(&findings))).filter(|tally| !tally.is_empty());
        let none = if coverage.unread_modules.is_empty() { "no findings" } else { "no findings in what could be read" };
        let summary =
            format!("Wrote {}: {resources} and {clusters}; {}.", answer.file, tally.as_deref().unwrap_or(none));
        page.paragraph(0, Tone::Strong, &summary);
        page.print()?;
    }
    Ok(output::exit_for_gaps(coverage))
}
