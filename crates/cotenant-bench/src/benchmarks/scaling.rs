//! Every offline command, on an estate and on one with ten times as much of something.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Bench, fresh_folder};
use crate::answers::{self, expect};
use crate::generate::{Estate, Network, Size, Verdicts, cluster_key};
use crate::measure::{Job, Output};

pub const COMMANDS: [&str; 16] = [
    "check",
    "who",
    "why",
    "lb",
    "plan",
    "fix",
    "blockers",
    "teardown",
    "handover",
    "claim",
    "release",
    "gc",
    "undo",
    "permissions",
    "report",
    "init",
];
pub const MOST_GROWTH: f64 = 12.0;

pub fn resources(bench: &mut Bench) -> Result<()> {
    compare(bench, "resources", |times| Size {
        networks: 10,
        roots: 1,
        services: 35 * times,
        drifted: 4 * times,
        clusters: 3,
        leftovers: 10 * times,
        nodes: 38 * times,
    })
}

/// Nearly everything here needs a change, and all in one VPC, so that no other cost hides that of the changes.
pub fn changes(bench: &mut Bench) -> Result<()> {
    compare(bench, "changes", |times| Size {
        networks: 1,
        roots: 1,
        services: 300 * times,
        drifted: 300 * times,
        clusters: 2,
        leftovers: 200 * times,
        nodes: 10,
    })
}

pub fn roots(bench: &mut Bench) -> Result<()> {
    compare(bench, "roots", |times| Size {
        networks: 100 * times,
        roots: 100 * times,
        services: 3,
        drifted: 1,
        clusters: 1,
        leftovers: 1,
        nodes: 3,
    })
}

/// The clusters crowd into the same VPCs.
pub fn clusters(bench: &mut Bench) -> Result<()> {
    compare(bench, "clusters", |times| Size {
        networks: 35,
        roots: 1,
        services: 2,
        drifted: 1,
        clusters: 3 * times,
        leftovers: 1,
        nodes: 10,
    })
}

fn compare(bench: &mut Bench, axis: &str, size: fn(usize) -> Size) -> Result<()> {
    let case = |times| Case::new(bench, &format!("{axis}-{times}"), size(times));
    let (small, large) = (case(1)?, case(10)?);
    let (from, to) = (small.describe(), large.describe());
    bench.report.heading(&format!("{axis}: growth, at most {MOST_GROWTH} times\n  from {from}\n  to {to}"));
    let chosen = bench.options.commands.clone();
    for command in COMMANDS.into_iter().filter(|name| chosen.is_empty() || chosen.iter().any(|own| own == name)) {
        let costs = bench.measure([&small.job(bench, command), &large.job(bench, command)])?;
        bench.report.growth(command, costs, MOST_GROWTH);
    }
    Ok(())
}

/// An estate on disk: AWS listings and a repository under `estate`, and beside that a plan, a ledger and the
/// change set of `gc`.
struct Case {
    folder: PathBuf,
    size: Size,
    estate: Estate,
    verdicts: Verdicts,
}

impl Case {
    fn new(bench: &Bench, name: &str, size: Size) -> Result<Self> {
        let (folder, estate) = (fresh_folder(name)?, Estate::new(size));
        estate.write_listings(&folder.join("estate/aws"), 4)?;
        estate.write_repository(&folder.join("estate"))?;
        estate.write_ledger(&folder.join("ledger.json"))?;
        bench.job(&["gc", "estate", "--output", "gc.json"], &folder, answers::succeeds).run(&bench.sandbox)?;
        Ok(Self { verdicts: estate.write_plan(&folder.join("plan.json"))?, folder, size, estate })
    }

    fn describe(&self) -> String {
        let (resources, changes) = (self.estate.resources(), self.verdicts.values().sum::<usize>());
        let (roots, clusters) = (self.size.roots, self.size.networks * self.size.clusters);
        format!("resources {resources}, planned changes {changes}, roots {roots}, running clusters {clusters}")
    }

    /// A command that needs a subject takes it from this network.
    fn network(&self) -> &Network {
        &self.estate.networks[0]
    }

