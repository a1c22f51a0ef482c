//! The leftovers as text, the dearest first, and the verdict last.

use cotenant_core::answers::{Leftover, LeftoversAnswer, OTHER_TYPES, Tie};
use cotenant_core::base::words::{count, list, titled};
use cotenant_core::kinds::Kind;
use cotenant_core::ownership::Status;

use crate::output::{self, Page, Tone};

/// How many are shown above one next step, without `--verbose`.
const MOST_LISTED: usize = 12;

pub(super) fn page(answer: &LeftoversAnswer, asked: Option<&str>, in_full: bool) -> Page {
    let mut page = Page::for_stdout();
    let all = &answer.leftovers;
    let mut places = all.iter().filter_map(|own| Some((own.scope.account.as_ref()?, own.scope.region.as_ref()?)));
    let has_several_places = places.next().is_some_and(|first| places.any(|place| place != first));
    let mut groups: Vec<Vec<&Leftover>> = Vec::new();
    for own in all {
        match groups.iter_mut().find(|group| (group[0].tie, &group[0].cluster) == (own.tie, &own.cluster)) {
            Some(group) => group.push(own),
            None => groups.push(vec![own]),
        }
    }
    for group in groups {
        page.gap();
        page.line(0, &[(Tone::Strong, &heading(group[0]))]);
        for alike in group.chunk_by(|a, b| a.next_step == b.next_step) {
            let shown = if in_full || alike.len() <= MOST_LISTED + 1 { alike.len() } else { MOST_LISTED };
            for own in &alike[..shown] {
                let place = (has_several_places && !own.scope.is_unknown()).then(|| own.scope.to_string());
                let aside: Vec<String> = place.into_iter().chain(output::describe_bill(&own.bill)).collect();
                page.line(2, &[(Tone::Plain, &title(own)), (Tone::Plain, "  "), (Tone::Faint, &aside.join(", "))]);
            }
            if shown < alike.len() {
                page.line(2, &[(Tone::Faint, &format!("and {} more; `--verbose` lists all", alike.len() - shown))]);
            }
            page.labelled(4, (Tone::Note, "next:"), &alike[0].next_step);
        }
    }
    page.gap();
    answer.notes.iter().for_each(|note| page.labelled(0, (Tone::Note, "note:"), note));
    output::add_coverage(&mut page, answer.coverage);
    output::add_unlisted(&mut page, answer.coverage);
    page.labelled(0, (Tone::Faint, "Not looked at:"), &not_looked_at(answer));
    page.gap();
    let (tone, text) = verdict(answer, asked);
    page.paragraph(0, tone, &text);
    page
}

fn heading(own: &Leftover) -> String {
    let cluster = own.cluster.as_deref().unwrap_or("a cluster that is gone");
    match own.tie {
        Tie::Owned => format!("Owned by {cluster}"),
        Tie::Marked => format!("Marked as made for {cluster}"),
        Tie::Trusts => format!("Trusting {cluster}"),
        Tie::Named => format!("Only named after {cluster}"),
        Tie::Nameless => "Made by a controller that named no cluster".to_owned(),
        Tie::Tag => format!("Tags that name {cluster}"),
        Tie::Code => format!("Code that names {cluster}"),
    }
}

fn title(own: &Leftover) -> String {
    let Leftover { resource, noun, name, .. } = own;
    let whole = if own.tie == Tie::Code { resource.clone() } else { titled(noun, name.as_deref(), resource) };
    own.tag.as_ref().map_or(whole.clone(), |key| format!("`{key}` on {whole}"))
}

pub(super) fn not_looked_at(answer: &LeftoversAnswer) -> String {
    let kinds = Kind::ALL.iter().filter(|kind| answer.not_looked_at.contains(&kind.name()));
    let others = match answer.not_looked_at.contains(&OTHER_TYPES) {
        true => "the types that only the tagging API would show.",
        false => "untagged resources of the types that cotenant does not know.",
    };
    let nouns: Vec<String> = kinds.map(|kind| format!("{}s", kind.noun())).collect();
    if nouns.is_empty() { others.to_owned() } else { format!("{}, and {others}", nouns.join(", ")) }
}

pub(super) fn verdict(answer: &LeftoversAnswer, asked: Option<&str>) -> (Tone, String) {
    let whose = asked.unwrap_or("any cluster that is gone");
    if answer.all_gone {
        return (Tone::Good, format!("Nothing remains of {whose}."));
    }
    if answer.leftovers.is_empty() {
        return (Tone::Warning, format!("Nothing of {whose} was found, but the gaps above may hide something."));
    }
    let running = answer.clusters.iter().find(|own| own.status == Status::Running);
    let running = running.map_or(String::new(), |own| format!("{} is running: {}. ", own.name, list(&own.evidence)));
    let rest = output::unpriced(answer.leftovers.iter().map(|own| &own.bill));
    let cost = answer
        .monthly_usd
        .map_or(String::new(), |total| format!(", at about {total} a month ({}){rest}", answer.prices));
    (Tone::Strong, format!("{running}{}{cost}.", count(answer.leftovers.len(), "leftover")))
}
