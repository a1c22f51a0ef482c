mod turns;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Finding};
use crate::base::tags::cluster_of_key;
use crate::base::{Rule, Severity, parallel};
use crate::facts::state::Managed;
use crate::ownership::{Picture, RecordedFight, Status, TagFight, TagRecord, Threat, day};
use crate::programs::writers::{Writer, known_key};
use crate::simulation::{Edit, Effect, Judgement, Simulator};

pub(super) fn check(simulator: &Simulator, findings: &mut Vec<Finding>) {
    let picture = simulator.picture;
    let recorded = picture.recorded_fights();
    let mut by_tag: FxHashMap<_, Vec<&RecordedFight>> = FxHashMap::default();
    recorded.iter().for_each(|own| by_tag.entry((own.resource, own.turns.key)).or_default().push(own));
    let turns_on = |fight: &TagFight| {
        let mut alike = by_tag.get(&(Some(fight.resource), fight.key))?.iter().copied();
        alike.find(|own| own.turns.last().event.scope.may_be(fight.scope(picture)))
    };
    let mut foreseen = picture.tag_fights();
    // Where the code is not known, the record says more.
    foreseen.retain(|fight| fight.threat != Threat::MayRemove || turns_on(fight).is_none());
    let told: FxHashSet<_> = foreseen.iter().filter_map(turns_on).map(std::ptr::from_ref).collect();
    let untold: Vec<_> = recorded.iter().filter(|&own| !told.contains(&std::ptr::from_ref(own))).collect();
    turns::check(simulator, &untold, findings);

    // A removal that may never happen must not make a certain one look worse.
    let (possible, certain): (Vec<_>, Vec<_>) =
        foreseen.into_iter().partition(|fight| fight.threat == Threat::MayRemove);
    for fights in [certain, possible] {
        let edits: Vec<Edit> = fights.iter().map(|fight| edit(picture, fight)).collect();
        let judgements = simulator.judge(&edits);
        parallel::gather_into(findings, fights.len(), &|at, found| {
            found.push(report(simulator, &fights[at], turns_on(&fights[at]), &judgements[at]));
        });
    }
}

fn edit(picture: &Picture, fight: &TagFight) -> Edit {
    let scope = fight.scope(picture);
    match &fight.threat {
        Threat::Overwrites { declared, .. } => Edit::set_tag(fight.resource, scope, fight.key, declared),
        Threat::Removes(_) | Threat::MayRemove => Edit::remove_tag(fight.resource, scope, fight.key),
    }
}

fn report(simulator: &Simulator, fight: &TagFight, turns: Option<&RecordedFight>, judgement: &Judgement) -> Finding {
    let (picture, key) = (simulator.picture, fight.key);
    let writer = picture.tag_writer(fight.resource, fight.scope(picture), key);
    let record = picture.tag_record(fight.resource, fight.scope(picture), key);
    // The switch of the key's usual writer does not stop another one.
    let writer = writer.filter(|writer| record.as_ref().is_none_or(|record| record.may_be_by(writer)));
    let holder = picture.holds(fight.resource).find(|held| held.key == key).map(|held| held.cluster.as_str());
    let named = cluster_of_key(key).and_then(|name| picture.cluster_on(fight.resource, name));
    let is_stale = named.is_some_and(|cluster| picture[cluster].status == Status::Absent);
    // That others choose differently without a dead cluster's key is not worth telling.
    let worst = judgement.effects.first().filter(|effect| effect.is_loss || !is_stale);
    let is_needed = judgement.is_loss();

    let origin = if is_stale {
        "whose cluster no longer exists".into()
    } else {
        origin(picture, fight, holder, writer.as_ref(), record.as_ref())
    };
    let (stakes, mut detail) = stakes(simulator, &edit(picture, fight), judgement, worst);
    detail += &match (turns, record.as_ref().and_then(|record| record.written.as_ref())) {
        (Some(fight), _) => {
            let [one, other] = fight.turns.sides().map(|side| picture.recorded(side.event).who());
            format!(" {}, between {one} and {other}.", turns::rounds(&fight.turns))
        }
        (None, Some(write)) if is_stale => format!(" CloudTrail shows it written by {write}."),
        (None, Some(write)) => format!(" CloudTrail shows that write on {}.", day(write.time)),
        (None, None) => String::new(),
    };
    let finding = |severity, event: &str| {
        let headline = format!("{event} `{key}`, {origin}. {stakes}");
        Finding::new(Rule::TagFight, severity, format!("{headline}{detail}")).example_of(headline)
    };
    let severity = if is_needed { Severity::Error } else { Severity::Warning };
    // Stopping the writer of a needed tag would make the loss last.
    let switch = writer.as_ref().and_then(|writer| writer.off_switch).filter(|_| !is_needed);
    let off_switch = switch.map_or(String::new(), |switch| format!(". Or: {switch}"));
    let mut finding = match &fight.threat {
        Threat::Removes(location) => finding(severity, "The next apply removes")
            .at(location, "the key is neither declared nor ignored here")
            .help(match switch {
                _ if is_stale && !is_needed => "let the apply remove it".to_owned(),
                Some(switch) if worst.is_some() => format!(
                    "if it is left off on purpose, let the apply remove it: {switch}. Otherwise `cotenant fix` shows \
                     the smallest edit that keeps it"
                ),
                _ => format!("`cotenant fix` shows the smallest edit that keeps it{off_switch}"),
            }),
        Threat::Overwrites { location, .. } => finding(severity, "The next apply overwrites the value of")
            .at(location, "the code sets another value here")
            .help(format!(
                "agree on one value, or take the key out of the code; `cotenant fix` prints the choices{off_switch}"
            )),
        Threat::MayRemove => finding(Severity::Note, "Unless the code protects it, the next apply removes").help(
            match fight.manager.root.code {
                Some(_) => {
                    "the resource's tags could not be worked out from the code; `cotenant plan` can tell from a plan"
                }
                None => "give the Terraform code beside its state, and cotenant can tell",
            },
        ),
    };
    let brief = format!("`{key}`, {origin}. {stakes}{detail}");
    finding = match (&fight.threat, named.filter(|_| is_stale && !is_needed)) {
        (Threat::Removes(_), Some(dead)) => {
            finding.caused_by(Cause::of_dead(picture, dead), format!("The next apply removes `{key}`. Let it."))
        }
        (Threat::Removes(_), None) => {
            finding.caused_by(Cause::UnignoredTags { root: fight.manager.root.name.clone() }, brief)
        }
        (Threat::MayRemove, _) if fight.manager.root.code.is_none() => finding.caused_by(Cause::CodeNotGiven, brief),
        _ => finding,
    };
    let sufferer = worst.and_then(|effect| effect.cluster);
    let cluster = named.or(sufferer).map(|cluster| picture[cluster].name.as_str()).or(holder).map(str::to_owned);
    finding.cluster = cluster.or(writer.and_then(|writer| writer.cluster));
    finding.recorded = record.map(Box::new);
    finding.on(&picture.estate[fight.resource]).address(&fight.manager.root.name, &fight.manager.entry.address).tag(key)
}