    fn job(&self, bench: &Bench, command: &'static str) -> Job<'_> {
        let network = self.network();
        let (cluster, subnet) = (network.clusters[0].as_str(), network.public[0].as_str());
        let key = cluster_key(cluster);
        let further: Vec<&str> = match command {
            "why" => vec![&key, "--on", subnet],
            "lb" => vec![cluster, "--controller", "lbc", "--type", "alb", "--scheme", "internet-facing"],
            "plan" => vec!["plan.json"],
            "blockers" => vec![&network.vpc],
            "teardown" => vec![&network.retired],
            "handover" => vec![&network.retired, "--to", cluster, "--all"],
            "claim" => {
                let groups = network.drifted_groups.iter().flat_map(|group| ["--on", group]);
                [cluster, "--ledger", "ledger.json"].into_iter().chain(groups).collect()
            }
            "release" => vec![&network.former, "--ledger", "ledger.json"],
            "undo" | "permissions" => vec!["gc.json"],
            "report" => vec!["--output", "report.html"],
            _ => vec![],
        };
        let inputs = if command == "permissions" { None } else { Some("estate") };
        let arguments: Vec<&str> = [command].into_iter().chain(further).chain(inputs).collect();
        bench.job(&arguments, &self.folder, move |output| self.verify(command, output))
    }

    fn verify(&self, command: &str, output: &Output) -> Result<()> {
        let network = self.network();
        let acts_on = |action, ids: &[String]| expect(action, answers::acted_on(output, action)?, set(ids));
        match command {
            "check" => expect("findings", &answers::findings(output)?, &self.estate.findings),
            "who" => self.verify_who(output),
            "why" => expect("needed", output.json::<Value>()?["needed"].as_bool(), Some(true)),
            "lb" => {
                let chosen: Vec<String> = serde_json::from_value(output.json::<Value>()?["subnets"].take())?;
                expect("subnets", set(&chosen), set(&network.public))
            }
            "plan" => expect("verdicts", &answers::verdicts(output)?, &self.verdicts),
            "fix" => self.verify_fix(output),
            "blockers" => self.verify_blockers(output),
            "teardown" => acts_on("delete", &network.leftovers),
            "handover" => acts_on("tag", &network.left_subnets),
            "claim" => acts_on("tag", &network.drifted_groups),
            "release" => acts_on("untag", &network.drifted_groups),
            "gc" => acts_on("untag", &self.with_stale_keys()),
            "undo" => acts_on("tag", &self.with_stale_keys()),
            "permissions" => {
                let named: BTreeSet<&str> = output.stdout.split(['/', '"']).collect();
                expect(
                    "a resource that is left out",
                    self.with_stale_keys().iter().find(|id| !named.contains(&***id)),
                    None,
                )
            }
            "init" => {
                // It would configure the commands that run here next.
                std::fs::remove_file(self.folder.join("cotenant.toml"))?;
                let found = output.json::<Value>()?["clusters"].as_array().map(Vec::len);
                expect("clusters", found, Some(self.size.networks * self.size.clusters))
            }
            _ => {
                answers::succeeds(output)?;
                let page = std::fs::read_to_string(self.folder.join("report.html"))?;
                let last = self.estate.networks.last().unwrap_or(network);
                ensure!(page.contains(&network.vpc) && page.contains(&last.vpc), "the page lacks a VPC");
                Ok(())
            }
        }
    }

    fn with_stale_keys(&self) -> Vec<String> {
        let lists = self.estate.networks.iter().flat_map(|own| [&own.drifted_groups[..], &own.public, &own.private]);
        lists.flatten().cloned().collect()
    }

    fn verify_who(&self, output: &Output) -> Result<()> {
        #[derive(Deserialize)]
        struct Answer {
            resources: Vec<IgnoredAny>,
            clusters: Vec<IgnoredAny>,
        }
        let answer: Answer = output.json()?;
        expect("resources", answer.resources.len(), self.estate.resources())?;
        expect("clusters", answer.clusters.len(), self.size.networks * (self.size.clusters + 2))
    }

    /// Each root needs one edit, to its provider.
    fn verify_fix(&self, output: &Output) -> Result<()> {
        #[derive(Deserialize)]
        struct Answer {
            files: Vec<Edited>,
        }
        #[derive(Deserialize)]
        struct Edited {
            diff: String,
        }
        let protects = |file: &&Edited| file.diff.contains("ignore_tags") && file.diff.contains(&cluster_key(""));
        expect("protected roots", output.json::<Answer>()?.files.iter().filter(protects).count(), self.size.roots)
    }

    fn verify_blockers(&self, output: &Output) -> Result<()> {
        #[derive(Deserialize)]
        struct Answer {
            blockers: Vec<Blocker>,
        }
        #[derive(Deserialize)]
        struct Blocker {
            resource: String,
        }
        let listed: BTreeSet<String> = output.json::<Answer>()?.blockers.into_iter().map(|own| own.resource).collect();
        let network = self.network();
        let mut expected = network.private.iter().chain(&network.drifted_groups).chain(&network.leftovers);
        expect("a blocker that is left out", expected.find(|id| !listed.contains(*id)), None)
    }
}

fn set(ids: &[String]) -> BTreeSet<String> {
    ids.iter().cloned().collect()
}
