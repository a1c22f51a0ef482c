use cotenant_core::answers::WhyAnswer;
use cotenant_core::base::words::{command, list};
use cotenant_core::estate::Handle;
use cotenant_core::ownership::Picture;
use cotenant_core::programs::Versions;
use cotenant_core::simulation::{Simulator, StandIn};

use crate::cli::{Format, Global};
use crate::failure::{Exit, Result};
use crate::inputs::{self, InputArgs};
use crate::lookup;
use crate::output::{self, Page, Tone};

/// Say whether a tag is needed, by whom, and what changes without it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  cotenant why kubernetes.io/role/elb                                 The key in general
  cotenant why kubernetes.io/cluster/blue --on subnet-0a1b --live     What removing it there would do
  cotenant why kubernetes.io/cluster/new --on subnet-0a1b --live      For an absent key, what adding it would do
  cotenant why karpenter.sh/discovery snapshot.json                   On everything that has it")]
pub struct Args {
    /// The tag's key
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    key: String,
    /// The resource; repeat it to judge several together [default: all that have the key]
    #[arg(long, value_name = "ID")]
    on: Vec<String>,
    /// The value to try where the key is absent [default: the usual one for the key]
    #[arg(long, requires = "on")]
    value: Option<String>,
    #[command(flatten)]
    inputs: InputArgs,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let given = &args.inputs;
    let is_general = args.on.is_empty()
        && given.inputs.is_empty()
        && !given.aws.live
        && given.aws.history.is_none()
        && given.kubernetes.contexts.is_empty();
    let (answer, picture) = if is_general {
        (WhyAnswer::in_general(&args.key), None)
    } else {
        let picture = inputs::partial_picture(given, global)?;
        // What exists is judged as it is: something that is yet to be made cannot stand in for it.
        let exists = |id: &String| !lookup::find(&picture.estate, id).is_empty();
        let is_about_today = args.on.iter().all(exists) && picture.estate.resources().len() > 0;
        let picture = if is_about_today { picture } else { picture.after_apply().unwrap_or(picture) };
        let mut resources: Vec<Handle> =
            args.on.iter().map(|id| lookup::resource(picture, id)).collect::<Result<_>>()?;
        if args.on.is_empty() {
            let tagged =
                picture.estate.resources().filter(|(_, own)| own.views().any(|(_, tags)| tags.contains(&args.key)));
            resources.extend(tagged.map(|(handle, _)| handle));
        }
        resources.sort();
        resources.dedup();
        (Simulator::new(picture).why(&args.key, &resources, args.value.as_deref()), Some(picture))
    };
    match global.format {
        Format::Json => output::print_answer(&answer)?,
        _ => text(picture, &answer).print()?,
    }
    Ok(answer.coverage.map_or(Exit::Clean, output::exit_for_gaps))
}

fn text(picture: Option<&Picture>, answer: &WhyAnswer) -> Page {
    let mut page = Page::for_stdout();
    if answer.resources.is_empty() {
        add_general(&mut page, answer);
    }
    picture.into_iter().for_each(|picture| add_resources(&mut page, picture, answer));
    page.gap();
    for unseen in &answer.unseen {
        page.labelled(0, (Tone::Warning, "unseen:"), &format!("{}. To settle it, give {}.", unseen.what, unseen.input));
    }
    answer.assumptions.iter().for_each(|assumption| page.labelled(0, (Tone::Note, "note:"), assumption));
    answer.coverage.into_iter().for_each(|coverage| output::add_coverage(&mut page, coverage));
    page
}

