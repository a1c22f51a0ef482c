use std::collections::HashMap;

use cotenant_core::answers::{Considered, LbAnswer};
use cotenant_core::base::words::{list, named};
use cotenant_core::estate::Estate;
use cotenant_core::kinds::Kind;
use cotenant_core::ownership::Picture;
use cotenant_core::simulation::placement::Request;

use crate::output::{self, Page, Tone};

pub(super) fn page(picture: &Picture, answer: &LbAnswer, request: &Request) -> Page {
    let mut page = Page::for_stdout();
    let short = ShortIds::new(&picture.estate);
    let subject = match &answer.object {
        Some(object) if answer.considered.is_empty() => format!("The {object} in {}", answer.cluster),
        Some(object) => format!("The {} {} of the {object} in {}", answer.scheme, answer.balancer_type, answer.cluster),
        None => format!("A new {} {} of {}", answer.scheme, answer.balancer_type, answer.cluster),
    };
    match &answer.error {
        None => {
            let subnets = list(answer.subnets.iter().map(|id| short.of(id)));
            page.paragraph(0, Tone::Strong, &picture.with_names(&format!("{subject} gets {subnets}.")))
        }
        Some(error) => page.paragraph(0, Tone::Error, &picture.with_names(&format!("{subject} fails: {error}."))),
    }
    page.paragraph(0, Tone::Faint, &picture.with_names(&format!("As {} chooses in {}.", request.balancer, answer.vpc)));
    for (title, ids) in [("Security groups", &answer.security_groups), ("Elastic IPs", &answer.addresses)] {
        if !ids.is_empty() {
            page.paragraph(0, Tone::Plain, &picture.with_names(&format!("{title}: {}.", list(ids))));
        }
    }
    for zone in answer.considered.chunk_by(|a, b| a.zone == b.zone) {
        page.gap();
        page.line(0, &[(Tone::Strong, zone[0].zone)]);
        zone.iter().for_each(|subnet| add_subnet(&mut page, short.of(subnet.subnet), subnet));
    }
    page.gap();
    if !answer.mend.is_empty() {
        page.paragraph(0, Tone::Strong, "The smallest change that mends it:");
        answer.mend.iter().for_each(|change| page.paragraph(2, Tone::Plain, &picture.with_names(&change.to_string())));
    } else if let Some(advice) = &answer.advice {
        page.labelled(0, (Tone::Note, "help:"), advice);
    } else if answer.error.is_some() {
        page.paragraph(0, Tone::Strong, "No tag mends it: the VPC lacks suitable subnets.");
    }
    page.gap();
    answer
        .warnings
        .iter()
        .for_each(|warning| page.labelled(0, (Tone::Warning, "warning:"), &picture.with_names(warning)));
    if let Some(unknown) = &answer.unknown {
        page.labelled(0, (Tone::Warning, "warning:"), &format!("The controller may choose otherwise: {unknown}."));
    } else if answer.is_partial {
        page.labelled(
            0,
            (Tone::Warning, "warning:"),
            "Not every subnet and route table was read, so the controller may choose otherwise.",
        );
    }
    answer.assumptions.iter().for_each(|assumption| page.labelled(0, (Tone::Note, "note:"), assumption));
    // A listing that was merely left out does not bear on this answer.
    let coverage = answer.coverage;
    if coverage.complete || coverage.failures().next().is_some() || !coverage.unread_modules.is_empty() {
        output::add_coverage(&mut page, coverage);
    }
    page
}

fn add_subnet(page: &mut Page, id: &str, subnet: &Considered) {
    let side = subnet.public.map_or("", |is_public| if is_public { ", public" } else { ", private" });
    let mark = if subnet.picked { (Tone::Good, "+") } else { (Tone::Faint, "-") };
    page.labelled(2, mark, &format!("{}{side}: {}", named(subnet.name, id), subnet.reason));
}

/// What subnets are called here. One of the code needs no root before its address, unless another of its VPC has the same.
struct ShortIds<'a>(HashMap<&'a str, &'a str>);

impl<'a> ShortIds<'a> {
    fn new(estate: &'a Estate) -> Self {
        let mut by_address: HashMap<_, Vec<&str>> = HashMap::new();
        for (_, subnet) in estate.of_kind(Kind::Subnet) {
            by_address.entry((&subnet.vpc, subnet.id_in_root())).or_default().push(&subnet.id);
        }
        let unique = by_address.into_iter().filter(|(_, ids)| ids.len() == 1);
        Self(unique.map(|((_, address), ids)| (ids[0], address)).collect())
    }

    fn of(&self, id: &'a str) -> &'a str {
        self.0.get(id).copied().unwrap_or(id)
    }
}
