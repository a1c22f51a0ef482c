//! Verdicts on the root module's outputs. Other states read them, so a new value is a real change.

use rustc_hash::FxHashSet;

use super::{Action, Change, Judged, Plan, Verdict};
use crate::estate::code::address::without_keys;

pub(super) fn judge(plan: &Plan, changes: &[Judged]) -> Vec<Judged> {
    if plan.outputs.is_empty() {
        return Vec::new();
    }
    let has_real_change = changes.iter().any(|change| change.verdict == Verdict::Real);
    let with_unknowns = plan.changes.iter().filter(|change| change.attributes.iter().any(|own| own.unknown.is_some()));
    let pending: FxHashSet<String> = with_unknowns.map(|change| without_keys(&change.address)).collect();
    let judged = |output: &Change| {
        let is_unknown = output.attributes.iter().any(|value| value.unknown.is_some());
        let (verdict, clause) = match output.action {
            Action::Create => (Verdict::Real, "adds the output"),
            Action::Delete => (Verdict::Real, "removes the output"),
            _ if is_unknown && (has_real_change || !waits_for_a_change(plan, &pending, output)) => {
                (Verdict::Real, "changes the output to a value that is known only after the apply")
            }
            _ if is_unknown => {
                (Verdict::Noise, "leaves the output unknown until the apply, which changes nothing real")
            }
            _ if is_read_as_it_is(plan, output) => {
                (Verdict::Noise, "passes on the response headers that a data source read")
            }
            _ => (Verdict::Real, "changes the output"),
        };
        Judged::whole(output, verdict, clause)
    };
    plan.outputs.iter().map(judged).collect()
}

/// Whether the output is made from a block that is `pending`. Otherwise its own code is what leaves it unknown.
fn waits_for_a_change(plan: &Plan, pending: &FxHashSet<String>, output: &Change) -> bool {
    let (mut unvisited, mut seen) = (vec![&output.address], FxHashSet::default());
    while let Some(node) = unvisited.pop() {
        if pending.contains(node) {
            return true;
        }
        unvisited.extend(plan.configuration.references.get(node).into_iter().flatten().filter(|&own| seen.insert(own)));
    }
    false
}

/// An `http` data source's headers hold the date, and differ on every read.
fn is_read_as_it_is(plan: &Plan, output: &Change) -> bool {
    let sources = plan.configuration.references.get(&output.address).map_or(&[][..], Vec::as_slice);
    let only_reads = !sources.is_empty() && sources.iter().all(|source| source.starts_with("data.http."));
    let same_but_for_headers = |(mut before, mut after): (serde_json::Value, serde_json::Value)| {
        let is_headers = [&before, &after].iter().all(|own| own.get("Date").is_some());
        for value in [&mut before, &mut after] {
            value.as_object_mut().map(|members| members.remove("response_headers"));
        }
        is_headers || before == after
    };
    only_reads && output.attributes.iter().all(|value| value.values().is_some_and(same_but_for_headers))
}
