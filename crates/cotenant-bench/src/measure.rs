//! Runs a program, and takes its time and peak memory.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cotenant_lab::Sandbox;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wait4::Wait4;

/// With this first argument, the benchmark is only the parent of the program that follows.
pub const LAUNCH: &str = "--launch";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    /// In seconds.
    pub wall: f64,
    /// User and system time of all threads, in seconds.
    pub cpu: f64,
    /// The peak resident set, in bytes.
    pub memory: f64,
}

pub struct Output {
    pub exit: i32,
    pub stdout: String,
}

impl Output {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.stdout).context("its answer is not the expected JSON")
    }
}

type Verify<'a> = Box<dyn Fn(&Output) -> Result<()> + 'a>;

/// A command line, and the check that each of its runs must pass.
pub struct Job<'a> {
    program: PathBuf,
    arguments: Vec<String>,
    folder: PathBuf,
    verify: Verify<'a>,
}

impl<'a> Job<'a> {
    pub fn new(program: &Path, arguments: &[&str], folder: &Path, verify: impl Fn(&Output) -> Result<()> + 'a) -> Self {
        let arguments = arguments.iter().map(|&argument| argument.to_owned()).collect();
        Self { program: program.to_owned(), arguments, folder: folder.to_owned(), verify: Box::new(verify) }
    }

    /// The sandbox gives it an environment with fake credentials and a loopback endpoint.
    pub fn run(&self, sandbox: &Sandbox) -> Result<Cost> {
        // A child's peak memory starts at its parent's, so a fresh small process has to be the parent.
        let mut launcher = sandbox.program(std::env::current_exe()?);
        launcher.arg(LAUNCH).arg(sandbox.path("stdout")).arg(&self.program).args(&self.arguments);
        let launched = launcher.current_dir(&self.folder).stdin(Stdio::null()).output()?;
        let describe = || {
            let words = self.arguments.iter().take(8).cloned().collect::<Vec<_>>().join(" ");
            let stderr = String::from_utf8_lossy(&launched.stderr);
            format!("`{} {words}` went wrong in {}\n{stderr}", self.program.display(), self.folder.display())
        };
        ensure!(launched.status.success(), describe());
        let (cost, exit) = serde_json::from_slice(&launched.stdout)?;
        (self.verify)(&Output { exit, stdout: sandbox.read("stdout") }).with_context(describe)?;
        Ok(cost)
    }
}

/// The median cost of each job. They take turns, so that a busy moment weighs on all alike.
pub fn side_by_side<const JOBS: usize>(sandbox: &Sandbox, jobs: [&Job; JOBS], runs: usize) -> Result<[Cost; JOBS]> {
    let mut costs = [const { Vec::new() }; JOBS];
    for _ in 0..runs {
        for (job, costs) in jobs.iter().zip(&mut costs) {
            costs.push(job.run(sandbox)?);
        }
    }
    Ok(costs.map(|costs| median_cost(&costs)))
}

pub fn median_cost(costs: &[Cost]) -> Cost {
    let of = |part: fn(&Cost) -> f64| median(costs.iter().map(part).collect());
    Cost { wall: of(|cost| cost.wall), cpu: of(|cost| cost.cpu), memory: of(|cost| cost.memory) }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Takes a file for the standard output and a command line. Prints the cost and the exit code.
pub fn launch(arguments: &[OsString]) -> Result<()> {
    let [stdout, program, arguments @ ..] = arguments else { anyhow::bail!("{LAUNCH} needs a file and a program") };
    let stdout = File::create(stdout)?;
    let start = Instant::now();
    let ended = Command::new(program).args(arguments).stdout(stdout).spawn()?.wait4()?;
    let (wall, usage) = (start.elapsed().as_secs_f64(), ended.rusage);
    let cost = Cost { wall, cpu: (usage.utime + usage.stime).as_secs_f64(), memory: usage.maxrss as f64 };
    let exit = ended.status.code().with_context(|| format!("it ended with {}", ended.status))?;
    println!("{}", serde_json::to_string(&(cost, exit))?);
    Ok(())
}
