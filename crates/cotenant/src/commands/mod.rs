//! One module for each command: its arguments, its help and its text output.

pub mod apply;
pub mod blockers;
pub mod check;
pub mod claim;
pub mod explain;
pub mod fix;
pub mod gc;
pub mod generate;
pub mod handover;
pub mod init;
pub mod lb;
pub mod permissions;
pub mod plan;
pub mod release;
pub mod report;
pub mod scan;
pub mod teardown;
pub mod undo;
pub mod who;
pub mod why;

use crate::cli::Global;
use crate::failure::{Exit, Failure, Result};

/// Each command's help is the doc comment of its `Args`.
#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Check(check::Args),
    Who(who::Args),
    Why(why::Args),
    Lb(lb::Args),
    Plan(plan::Args),
    Fix(fix::Args),
    Blockers(blockers::Args),
    Scan(scan::Args),
    Teardown(teardown::Args),
    Handover(handover::Args),
    Claim(claim::Args),
    Release(release::Args),
    Gc(gc::Args),
    Undo(undo::Args),
    Apply(apply::Args),
    Report(report::Args),
    Permissions(permissions::Args),
    Explain(explain::Args),
    Init(init::Args),
    Generate(generate::Args),
}

pub fn run(command: Command, global: &Global) -> Result<Exit> {
    if global.format.is_for_review() && !matches!(command, Command::Check(_) | Command::Plan(_)) {
        return Err(
            Failure::new("only `check` and `plan` have that format").hint("use `--format text` or `--format json`")
        );
    }
    match command {
        Command::Check(args) => check::run(args, global),
        Command::Who(args) => who::run(args, global),
        Command::Why(args) => why::run(args, global),
        Command::Lb(args) => lb::run(args, global),
        Command::Plan(args) => plan::run(args, global),
        Command::Fix(args) => fix::run(args, global),
        Command::Blockers(args) => blockers::run(args, global),
        Command::Scan(args) => scan::run(args, global),
        Command::Teardown(args) => teardown::run(args, global),
        Command::Handover(args) => handover::run(args, global),
        Command::Claim(args) => claim::run(args, global),
        Command::Release(args) => release::run(args, global),
        Command::Gc(args) => gc::run(args, global),
        Command::Undo(args) => undo::run(args, global),
        Command::Apply(args) => apply::run(args, global),
        Command::Report(args) => report::run(args, global),
        Command::Permissions(args) => permissions::run(args, global),
        Command::Explain(args) => explain::run(args, global),
        Command::Init(args) => init::run(args, global),
        Command::Generate(args) => generate::run(args, global),
    }
}
