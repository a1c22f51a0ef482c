use clap::ValueEnum;
use cotenant_core::estate::Coverage;
use cotenant_core::finding::{Finding, Severity};
use cotenant_core::rules;
use cotenant_core::words::{count, list};
use schemars::JsonSchema;
use serde::Serialize;

use crate::cli::{Format, Global};
use crate::failure::{Exit, Result};
use crate::inputs::{self, InputArgs, Wants};
use crate::output::{self, Page, Tone};

/// Find what is wrong, or about to be
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  cotenant check                          The code, states and manifests in this folder
  cotenant check --live                   The same, against the AWS account
  cotenant check infra/ snapshot.json     Against a saved scan, with no credentials

Exit 1: a finding at or above --fail-on, or a call to AWS or Kubernetes that failed.")]
pub struct Args {
    /// The least severity that makes the exit code 1
    #[arg(long, value_enum, default_value_t, value_name = "SEVERITY")]
    fail_on: FailOn,
    #[command(flatten)]
    inputs: InputArgs,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum FailOn {
    #[default]
    Error,
    Warning,
    Note,
    Never,
}

impl FailOn {
    pub fn exit(self, findings: &[Finding]) -> Exit {
        let least = match self {
            Self::Error => Severity::Error,
            Self::Warning => Severity::Warning,
            Self::Note => Severity::Note,
            Self::Never => return Exit::Clean,
        };
        if findings.iter().any(|finding| finding.severity >= least) { Exit::ActOn } else { Exit::Clean }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct CheckAnswer<'a> {
    pub findings: Vec<Finding>,
    pub coverage: &'a Coverage,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let loaded = inputs::load(&args.inputs, global, &Wants { tolerates_broken_code: true, ..Wants::default() })?;
    let picture = inputs::picture_of(loaded.facts);
    let answer = CheckAnswer { findings: rules::check(picture), coverage: &picture.estate.coverage };

    for failure in &loaded.broken {
        failure.print();
    }
    match global.format {
        Format::Json => output::print_answer(&answer)?,
        _ => text(&answer, loaded.broken.len(), global.verbose).print()?,
    }
    if !loaded.broken.is_empty() {
        return Ok(Exit::CouldNotRun);
    }
    Ok(args.fail_on.exit(&answer.findings).max(output::exit_for_gaps(answer.coverage)))
}

fn text(answer: &CheckAnswer, broken_roots: usize, in_full: bool) -> Page {
    let mut page = Page::for_stdout();
    output::add_findings(&mut page, &answer.findings, in_full);
    output::add_coverage(&mut page, answer.coverage);

    let counts = [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|severity| {
        let number = answer.findings.iter().filter(|finding| finding.severity == severity).count();
        (number > 0).then(|| count(number, severity.name()))
    });
    let mut summary = match answer.findings.is_empty() {
        true if answer.coverage.gaps.is_empty() && broken_roots == 0 => "No findings.".to_owned(),
        true => "No findings in what could be read.".to_owned(),
        false => format!("Found {}.", list(counts)),
    };
    if broken_roots > 0 {
        summary += &format!(" {} in the code kept part of it from being checked.", count(broken_roots, "error"));
    }
    page.paragraph(0, Tone::Strong, &summary);
    if let Some(first) = answer.findings.first() {
        page.paragraph(0, Tone::Faint, &format!("For more on a rule, run `cotenant explain {}`.", first.rule.name()));
    }
    page
}
