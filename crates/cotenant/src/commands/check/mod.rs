pub(super) mod closing;
mod table;

use std::path::PathBuf;

use clap::ValueEnum;
use cotenant_core::answers::Checked;
use cotenant_core::base::words::{count, literals, nearest};
use cotenant_core::base::{Rule, Severity, Usd};
use cotenant_core::estate::Coverage;
use cotenant_core::ownership::Picture;
use cotenant_core::rules;
use cotenant_core::rules::Finding;
use cotenant_core::rules::groups::{self, Group};
use cotenant_core::verdicts::Planned;
use schemars::JsonSchema;
use serde::Serialize;

use self::closing::UnreadModules;
use crate::baseline::{self, BaselineUse};
use crate::cli::{Format, Global};
use crate::failure::{Exit, Failure, Result};
use crate::inputs::{self, InputArgs, Wants};
use crate::lookup;
use crate::output::{self, Page, Review, ReviewArgs, Tone};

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
    /// Only the findings of this rule; repeatable
    #[arg(long = "rule", value_name = "RULE", value_parser = rule_named, conflicts_with = "write_baseline")]
    rules: Vec<Rule>,
    /// Only the findings about this cluster, or about a resource that it uses; repeatable
    #[arg(long = "cluster", value_name = "NAME", conflicts_with = "write_baseline")]
    clusters: Vec<String>,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept all of today's findings, in this file
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    /// Ignore the baseline that cotenant.toml names
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline"])]
    no_baseline: bool,
    #[command(flatten)]
    review: ReviewArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

fn rule_named(name: &str) -> Result<Rule, String> {
    let names = Rule::ALL.iter().map(|rule| rule.name());
    let found = Rule::ALL.iter().copied().find(|rule| rule.name() == name);
    found.ok_or_else(|| format!("there is no such rule; the nearest are {}", literals(nearest(name, names))))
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
    findings: &'a [Finding],
    groups: Vec<Group<'a>>,
    /// What the orphans cost together, as an estimate from list prices.
    #[serde(skip_serializing_if = "Option::is_none")]
    monthly_usd: Option<Usd>,
    /// How many findings were left out by `--rule` or `--cluster`.
    filtered: usize,
    /// How many findings were left out because an exception covers them.
    excepted: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<BaselineUse>,
    checked: Checked,
    coverage: &'a Coverage,
    /// What is wrong with the Terraform roots that could not be checked.
    errors: Vec<&'a str>,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let loaded = inputs::load(&args.inputs, global, &Wants { tolerates_broken_code: true, ..Wants::default() })?;
    let picture = inputs::picture_of(loaded.facts);
    let (mut findings, excepted) = findings(picture, &loaded.plans)?;
    loaded.broken.iter().for_each(Failure::print);

    if let Some(path) = &args.write_baseline {
        if picture.estate.coverage.failures().next().is_some() {
            return Err(Failure::new("no baseline was written, because not everything could be read")
                .hint("`cotenant check` shows what is missing"));
        }
        baseline::write(path, &findings)?;
    }
    let configured =
        loaded.config.baseline.as_deref().filter(|_| !args.no_baseline).map(|path| loaded.config.locate(path).into());
    let baseline = args.write_baseline.or(args.baseline).or(configured);
    let baseline = baseline.map(|path| baseline::apply(&path, &mut findings)).transpose()?;

    let filtered = filter(picture, &args.rules, &args.clusters, &mut findings)?;
    groups::label(picture, &mut findings);
    // Like the picture, they take longer to free than to leave.
    let findings = &*findings.leak();

    let mut answer = CheckAnswer {
        findings,
        groups: groups::groups(findings),
        monthly_usd: Usd::total(findings.iter().map(|finding| finding.bill.monthly_usd)),
        filtered,
        excepted,
        baseline,
        checked: Checked::new(picture),
        coverage: &picture.estate.coverage,
        errors: loaded.broken.iter().map(Failure::message).collect(),
    };
    if global.format == Format::Json {
        output::print_answer(&answer)?;
    }
    let unread = UnreadModules::among(answer.findings);
    // Where notes fail the run, each must be seen.
    let is_told = |finding: &Finding| finding.unread_module.is_none();
    let told: Vec<Finding>;
    if !unread.is_empty() && !global.verbose && !matches!(args.fail_on, FailOn::Note) {
        told = findings.iter().filter(|finding| is_told(finding)).cloned().collect();
        answer.findings = &told;
        answer.groups.retain(|group| group.findings().any(is_told));
    }
    if global.format == Format::Csv {
        table::table(&answer.groups, summary(&answer, &unread)).within(answer.coverage).print(global.format)?;
    }
    if global.format == Format::Text {
        text(&answer, &unread, args.inputs.terraform.fetch_modules, global.verbose).print()?;
    }
    let unread_sentence = unread.describe().map(|modules| format!(" Not read: {modules}.")).unwrap_or_default();
    let review = Review {
        command: "check",
        summary: format!(
            "{} Checked {}.{unread_sentence}",
            summary(&answer, &unread),
            closing::extent(&answer.checked)
        ),
        findings: answer.findings,
        groups: &answer.groups,
        changes: Vec::new(),
        coverage: answer.coverage,
        anchor: loaded.anchor.as_deref(),
    };
    review.deliver(&args.review, global.format)?;
    if !loaded.broken.is_empty() {
        return Ok(Exit::CouldNotRun);
    }
    Ok(args.fail_on.exit(answer.findings).max(output::exit_for_gaps(answer.coverage)))
}

