//! Turns entries of `ignore_changes` that protect nothing into what they were meant to be.

use cotenant_core::base::Rule;
use cotenant_core::base::tags::is_reserved;
use cotenant_core::facts::code::address::without_keys;
use cotenant_core::facts::code::{BYPASSING_PROVIDERS, Flaw, IgnoreEntry, Ignores};
use cotenant_core::programs::writers::KNOWN_KEYS;
use rustc_hash::FxHashSet;

use super::edit::{Change, Edit, quoted};
use super::protect::{Proposal, Wanted, resource_edit, sentence};
use super::survey::{Listings, Reported, Subject};
use super::{Planner, Remedy, RemedyKind};

const RULE: Rule = Rule::IneffectiveIgnore;

/// What an entry was meant to cover.
enum Meant<'a> {
    Nothing,
    Key(&'a str),
    Prefix(&'a str),
    /// Whatever others add, or a pattern that no setting can express.
    Unclear,
}

fn meant(flaw: Flaw<'_>) -> Meant<'_> {
    let is_start_of_known = |key: &str| {
        key.len() > 2
            && KNOWN_KEYS.iter().any(|known| known.pattern.len() > key.len() && known.pattern.starts_with(key))
    };
    match flaw {
        Flaw::Count => Meant::Nothing,
        Flaw::Pattern(key) | Flaw::Flat(key) if key.contains('*') || key.ends_with('/') => {
            match key.trim_end_matches('*') {
                start if start.is_empty() || start.contains('*') => Meant::Unclear,
                start => Meant::Prefix(start),
            }
        }
        Flaw::Flat(key) if is_start_of_known(key) => Meant::Prefix(key),
        Flaw::Flat(key) | Flaw::Dotted(key) | Flaw::Pattern(key) | Flaw::OnlyTagsAll(Some(key)) => Meant::Key(key),
        Flaw::OnlyTagsAll(None) => Meant::Unclear,
    }
}

impl<'a> Planner<'a> {
    pub(super) fn mend_ignore_changes(&mut self, listings: &Listings<'a>, reported: &Reported) {
        let blocks =
            self.survey.blocks.values().filter(|instances| instances[0].resource.flawed_ignores().next().is_some());
        for instances in blocks.cloned().collect::<Vec<_>>() {
            let mut written = FxHashSet::default();
            for (entry, flaw) in instances[0].resource.flawed_ignores() {
                let key = flaw.key().unwrap_or_default();
                let addresses = instances.iter().map(|own| (own.root, without_keys(&own.resource.address)));
                let helped: Vec<_> = addresses
                    .filter(|(root, own)| reported.has(RULE, root, own, key))
                    .map(|(_, own)| (own, key.to_owned()))
                    .collect();
                if helped.is_empty() {
                    continue;
                }
                let mut proposals = match meant(flaw) {
                    Meant::Nothing => {
                        vec![removal(entry, "It counted the tags before Terraform 0.12, and no longer parses.")]
                    }
                    Meant::Key(key) => vec![exact(instances[0], entry, key, written.insert(key))],
                    Meant::Prefix(prefix) => self
                        .as_prefix(&instances, entry, prefix)
                        .unwrap_or_else(|| self.by_listing(&instances, entry, listings)),
                    Meant::Unclear => self.by_listing(&instances, entry, listings),
                };
                let own = proposals.pop().map(|own| Proposal { remedy: own.remedy.helping(helped), ..own });
                proposals.extend(own);
                let obstacle = proposals.iter().filter(|own| !own.edits.is_empty()).find_map(|own| self.obstacle(own));
                let is_whole = proposals.iter().all(|own| own.remedy.kind == RemedyKind::Edit);
                for proposal in proposals {
                    match &obstacle {
                        None if is_whole => self.accept(proposal),
                        _ if proposal.remedy.kind != RemedyKind::Edit => self.remedies.push(proposal.remedy),
                        _ => self
                            .remedies
                            .push(proposal.remedy.by_hand(&obstacle.as_deref().map(sentence).unwrap_or_default())),
                    }
                }
            }
        }
    }

    /// The keys whose entry the provider does not honour, for `ignore_tags` to take over. That will not do for a declared one.
    pub(super) fn bypassed_keys(&mut self, reported: &Reported) -> Vec<Wanted<'a>> {
        let mut wanted = Vec::new();
        let is_needed = reported.of(RULE).next().is_some();
        for &subject in self.survey.subjects.iter().filter(|_| is_needed) {
            let (resource, address) = (subject.resource, subject.resource.shown_address());
            let Some(empty) = resource.empty_tag().filter(|_| subject.code.bypasses_ignores() != Some(false)) else {
                continue;
            };
            for (key, _) in
                resource.keys_ignored_by_name().filter(|(key, _)| reported.has(RULE, subject.root, &address, key))
            {
                if resource.declared_tag(key).is_none() {
                    wanted.push(Wanted::new(RULE, subject, key));
                    continue;
                }
                let summary = format!("Give `{}` a value, or upgrade the AWS provider.", empty.key);
                let why =
                    format!("While it is empty, {BYPASSING_PROVIDERS} write `{key}` back whenever they write a tag.");
                let remedy = Remedy::new(RULE, RemedyKind::ByHand, summary, why).at(&empty.location);
                self.remedies.push(remedy.helping([(address.clone(), key.to_owned())]));
            }
        }
        wanted
    }

    /// Moves a prefix to the providers, if none of them has reason to object.
    fn as_prefix(&self, instances: &[Subject<'a>], entry: &IgnoreEntry, prefix: &'a str) -> Option<Vec<Proposal>> {
        let (mut proposals, mut seen) = (Vec::new(), FxHashSet::default());
        for &subject in instances.iter().filter(|own| seen.insert(self.survey.provider_of(**own))) {
            let is_there = subject
                .resource
                .provider
                .ignore_tags
                .entries
                .iter()
                .any(|own| own.is_prefix && prefix.starts_with(&own.text));
            if !is_there {
                let proposal = self.on_provider(&[Wanted::new(RULE, subject, prefix)], prefix, true);
                let objection = self.survey.providers[&self.survey.provider_of(subject)].objection(prefix, true);
                proposals.push(objection.or_else(|| self.obstacle(&proposal)).is_none().then_some(proposal)?);
            }
        }
        proposals.push(removal(entry, "Only the provider's `ignore_tags` can match keys by their start."));
        Some(proposals)
    }

    /// Replaces an entry by protection for the tags that the resources really have.
    fn by_listing(&self, instances: &[Subject<'a>], entry: &IgnoreEntry, listings: &Listings<'a>) -> Vec<Proposal> {
        let mut wanted = Vec::new();
        for &subject in instances {
            let listed = match listings.of(subject) {
                Ok(listed) => listed,
                Err(hidden) => {
                    let summary =
                        "Replace this entry of `ignore_changes` by one `tags[\"KEY\"]` for each key that others write.";
                    let why = format!("The inputs do not show which keys those are. {}", hidden.advice());
                    return vec![Proposal {
                        remedy: Remedy::new(RULE, RemedyKind::NeedsAws, summary, why).at(&entry.location),
                        edits: Vec::new(),
                    }];
                }
            };
            // The other forms protect nothing today, so `tag-fight` reports the tags that they were meant for.
            let resource = subject.resource;
            let hangs_on_it = |key: &str| {
                resource.write_blocker(key).is_some_and(|own| own.location == entry.location)
                    && resource.ignore_covering(key).is_none()
            };
            for own in listed {
                let keys = own.tags.iter().map(|(key, _)| key).filter(|key| !is_reserved(key));
                let exposed = keys.filter(|key| hangs_on_it(key) && !self.survey.declares(subject, key));
                wanted.extend(
                    exposed.map(|key| Wanted { address: own.address.to_owned(), ..Wanted::new(RULE, subject, key) }),
                );
            }
        }
        let mut proposals = self.propose(wanted);
        proposals.push(removal(
            entry,
            "It does not do what it seems to. The tags that others have written are protected by name instead.",
        ));
        proposals
    }
}

fn removal(entry: &IgnoreEntry, why: &str) -> Proposal {
    let remedy = Remedy::new(RULE, RemedyKind::Edit, "Remove this entry of `ignore_changes`.", why).at(&entry.location);
    Proposal { remedy, edits: vec![Edit { at: (*entry.location).clone(), change: Change::RemoveFromLifecycle }] }
}

fn exact(subject: Subject, entry: &IgnoreEntry, key: &str, is_first: bool) -> Proposal {
    let is_volumes = matches!(&entry.ignores, Ignores::Dotted { attribute, .. } | Ignores::Flat { attribute, .. } if attribute == "volume_tags");
    let attribute = if is_volumes { "volume_tags" } else { "tags" };
    if !is_first || subject.resource.block.ignore_changes.of_key(attribute, key).is_some() {
        return removal(entry, "It has no effect, and another entry covers the key.");
    }
    let text = format!("{attribute}[{}]", quoted(key));
    let remedy = Remedy::new(
        RULE,
        RemedyKind::Edit,
        format!("Write this entry of `ignore_changes` as `{text}`."),
        "Only that form protects a key.",
    );
    let mut edits = vec![Edit {
        at: (*entry.location).clone(),
        change: Change::RewriteInLifecycle { entry: text.clone(), key: key.to_owned() },
    }];
    // The editor adds no entry twice. This tells later steps that the key is taken care of.
    edits.extend((!is_volumes).then(|| resource_edit(subject, key)));
    Proposal { remedy: remedy.at(&entry.location).showing([format!("ignore_changes = [{text}]")]), edits }
}