fn add_resources(page: &mut Page, picture: &Picture, answer: &WhyAnswer) {
    let mut effects = answer.effects.iter();
    for resource in &answer.resources {
        let tag = format!("`{}={}`", answer.key, resource.value);
        let noun =
            if resource.kind.id_prefix().is_some() { String::new() } else { format!("the {} ", resource.kind.noun()) };
        let account = resource.account.map_or(String::new(), |account| format!(" in {account}"));
        let place = format!("{noun}{}{account}", resource.id);
        let own: Vec<_> = effects.by_ref().take(resource.effect_count).collect();
        let (tone, verdict) = match (resource.present, resource.needed, own.is_empty()) {
            (None, ..) => (Tone::Warning, format!("Whether {place} has `{}` is not known.", answer.key)),
            (Some(true), Some(true), _) if !resource.shuts_out.is_empty() => {
                let victims = list(&resource.shuts_out);
                (Tone::Warning, format!("No known reader needs {tag} on {place}. It shuts {victims} out. Without it:"))
            }
            (Some(true), Some(true), _) if !own.iter().any(|effect| effect.loss) => {
                (Tone::Strong, format!("{tag} on {place} is read, though nothing breaks without it:"))
            }
            (Some(true), Some(true), _) => (Tone::Strong, format!("{tag} on {place} is needed. Without it:")),
            (Some(true), Some(false), _) if !resource.stand_ins.is_empty() => {
                (Tone::Warning, format!("{tag} on {place} is one of a pair. Either is enough, so keep at least one."))
            }
            (Some(true), Some(false), _) if answer.readings.is_empty() && resource.readers.is_empty() => {
                (Tone::Strong, format!("No Kubernetes tool reads {tag} on {place}. Billing or other tools may."))
            }
            (Some(true), Some(false), _) => {
                (Tone::Good, format!("{tag} on {place} is not needed: no known reader acts differently without it."))
            }
            (Some(true), None, _) => {
                (Tone::Warning, format!("Whether {tag} on {place} is needed cannot be told from these inputs."))
            }
            (Some(false), _, false) => (Tone::Strong, format!("{place} does not have the key. With {tag}:")),
            (Some(false), Some(_), true) => (
                Tone::Strong,
                format!("{place} does not have the key, and no known reader would act differently with {tag}."),
            ),
            (Some(false), None, true) => (
                Tone::Warning,
                format!("{place} does not have the key. What {tag} would do cannot be told from these inputs."),
            ),
        };
        page.gap();
        page.paragraph(0, tone, &picture.with_names(&verdict));
        for effect in own {
            let reader =
                effect.cluster.map_or_else(|| effect.reader.clone(), |cluster| format!("{cluster}, {}", effect.reader));
            let label = if effect.loss { (Tone::Error, "loss:  ") } else { (Tone::Note, "change:") };
            let consequence = picture.with_names(&effect.consequence);
            page.labelled(2, label, &format!("{reader}, {}: {consequence}.", effect.when));
        }
        for StandIn { resource, key, reader, consequence } in &resource.stand_ins {
            let text = format!("`{key}` on {resource}. Without both, for {reader}, {consequence}.");
            page.labelled(2, (Tone::Note, "Other half:"), &picture.with_names(&text));
        }
        if !resource.readers.is_empty() {
            page.labelled(2, (Tone::Faint, "Read by:"), &list(&resource.readers));
        }
        if let Some(coverage) = answer.coverage.filter(|_| !resource.managers.is_empty()) {
            let managers = resource.managers.iter().map(|manager| manager.beside_records(coverage));
            page.labelled(2, (Tone::Faint, "Put back by:"), &list(managers));
        }
        if let Some(record) = &resource.recorded {
            page.labelled(2, (Tone::Faint, "Recorded:"), &record.to_string());
        }
    }
}

fn add_general(page: &mut Page, answer: &WhyAnswer) {
    page.line(0, &[(Tone::Strong, answer.key)]);
    page.labelled(
        2,
        (Tone::Faint, "Written by:"),
        answer.writer.as_deref().unwrap_or("no program that cotenant knows"),
    );
    if answer.readings.is_empty() {
        let nobody = "no controller or installer that cotenant knows. A selector, Terraform code or a reader in cotenant.toml still may.";
        page.labelled(2, (Tone::Faint, "Read by:"), nobody);
    }
    for reading in &answer.readings {
        let types: Vec<String> = reading.on.iter().map(|kind| format!("{}s", kind.noun())).collect();
        let types = if types.is_empty() { "anything".to_owned() } else { types.join(", ") };
        let versions =
            if reading.versions == Versions::ALL { String::new() } else { format!(" ({})", reading.versions) };
        page.gap();
        page.labelled(2, (Tone::Faint, "Read by:"), &format!("{}{versions}, on {types}", reading.reader));
        page.labelled(2, (Tone::Faint, "Without it:"), reading.without);
    }
    page.gap();
    match answer.coverage {
        Some(_) => page.paragraph(0, Tone::Strong, "No resource among the inputs has this key."),
        None => page.paragraph(
            0,
            Tone::Faint,
            &format!("For one resource, run `{}`.", command("why", answer.key, "--on ID --live")),
        ),
    }
}