/// The findings that no exception covers, and how many were covered.
pub fn findings(picture: &Picture, plans: &[Planned]) -> Result<(Vec<Finding>, usize)> {
    let mut findings = rules::check(picture);
    let mut of_plans = super::plan::findings(plans, picture)?;
    rules::locate(&picture.estate, &mut of_plans);
    findings.extend(of_plans.iter().cloned());
    let excepted = rules::unused_exception::apply(picture, &mut findings);
    rules::prefer_plans(&mut findings, &of_plans);
    rules::environments::tell_once(&picture.estate, &mut findings);
    Ok((findings, excepted))
}

/// Drops what was not asked for, and says how many findings that was.
fn filter(picture: &Picture, rules: &[Rule], names: &[String], findings: &mut Vec<Finding>) -> Result<usize> {
    // The code may be all that tells of a cluster.
    let pictures = || [picture].into_iter().chain(picture.after_apply());
    let mut clusters = Vec::new();
    for name in names {
        let known = pictures().find(|own| !own.clusters_named(name).is_empty()).unwrap_or(picture);
        clusters.extend(lookup::clusters(known, name)?.iter().map(|&cluster| known[cluster].name.as_str()));
    }
    let concerns_one = |finding: &Finding| {
        let uses_it = |own: &Picture| {
            let users = groups::subject(&own.estate, finding).map_or(&[][..], |handle| own.used_by(handle));
            users.iter().any(|&user| clusters.contains(&own[user].name.as_str()))
        };
        finding.cluster.as_deref().is_some_and(|name| clusters.contains(&name)) || pictures().any(uses_it)
    };
    let before = findings.len();
    findings.retain(|own| (rules.is_empty() || rules.contains(&own.rule)) && (names.is_empty() || concerns_one(own)));
    Ok(before - findings.len())
}

fn text(answer: &CheckAnswer, unread: &UnreadModules, has_fetched: bool, in_full: bool) -> Page {
    let mut page = Page::for_stdout();
    output::add_findings(&mut page, &answer.groups, in_full);
    output::add_brief_coverage(&mut page, answer.coverage, in_full);
    let lines = [
        ("Not read:", unread.describe()),
        ("Checked:", Some(closing::extent(&answer.checked))),
        ("Not run:", closing::rules_not_run(&answer.checked, in_full)),
    ];
    for (label, text) in lines {
        if let Some(text) = text {
            page.labelled(0, (Tone::Faint, label), &text);
        }
    }
    page.paragraph(0, Tone::Strong, &summary(answer, unread));
    if let Some(first) = answer.groups.first() {
        page.paragraph(0, Tone::Faint, &format!("For more on a rule, run `cotenant explain {}`.", first.rule.name()));
    }
    if let Some(hint) =
        closing::next_input(&answer.checked, answer.coverage.has_aws(), !unread.is_empty() && !has_fetched)
    {
        page.labelled(0, (Tone::Note, "hint:"), hint);
    }
    page
}

fn summary(answer: &CheckAnswer, unread: &UnreadModules) -> String {
    let mut sentences = vec![match answer.findings.is_empty() {
        true if answer.coverage.gaps.is_empty() && answer.errors.is_empty() && unread.is_empty() => {
            "No findings.".to_owned()
        }
        true => "No findings in what could be read.".to_owned(),
        false => format!("Found {}.", groups::tally(&answer.groups)),
    }];
    let mut mention =
        |number, words: fn(String) -> String| sentences.extend((number > 0).then(|| words(count(number, "finding"))));
    mention(answer.excepted, |findings| format!("Exceptions cover {findings}."));
    mention(answer.filtered, |findings| format!("The filters leave out {findings}."));
    if let Some(baseline) = answer.baseline {
        mention(baseline.accepted, |findings| format!("The baseline accepts {findings}."));
        mention(baseline.unmatched, |findings| format!("{findings} in the baseline did not turn up."));
    }
    if !answer.errors.is_empty() {
        sentences
            .push(format!("{} in the code kept part of it from being checked.", count(answer.errors.len(), "error")));
    }
    sentences.join(" ")
}
