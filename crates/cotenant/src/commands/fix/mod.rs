mod text;

use std::path::Path;

use cotenant_core::estate::Coverage;
use cotenant_core::rules::{self, unused_exception};
use cotenant_terraform::fix::{self, FileChange, Remedy, RemedyKind};
use schemars::JsonSchema;
use serde::Serialize;

use crate::cli::{Format, Global};
use crate::failure::{Exit, Failure, Result};
use crate::inputs::{self, InputArgs, Wants};
use crate::output;

/// Edit the Terraform code so that the plan settles and no other writer's tag is lost
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  cotenant fix --live                     Show the edits as a diff, with the reason for each
  cotenant fix --live --write             Make them
  cotenant fix infra/ snapshot.json       Against a saved scan, with no credentials
  cotenant fix . plan.json                Keep the tags that this plan would strip

Exit 1: edits are still to be written, or something is left to do by hand.")]
pub struct Args {
    /// Replace the files, instead of only showing the diff
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    inputs: InputArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct FixAnswer<'a> {
    remedies: Vec<Remedy>,
    files: Vec<FileDiff>,
    /// Whether the files were replaced.
    written: bool,
    coverage: &'a Coverage,
}

#[derive(Serialize, JsonSchema)]
struct FileDiff {
    file: String,
    /// In the unified format.
    diff: String,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    // A root that cannot be read may share a module with one that can, so it stops the whole run.
    let loaded = inputs::load(&args.inputs, global, &Wants::default())?;
    let picture = inputs::picture_of(loaded.facts);
    if picture.estate.roots.iter().all(|root| root.code.is_none()) {
        return Err(Failure::new("found no Terraform code to fix").hint("name the folder of a root among the inputs"));
    }
    let mut findings = rules::check(picture);
    unused_exception::filter(picture, &mut findings);
    let mending = fix::mend(picture, &findings, &loaded.plans)?;
    if args.write {
        mending.changes.iter().try_for_each(|change| output::save(Path::new(&change.file), &change.bytes))?;
    }

    let answer = FixAnswer {
        files: mending.changes.iter().map(diff).collect(),
        written: args.write && !mending.changes.is_empty(),
        remedies: mending.remedies,
        coverage: &picture.estate.coverage,
    };
    match global.format {
        Format::Json => output::print_answer(&answer)?,
        _ => text::print(&answer, global.verbose)?,
    }
    let is_open = |remedy: &Remedy| match remedy.kind {
        RemedyKind::Edit => !args.write,
        RemedyKind::ByHand | RemedyKind::NeedsAws => true,
        RemedyKind::LeftAlone => false,
    };
    let exit = if answer.remedies.iter().any(is_open) { Exit::ActOn } else { Exit::Clean };
    Ok(exit.max(output::exit_for_gaps(answer.coverage)))
}

fn diff(change: &FileChange) -> FileDiff {
    let lines = similar::TextDiff::from_lines(&change.before, &change.after);
    let with_context = |radius| {
        let (old, new) = (format!("a/{}", change.file), format!("b/{}", change.file));
        lines.unified_diff().context_radius(radius).header(&old, &new).to_string()
    };
    // The lines around an edit in a provider block or a variable file may hold credentials.
    let usual = with_context(3);
    let lower = usual.to_lowercase();
    let is_risky = change.file.contains(".tfvars")
        || ["secret", "password", "token", "access_key"].iter().any(|word| lower.contains(word));
    FileDiff { file: change.file.clone(), diff: if is_risky { with_context(0) } else { usual } }
}
