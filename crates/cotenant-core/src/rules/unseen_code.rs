use rustc_hash::FxHashSet;

use super::Finding;
use crate::base::{Rule, Severity};
use crate::facts::code::address::without_keys;
use crate::facts::code::{Code, TerragruntPart, Unseen, UnseenCause};
use crate::facts::state::Root;
use crate::ownership::Picture;

pub(super) fn check(picture: &Picture, findings: &mut Vec<Finding>) {
    for root in &picture.estate.roots {
        let Some(code) = &root.code else { continue };
        for unseen in
            code.unseen.iter().filter(|unseen| unseen.cause.may_matter() || is_excepted(picture, code, unseen))
        {
            let (message, label, help) = match &unseen.cause {
                UnseenCause::Module { .. } => (
                    format!(
                        "The module `{}` is not on this machine, so its resources were not checked.",
                        unseen.cause.module().unwrap_or_default()
                    ),
                    "not downloaded",
                    "add `--fetch-modules`, or run `terraform get` or `tofu get` in the root",
                ),
                UnseenCause::Function { name } => (
                    format!(
                        "cotenant does not evaluate this call of `{name}`, so the tags that come from it were not checked."
                    ),
                    "not evaluated",
                    "`cotenant plan` judges these tags from a plan",
                ),
                UnseenCause::Variable { name } => (
                    format!("The variable `{name}` has no value, so the tag keys that come from it were not checked."),
                    "no default, and no value given",
                    "give it with `--var`, `--var-file` or `TF_VAR_`",
                ),
                UnseenCause::SealedVariableFile => (
                    format!("{} is encrypted, so the variables that it may set are unknown.", unseen.address),
                    "encrypted, or a pointer to Git LFS",
                    "unlock it, or give the values with `--var`",
                ),
                UnseenCause::BrokenVariableFile => (
                    format!("{} does not parse, so the root was not judged with it.", unseen.address),
                    "not valid as a variable file",
                    "mend it, or skip it with `exclude` in cotenant.toml",
                ),
                UnseenCause::Terragrunt { part } => (
                    match part {
                        TerragruntPart::Source => {
                            "The unit's `source` could not be worked out, so its code was not checked."
                        }
                        TerragruntPart::Include => "The included file was not found, so what it sets is unknown.",
                        TerragruntPart::Generate => {
                            "The generated code could not be worked out, so what it sets is unknown."
                        }
                    }
                    .to_owned(),
                    "not evaluated",
                    "`--terragrunt` asks Terragrunt, which can run the repository's commands",
                ),
            };
            let finding = Finding::new(Rule::UnseenCode, Severity::Note, message).address(&root.name, &unseen.address);
            let unread_module = unseen.cause.module().map(str::to_owned);
            let headline = matches!(unseen.cause, UnseenCause::SealedVariableFile).then(|| {
                "These variable files are encrypted, so the variables that they may set are unknown.".to_owned()
            });
            findings.push(Finding { unread_module, headline, ..finding.at(&unseen.location, label).help(help) });
        }
        doubtful_resources(root, code, findings);
    }
}

/// The note is still made where an exception may cover it, or that exception would be reported as unused.
fn is_excepted(picture: &Picture, code: &Code, unseen: &Unseen) -> bool {
    let at = &unseen.location;
    picture.estate.settings.exceptions.iter().any(|own| own.rule == Rule::UnseenCode)
        || code.exceptions.iter().any(|own| own.location.file == at.file && own.lines.contains(&at.line))
}

/// A resource that may not exist gets no error, but the fault that it would have is worth knowing.
fn doubtful_resources(root: &Root, code: &Code, findings: &mut Vec<Finding>) {
    let mut seen = FxHashSet::default();
    for resource in code.resources().iter().filter(|resource| !resource.is_certain) {
        let swallowed = resource.swallowed_tags().map(|(tag, _)| tag);
        let Some(tag) = swallowed.chain(resource.volatile_tags()).chain(code.duplicate_defaults(resource)).next()
        else {
            continue;
        };
        let address = without_keys(&resource.address);
        if seen.insert(address.clone()) {
            let message = format!(
                "It could not be worked out whether this resource exists. If it does, `{}` is in every plan.",
                tag.key
            );
            let finding = Finding::new(Rule::UnseenCode, Severity::Note, message).address(&root.name, address);
            let help = "give the root's state, or the variables that its `count` or `for_each` depends on";
            findings.push(finding.at(&resource.block.location, "created on a condition that is unknown").help(help));
        }
    }
}