fn origin(
    picture: &Picture,
    fight: &TagFight,
    holder: Option<&str>,
    writer: Option<&Writer>,
    record: Option<&TagRecord>,
) -> String {
    if let Some(write) = record.and_then(|record| record.written.as_ref()) {
        let is_perhaps_dropped = fight.is_in_state && write.caller.is_terraform();
        let dropped = if is_perhaps_dropped { ", and this code does not declare" } else { "" };
        return format!("which {} wrote{dropped}", write.who());
    }
    // Beside records, a guess has to say that it is one.
    let guess =
        if picture.estate.coverage.history.is_empty() { "" } else { " (a guess from the key; no write is recorded)" };
    let mut declaring = picture.declaring_tag(fight.resource, fight.key);
    match (declaring.find(|found| matches!(found.entry.manages, Managed::Tag { .. })), holder, writer) {
        (Some(found), ..) => format!("which a tag resource in {} writes", found.root.name),
        (_, Some(holder), _) => format!("which the cluster {holder} has claimed"),
        (_, _, Some(writer)) if writer.author.is_program() => {
            format!("which {} writes and will put back{guess}", writer.author)
        }
        (_, _, Some(writer)) => format!("which comes from {}{guess}", writer.author),
        _ if fight.is_in_state => "which something else wrote, or the code no longer declares".to_owned(),
        _ => "which something else wrote".to_owned(),
    }
}

/// What hangs on the tag, and the detail of that, which differs from resource to resource.
fn stakes(simulator: &Simulator, edit: &Edit, judgement: &Judgement, worst: Option<&Effect>) -> (String, String) {
    let picture = simulator.picture;
    let stand_in = || simulator.stand_ins(edit).into_iter().next();
    match (worst, &judgement.unseen) {
        (Some(effect), _) if judgement.only_relieves() => {
            let victim = effect.cluster.map_or("a cluster", |cluster| &picture[cluster].name);
            (format!("No known reader needs it, and it shuts {victim} out."), String::new())
        }
        (Some(effect), _) => {
            let cluster =
                effect.cluster.map_or(String::new(), |cluster| format!(" for the cluster {}", picture[cluster].name));
            let how = if judgement.is_alone { "Without the tag" } else { "With the other tags that go" };
            let stake = if effect.is_loss { "It is needed by" } else { "It only sways a choice of" };
            (format!("{stake} {}{cluster}.", effect.reader), format!(" {how}, {}.", effect.consequence))
        }
        (None, Some(unseen)) => {
            (format!("Whether it is needed is unknown: {}. That takes {}.", unseen.what, unseen.input), String::new())
        }
        (None, None) => match stand_in() {
            Some(other) => (
                format!("It is spare only while `{}` stands in for it.", other.key),
                format!(" If that goes from {} too, {}.", other.resource, other.consequence),
            ),
            None if edit.tag().is_some_and(|(_, key)| known_key(key).is_none()) => {
                ("No Kubernetes tool needs it. Billing or other tools may.".to_owned(), String::new())
            }
            None => ("No known reader needs it.".to_owned(), String::new()),
        },
    }
}
