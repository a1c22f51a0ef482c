//! The end of `check`'s answer: what was checked, what was not, and what would show more.

use std::collections::BTreeMap;

use cotenant_core::answers::Checked;
use cotenant_core::base::words::{count, list};
use cotenant_core::facts::code::by_calls;
use cotenant_core::rules::{Finding, Need};

use crate::output::describe_unread_modules;

/// The notes on modules that are not downloaded. A fresh checkout has hundreds, and they are one line.
pub struct UnreadModules {
    /// The sources, the most often called first.
    sources: Vec<String>,
}

impl UnreadModules {
    pub fn among(findings: &[Finding]) -> Self {
        Self { sources: by_calls(findings.iter().filter_map(|finding| finding.unread_module.as_deref())) }
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    pub fn describe(&self) -> Option<String> {
        describe_unread_modules(&self.sources)
    }
}

/// `3 roots, 2 environments, 1 cluster and 6 subnets`. No cluster and no subnet are news, so those always stand.
pub fn extent(checked: &Checked) -> String {
    let code = [(checked.roots, "root"), (checked.libraries, "uncalled module"), (checked.environments, "environment")];
    let counts = code.into_iter().filter(|(number, _)| *number > 0);
    list(counts.chain([(checked.clusters, "cluster"), (checked.subnets, "subnet")]).map(|(n, noun)| count(n, noun)))
}

/// A clause for each input that some rules lacked. `in_full` names all of those rules.
pub fn rules_not_run(checked: &Checked, in_full: bool) -> Option<String> {
    const MOST_NAMED: usize = 2;
    let mut by_need: BTreeMap<Need, Vec<&str>> = BTreeMap::new();
    for idle in &checked.not_run {
        if let Some(&need) = idle.needs.first() {
            by_need.entry(need).or_default().push(idle.rule.name());
        }
    }
    let clause = |(need, rules): (Need, Vec<&str>)| {
        let verb = if rules.len() == 1 { "needs" } else { "need" };
        let rules = match rules.len() {
            ..=MOST_NAMED => list(rules),
            _ if in_full => rules.join(", "),
            many => count(many, "rule"),
        };
        format!("{rules} {verb} {need}")
    };
    let clauses: Vec<String> = by_need.into_iter().map(clause).collect();
    (!clauses.is_empty()).then(|| clauses.join("; "))
}

/// The one thing to add that would show most. What needs no credentials comes first.
pub fn next_input(checked: &Checked, has_aws: bool, can_fetch_modules: bool) -> Option<&'static str> {
    let lacks = |need| checked.not_run.iter().any(|idle| idle.needs.contains(&need));
    if can_fetch_modules {
        Some("add `--fetch-modules` to check the modules too. It needs no credentials for AWS.")
    } else if !has_aws {
        Some("add `--live` or a snapshot to see what others wrote in AWS.")
    } else if lacks(Need::Code) {
        Some("add the folder of your Terraform code to see what an apply would undo.")
    } else if lacks(Need::Objects) && checked.clusters > 0 {
        Some("add `--kube-context NAME` to check a cluster's Services, Ingresses and node classes.")
    } else {
        None
    }
}
