pub mod change_set;
mod display;
pub mod journal;

use std::io::{BufRead, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use cotenant_aws::block_on;
use cotenant_aws::execute::{self, Executor};
use cotenant_aws::ledger::Store;
use cotenant_core::changes::journal::{Ending, History, Outcome};
use cotenant_core::changes::{Action, ChangeSet, StepNumber, Target};
use cotenant_core::words::{count, list, shell_word};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use self::display::{Display, label};
use self::journal::Journal;
use crate::cli::{Format, Global};
use crate::config::Config;
use crate::failure::{Exit, Failure, Result};
use crate::inputs;
use crate::inputs::aws::{AccessArgs, AwsArgs};
use crate::output::{self, Page, Tone};

/// Carry out a saved change set; the only command that writes to AWS
///
/// It checks the account and region, then reads each resource again just before acting on it. A
/// step whose preconditions no longer hold is skipped, with all that rests on it. It may do less
/// than the change set, never more, and it never lifts deletion protection.
///
/// Every write is first recorded in FILE.journal. Run it again to resume, however it ended.
/// Exit 1 means that steps were left undone.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  cotenant apply blue.json           Show the change set, ask, and carry it out
  cotenant apply blue.json --yes     The same without asking, as in a pipeline")]
pub struct Args {
    /// A change set that another command saved with `-o`
    file: PathBuf,
    /// Do not ask; required when there is no terminal to ask on
    #[arg(long, short)]
    yes: bool,
    /// Apply it although it was planned more than a day ago
    #[arg(long)]
    allow_stale: bool,
    /// Refuse a change set that deletes more resources than this, not counting their parts
    #[arg(long, value_name = "NUMBER", default_value_t = 1000)]
    max_deletions: usize,
    /// How long one step may wait for AWS
    #[arg(long, value_name = "SECONDS", default_value_t = 900)]
    wait: u32,
    #[command(flatten)]
    access: AccessArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct ApplyAnswer<'a> {
    /// Whether every step is done.
    complete: bool,
    journal: String,
    steps: Vec<AppliedStep<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct AppliedStep<'a> {
    step: StepNumber,
    #[serde(flatten)]
    action: &'a Action,
    #[serde(flatten)]
    target: &'a Target,
    #[serde(flatten)]
    outcome: &'a Outcome,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let set = change_set::open(&args.file)?;
    refuse_unfit(&set, &args)?;
    let ways_in = args.access.survey(&Config::find(global.config.as_deref())?)?;
    let session = block_on(execute::connect(&ways_in, &set.scope))?;
    let ledger = open_ledger(&set, &args, global)?;
    let (journal, history) = Journal::lock(&args.file, &set)?;
    if history.done.len() < set.steps.len() {
        if !args.yes {
            confirm(&set, &history, global)?;
        }
        let unseen = |error| {
            Failure::about("cannot check that the cluster is still as planned", error).hint("nothing was changed")
        };
        if let Some(refusal) = block_on(execute::objection(&session, &set)).map_err(unseen)? {
            return Err(refusal.into());
        }
    }

    journal.begin_run().map_err(|error| Failure::about(journal.path.display(), error))?;
    let outcomes = {
        let display = Display::new(&journal, set.steps.len(), global.verbose);
        let patience = Duration::from_secs(args.wait.into());
        block_on(Executor::new(&session, &set, ledger.as_ref(), &display, patience).run(&history))
    };
    let concluded = ledger.zip(set.ledger.as_ref()).map(|(store, plan)| block_on(store.conclude(&set.scope, plan)));

    let steps = set.steps.iter().zip(&outcomes);
    let answer = ApplyAnswer {
        complete: outcomes.iter().all(Outcome::is_done),
        journal: journal.path.to_string_lossy().into_owned(),
        steps: steps
            .map(|(step, outcome)| AppliedStep {
                step: step.number,
                action: &step.action,
                target: &step.target,
                outcome,
            })
            .collect(),
    };
    match global.format {
        Format::Json => output::print_answer(&answer)?,
        _ => page(&set, &outcomes).print()?,
    }
    // Writes have been made by now, so this is something to act on and no refusal.
    if let Some(Err(error)) = concluded {
        Failure::from(error).print();
        return Ok(Exit::ActOn);
    }
    Ok(if answer.complete { Exit::Clean } else { Exit::ActOn })
}

/// The refusals that need no connection.
fn refuse_unfit(set: &ChangeSet, args: &Args) -> Result<()> {
    let refusal = |problem: &str| Failure::about(args.file.display(), problem);
    if set.scope.account.is_none() || set.scope.region.is_none() {
        return Err(
            refusal("it is not bound to an account and a region").hint("plan again from `--live` or a `scan` snapshot")
        );
    }
    if let Some(age) = set.excess_age(Timestamp::now()).filter(|_| !args.allow_stale) {
        let when = if age.is_negative() { "which is still to come" } else { "more than a day ago" };
        return Err(refusal(&format!("it was planned at {}, {when}", set.created_at))
            .hint("plan again, since Terraform may have taken something over; or add `--allow-stale`"));
    }
    let deletions = set.steps.iter().filter(|step| step.is_deletion()).count();
    if deletions > args.max_deletions {
        return Err(refusal(&format!(
            "it deletes {}, and the limit is {}",
            count(deletions, "resource"),
            args.max_deletions
        ))
        .hint(format!("if that is right, add `--max-deletions {deletions}`")));
    }
    let can_ask = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    if !(args.yes || set.steps.is_empty() || can_ask) {
        return Err(Failure::new("there is no terminal to ask on").hint("review the change set, then add `--yes`"));
    }
    Ok(())
}

/// Loading it now refuses a corrupt or newer ledger before anything is written.
fn open_ledger(set: &ChangeSet, args: &Args, global: &Global) -> Result<Option<Store>> {
    let Some(plan) = &set.ledger else { return Ok(None) };
    let aws = AwsArgs { access_args: args.access.clone(), ..AwsArgs::default() };
    block_on(async {
        let store = inputs::ledger::open(global.ledger.as_ref().unwrap_or(&plan.location), &aws).await?;
        store.load().await?;
        Ok(Some(store))
    })
}

fn confirm(set: &ChangeSet, history: &History, global: &Global) -> Result<()> {
    let mut page = Page::for_stderr();
    change_set::add_change_set(&mut page, set, global.verbose);
    if !history.done.is_empty() {
        page.paragraph(
            0,
            Tone::Plain,
            &format!("An earlier run has done {} of these.", count(history.done.len(), "step")),
        );
    }
    page.paragraph(0, Tone::Strong, &format!("Carry this out in {}? Only `yes` goes ahead.", set.scope));
    page.print_to_stderr();
    let mut answer = String::new();
    std::io::stdin().lock().read_line(&mut answer).map_err(|error| Failure::about("stdin", error))?;
    if answer.trim() == "yes" { Ok(()) } else { Err(Failure::new("not confirmed; nothing was changed")) }
}

fn page(set: &ChangeSet, outcomes: &[Outcome]) -> Page {
    let mut page = Page::for_stdout();
    for (step, outcome) in set.steps.iter().zip(outcomes).filter(|(_, outcome)| !outcome.is_done()) {
        page.line(0, &[label(outcome), (Tone::Plain, &format!(" {} {step}", step.number))]);
        page.paragraph(8, Tone::Plain, &outcome.note);
        if step.is_deletion() && outcome.note.contains("DependencyViolation") {
            let hint = format!("`cotenant blockers {} --live` shows what holds it", shell_word(&step.target.id));
            page.labelled(8, (Tone::Note, "hint:"), &hint);
        }
    }
    let ended = |ending| outcomes.iter().filter(|outcome| outcome.outcome == ending).count();
    let undone = [(ended(Ending::Skipped), "skipped"), (ended(Ending::Failed), "failed")];
    let undone = list(undone.iter().filter(|(number, _)| *number > 0).map(|(number, how)| format!("{number} {how}")));
    let done = format!("{} of {} done in {}", ended(Ending::Done), count(outcomes.len(), "step"), set.scope);
    page.gap();
    if undone.is_empty() {
        page.paragraph(0, Tone::Good, &format!("{done}."));
    } else {
        page.paragraph(
            0,
            Tone::Strong,
            &format!("{done}; {undone}. Run this again to resume, or plan again to see what is left."),
        );
    }
    page
}
