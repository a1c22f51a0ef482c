//! The parts of cotenant's JSON that show whether a run did its work.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::measure::Output;

pub fn expect<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> Result<()> {
    ensure!(
        found == expected,
        "{what}: expected {:.400}, found {:.400}",
        format!("{expected:?}"),
        format!("{found:?}")
    );
    Ok(())
}

pub fn succeeds(output: &Output) -> Result<()> {
    expect("exit code", output.exit, 0)
}

fn tally(names: impl IntoIterator<Item = String>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    names.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

/// How many findings `check` has of each rule.
pub fn findings(output: &Output) -> Result<BTreeMap<String, usize>> {
    #[derive(Deserialize)]
    struct Answer {
        findings: Vec<Finding>,
    }
    #[derive(Deserialize)]
    struct Finding {
        rule: String,
    }
    ensure!(output.exit < 2, "it could not run");
    Ok(tally(output.json::<Answer>()?.findings.into_iter().map(|finding| finding.rule)))
}

/// How many changes `plan` gives each verdict.
pub fn verdicts(output: &Output) -> Result<BTreeMap<String, usize>> {
    #[derive(Deserialize)]
    struct Answer {
        changes: Vec<Change>,
    }
    #[derive(Deserialize)]
    struct Change {
        verdict: String,
    }
    ensure!(output.exit < 2, "it could not run");
    Ok(tally(output.json::<Answer>()?.changes.into_iter().map(|change| change.verdict)))
}

/// The resources on which a change set takes this action.
pub fn acted_on(output: &Output, action: &str) -> Result<BTreeSet<String>> {
    #[derive(Deserialize)]
    struct Answer {
        steps: Vec<Step>,
    }
    #[derive(Deserialize)]
    struct Step {
        action: String,
        resource: String,
    }
    succeeds(output)?;
    let steps = output.json::<Answer>()?.steps.into_iter();
    Ok(steps.filter(|step| step.action == action).map(|step| step.resource).collect())
}
