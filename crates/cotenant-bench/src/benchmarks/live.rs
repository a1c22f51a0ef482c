//! The commands that talk to AWS, on a mock account and on one with ten times the resources and steps.

use std::collections::BTreeSet;

use anyhow::Result;
use cotenant_lab::Sandbox;
use cotenant_lab::aws::{Aws, items, text};
use serde_json::json;

use super::scaling::MOST_GROWTH;
use super::{Bench, fresh_folder, offline_sandbox};
use crate::answers::{self, expect};
use crate::generate::cluster_key;
use crate::measure::{Cost, median_cost};

/// Each has one step in every change set.
const GROUPS: usize = 20;
const CLUSTER: &str = "blue";
/// In the order of [`Account::round`]. After the first come the change sets that `apply` is timed on.
const MEASURED: [&str; 6] = ["scan", "claim", "release", "gc", "undo", "teardown"];

type Round = [Cost; MEASURED.len()];

pub fn live(bench: &mut Bench) -> Result<()> {
    let accounts = [Account::new(bench, GROUPS)?, Account::new(bench, 10 * GROUPS)?];
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..bench.options.runs {
        for (account, rounds) in accounts.iter().zip(&mut rounds) {
            rounds.push(account.round(bench)?);
        }
    }
    bench.report.heading(&format!(
        "live: growth, at most {MOST_GROWTH} times, from {GROUPS} to {} security groups and steps\n  \
         `scan`, then `apply` of each command's change set; the wall time includes the mock's own",
        10 * GROUPS
    ));
    for (at, name) in MEASURED.iter().enumerate() {
        let median = |rounds: &Vec<Round>| median_cost(&rounds.iter().map(|costs| costs[at]).collect::<Vec<_>>());
        bench.report.growth(name, rounds.each_ref().map(median), MOST_GROWTH);
    }
    Ok(())
}

struct Account {
    aws: Aws,
    sandbox: Sandbox,
    /// For `apply`. The proxy lists every group to vet each deletion, and that growth would hide cotenant's.
    on_bare_moto: Sandbox,
    vpc: String,
    groups: Vec<String>,
}

impl Account {
    fn new(bench: &Bench, groups: usize) -> Result<Self> {
        let (aws, mut sandbox) = (Aws::start(), offline_sandbox(&bench.cotenant)?);
        let mut on_bare_moto = offline_sandbox(&bench.cotenant)?;
        aws.connect(&mut sandbox).connect(&mut on_bare_moto);
        on_bare_moto.set("AWS_ACCESS_KEY_ID", aws.unfiltered().access_key());
        let vpc = aws.vpc();
        let groups = (0..groups).map(|at| aws.group(&vpc, &format!("group-{at}"))).collect();
        Ok(Self { aws, sandbox, on_bare_moto, vpc, groups })
    }

    /// Leaves the account as it found it.
    fn round(&self, bench: &Bench) -> Result<Round> {
        let (all, key) = (self.groups.len(), cluster_key(CLUSTER));
        let folder = fresh_folder(&format!("live-{all}"))?;
        let run = |arguments: &[&str]| -> Result<Cost> {
            let sandbox = if arguments[0] == "apply" { &self.on_bare_moto } else { &self.sandbox };
            bench.job(&[arguments, &["--ledger", "ledger.json"]].concat(), &folder, answers::succeeds).run(sandbox)
        };
        let apply = |command: &[&str], tagged_afterwards: usize| -> Result<Cost> {
            let file = format!("{}.json", command[0]);
            run(&[command, &["--live", "--output", &file]].concat())?;
            let cost = run(&["apply", &file, "--yes"])?;
            let tagged = self.groups_with("tag-key", &key);
            expect("groups with the cluster's key", tagged.len(), tagged_afterwards).map(|()| cost)
        };

        let scan = run(&["scan", "--output", "snapshot.json"])?;
        let snapshot = std::fs::read_to_string(folder.join("snapshot.json"))?;
        expect("a group that is left out", self.groups.iter().find(|id| !snapshot.contains(*id)), None)?;

        let on_each = self.groups.iter().flat_map(|group| ["--on", group]);
        let claim = apply(&["claim", CLUSTER].into_iter().chain(on_each).collect::<Vec<_>>(), all)?;
        let release = apply(&["release", CLUSTER], 0)?;

        let stale = json!({"Resources": self.groups, "Tags": [{"Key": key, "Value": "shared"}]});
        self.aws.call("ec2", "create_tags", stale.clone());
        let (gc, undo) = (apply(&["gc"], 0)?, apply(&["undo", "gc.json"], all)?);
        self.aws.call("ec2", "delete_tags", stale);

        let others = self.groups_with("vpc-id", &self.vpc);
        for at in 0..all {
            self.aws.tag(&self.aws.group(&self.vpc, &format!("leftover-{at}")), &key, "owned");
        }
        let teardown = apply(&["teardown", CLUSTER, "--assume-no-terraform"], 0)?;
        expect("the groups that a teardown leaves", self.groups_with("vpc-id", &self.vpc), others)?;
        Ok([scan, claim, release, gc, undo, teardown])
    }

    fn groups_with(&self, filter: &str, value: &str) -> BTreeSet<String> {
        let filters = json!({"Filters": [{"Name": filter, "Values": [value]}]});
        let listed = self.aws.call("ec2", "describe_security_groups", filters);
        items(&listed["SecurityGroups"]).iter().map(|group| text(&group["GroupId"]).to_owned()).collect()
    }
}
