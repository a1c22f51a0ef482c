//! Checks of the size that a commit hook runs.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cotenant_lab::repository;
use serde_json::Value;

use super::{Bench, fresh_folder};
use crate::answers::{self, expect};
use crate::generate::write;
use crate::measure::{Job, side_by_side};
use crate::report::Target;

/// A run of a few milliseconds is noisy, and cheap to repeat.
const RUNS_OF_EXAMPLE: usize = 101;

pub fn example(bench: &mut Bench) -> Result<()> {
    let job = Job::new(&bench.cotenant, &["check"], &repository().join("examples/shared-vpc"), |output| {
        ensure!(output.stdout.contains("[tag-fight]"), "it finds no tag fight");
        expect("exit code", output.exit, 1)
    });
    bench.report.heading("example: `check` in examples/shared-vpc");
    let [cost] = side_by_side(&bench.sandbox, [&job], RUNS_OF_EXAMPLE)?;
    bench.report.cost("cotenant", cost);
    bench.report.figure(1000.0 * cost.wall, "ms", Target::AtMost(20.0));
    Ok(())
}

pub fn module(bench: &mut Bench) -> Result<()> {
    let checkout = bench.options.eks_module.clone().context(
        "`module` needs the terraform-aws-eks module. Get it with `git clone --depth 1 --branch v21.19.0 \
         https://github.com/terraform-aws-modules/terraform-aws-eks`, and name that folder with `--eks-module`",
    )?;
    ensure!(checkout.join("node_groups.tf").is_file(), "{} is not terraform-aws-eks", checkout.display());
    let folder = fresh_folder("module")?;
    write(&folder.join("main.tf"), include_str!("../../templates/eks.tf"))?;
    copy_module(&checkout, &folder.join("terraform-aws-eks"))?;

    let ours = bench.job(&["check"], &folder, |output| {
        let answer: Value = output.json()?;
        let is_planted = |finding: &Value| {
            finding["rule"] == "ignored-declared-tag" && finding["address"] == "module.eks.aws_security_group.node[0]"
        };
        ensure!(answer["findings"].as_array().is_some_and(|all| all.iter().any(is_planted)), "it misses the fault");
        answers::findings(output).map(drop)
    });
    let (tflint, tflint_version) = bench.peer("tflint", "--version")?;
    let tflint = Job::new(&tflint, &["--format", "json"], &folder, |output| {
        expect("errors", &output.json::<Value>()?["errors"], &Value::Array(Vec::new()))
    });
    let (checkov, checkov_version) = bench.peer("checkov", "--version")?;
    let arguments = ["--directory", ".", "--framework", "terraform", "--skip-download", "--output", "json"];
    let checkov = Job::new(&checkov, &arguments, &folder, |output| {
        ensure!(output.json::<Value>()?["summary"]["resource_count"].as_u64() > Some(0), "it checked nothing");
        Ok(())
    });

    bench.report.heading(&format!("module: terraform-aws-eks; {tflint_version}, checkov {checkov_version}"));
    let [ours, tflint] = bench.measure([&ours, &tflint])?;
    // It takes about a minute.
    let checkov = checkov.run(&bench.sandbox)?;
    bench.report.cost("cotenant", ours);
    bench.report.cost("tflint", tflint);
    bench.report.cost("checkov", checkov);
    bench.report.speed(ours, "tflint", tflint, 5.0);
    bench.report.speed(ours, "checkov", checkov, 100.0);
    Ok(())
}

/// Leaves out the module's examples and tests, which are roots of their own.
fn copy_module(from: &Path, to: &Path) -> Result<()> {
    for entry in from.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        match name.as_str() {
            "docs" | "examples" | "tests" => {}
            _ if name.starts_with('.') => {}
            _ if entry.path().is_dir() => copy_module(&entry.path(), &to.join(name))?,
            _ => write(&to.join(name), std::fs::read(entry.path())?)?,
        }
    }
    Ok(())
}
