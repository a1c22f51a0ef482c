mod object;
mod text;

use clap::ValueEnum;
use cotenant_core::answers::{LbAnswer, LbQuestion, Mismatch, NoAnswer};
use cotenant_core::base::words::{flag, list, literals, nearest};
use cotenant_core::base::{Scope, Version};
use cotenant_core::kinds::Kind;
use cotenant_core::ownership::{ClusterId, Picture, Status};
use cotenant_core::programs::Program;
use cotenant_core::programs::load_balancer_controller::GATES;
use cotenant_core::simulation::placement::{BalancerType, Request, Scheme, Site};
use cotenant_core::simulation::{Profile, Simulator};

use crate::cli::{Format, Global};
use crate::failure::{Exit, Failure, Result};
use crate::inputs::{self, InputArgs};
use crate::{lookup, output};

/// Show which subnets a new load balancer would get, and why not the others
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  cotenant lb blue --live                                 With the controller and version that blue runs
  cotenant lb blue --scheme internet-facing --type alb    For a public Ingress
  cotenant lb blue --ingress shop/web                     For one Ingress among the inputs
  cotenant lb new network.json --vpc vpc-0a1b2c3d         For a cluster that does not exist yet
  cotenant lb blue --controller lbc --version 2.12.0      Under another release

Each option defaults to what the inputs say of the cluster. Exit 1: the controller finds no subnets.")]
pub struct Args {
    /// The cluster's name
    cluster: String,
    #[command(flatten)]
    object: object::ObjectArgs,
    /// Who makes the load balancer
    #[arg(long, value_enum)]
    controller: Option<ControllerArg>,
    /// The controller's version; for the cloud provider, that of Kubernetes
    #[arg(long, value_name = "X.Y.Z", value_parser = version)]
    version: Option<Version>,
    /// Who is to reach it [default: the controller's own]
    #[arg(long, value_enum)]
    scheme: Option<SchemeArg>,
    /// The type of load balancer [default: alb, or classic for the cloud provider]
    #[arg(long = "type", value_enum, value_name = "TYPE")]
    balancer_type: Option<TypeArg>,
    /// It has IPv6 addresses too
    #[arg(long)]
    dual_stack: bool,
    /// A feature gate of the load balancer controller; repeatable
    #[arg(long = "gate", value_name = "NAME=BOOL", value_parser = gate)]
    gates: Vec<(String, bool)>,
    #[command(flatten)]
    inputs: InputArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum ControllerArg {
    /// The AWS Load Balancer Controller
    Lbc,
    /// Kubernetes's cloud provider for AWS
    CloudProvider,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum SchemeArg {
    InternetFacing,
    Internal,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum TypeArg {
    Alb,
    Nlb,
    Classic,
}

fn version(text: &str) -> Result<Version, &'static str> {
    Version::parse(text).ok_or("expected a version such as 2.13.0 or 1.31")
}

fn gate(text: &str) -> Result<(String, bool), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=true or NAME=false")?;
    if !GATES.iter().any(|gate| gate.0 == name) {
        return Err(format!("the gates that bear on subnets are {}", list(GATES.iter().map(|gate| gate.0))));
    }
    Ok((name.to_owned(), value.parse().map_err(|_| "the value must be true or false")?))
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let today = inputs::partial_picture(&args.inputs, global)?;
    let has_vpc = |&own: &ClusterId| !today[own].vpcs.is_empty();
    let is_about_today = today.estate.coverage.has_aws() && today.clusters_named(&args.cluster).iter().any(has_vpc);
    let after = today.after_apply();
    let picture = after.filter(|_| !is_about_today).unwrap_or(today);
    let (mut answer, request) = explain(picture, &args)?;
    match after.filter(|_| today.estate.coverage.has_aws()).and_then(|after| explain(after, &args).ok()) {
        Some(_) if !is_about_today => {
            answer.assumptions.push("This is for the network as the next apply leaves it.".to_owned())
        }
        Some((later, _)) if later.subnets != answer.subnets && !later.is_partial => {
            answer.warnings.push(match later.error {
                Some(error) => format!("After the next apply it fails: {error}."),
                None => format!("After the next apply it gets {}.", list(later.subnets)),
            })
        }
        _ => {}
    }
    match global.format {
        Format::Json => output::print_answer(&answer)?,
        _ => text::page(picture, &answer, &request).print()?,
    }
    Ok(if answer.error.is_some() { Exit::ActOn } else { output::exit_for_gaps(answer.coverage) })
}

fn explain<'p>(picture: &'p Picture, args: &Args) -> Result<(LbAnswer<'p>, Request)> {
    let simulator = Simulator::new(picture);
    let cluster = find_cluster(picture, args)?;
    let profile = cluster.map(|cluster| simulator.profile(cluster));
    let vpc = find_vpc(picture, profile, args)?;
    let site = match cluster {
        Some(cluster) => simulator.site(cluster, vpc),
        None => Site { vpc: vpc.to_owned(), scope: Scope::default(), own_subnet: None },
    };
    let question = question(args);
    let (answer, request) = match args.object.named() {
        Some((kind, name)) => (cluster.ok_or(NoAnswer::NotFound(Vec::new())))
            .and_then(|cluster| simulator.explain_object(cluster, &site, &question, kind, name))
            .map_err(|why| object::failure(why, &args.cluster, kind, name))?,
        None => {
            let request = question.request(profile).map_err(failure)?;
            let assumptions = question.assumptions(profile, &request.balancer);
            (LbAnswer { assumptions, ..simulator.explain_placement(&args.cluster, &site, &request) }, request)
        }
    };
    if let Some(unknown) = answer.unknown.as_ref().filter(|_| answer.error.is_some()) {
        return Err(Failure::new(format!("cannot tell: {unknown}"))
            .hint("give the variables with `--var-file`, the modules with `--fetch-modules`, or AWS with `--live`"));
    }
    if answer.is_partial && answer.error.is_some() {
        let unread = answer.considered.iter().map(|own| format!("{}: {}", own.subnet, own.reason)).take(10);
        return Err(Failure::new(format!(
            "cannot tell: the subnets of {vpc}, their tags or their route tables were not all read"
        ))
        .details(unread)
        .maybe_hint(picture.estate.coverage.failures().next().map(|gap| format!("a call failed: {}", gap.subject)))
        .hint("add `--live`, a snapshot, or the output of `aws ec2 describe-subnets` and `describe-route-tables`"));
    }
    Ok((answer, request))
}

/// A network alone shows no clusters, so there any name is answered for.
fn find_cluster(picture: &Picture, args: &Args) -> Result<Option<ClusterId>> {
    let named = picture.clusters_named(&args.cluster);
    let in_vpc: Vec<ClusterId> = named
        .iter()
        .copied()
        .filter(|&own| args.inputs.aws.vpcs.iter().any(|vpc| picture[own].vpcs.contains(vpc)))
        .collect();
    let shows_clusters =
        picture.clusters().any(|(_, cluster)| matches!(cluster.status, Status::Running | Status::Declared));
    match in_vpc[..] {
        [only] => Ok(Some(only)),
        _ if named.is_empty() && !shows_clusters => Ok(None),
        _ if named.len() > 1 && named.iter().all(|&own| picture[own].scope.is_unknown()) => {
            let vpcs = named.iter().flat_map(|&own| &picture[own].vpcs);
            Err(Failure::new(format!(
                "the code declares several clusters called {}, in {}",
                args.cluster,
                literals(vpcs)
            ))
            .hint("pick one with `--vpc`"))
        }
        _ => lookup::cluster(picture, &args.cluster).map(Some),
    }
}

fn find_vpc<'p>(picture: &'p Picture, profile: Option<&Profile<'p>>, args: &Args) -> Result<&'p str> {
    let estate = &picture.estate;
    let of_subnets = estate.of_kind(Kind::Subnet).filter_map(|(_, subnet)| subnet.vpc.as_deref());
    let all: std::collections::BTreeSet<&str> =
        estate.of_kind(Kind::Vpc).map(|(_, vpc)| vpc.id.as_str()).chain(of_subnets).collect();
    let candidates = profile.map(|own| &own.vpcs).filter(|own| !own.is_empty()).unwrap_or(&all);
    match (&args.inputs.aws.vpcs[..], candidates.first()) {
        ([vpc], _) => all.get(vpc.as_str()).copied().ok_or_else(|| {
            let alike = nearest(vpc, all.iter().copied());
            Failure::new(format!("no input tells of the VPC `{vpc}`"))
                .maybe_hint((!alike.is_empty()).then(|| format!("the nearest names: {}", literals(alike))))
        }),
        ([], Some(only)) if candidates.len() == 1 => Ok(only),
        ([], None) => Err(Failure::new("no input tells of a VPC").and_unread(&estate.coverage)),
        ([], Some(first)) => Err(Failure::new(format!("{} may be in any of {}", args.cluster, list(candidates)))
            .hint(format!("pick one with `--vpc`, as in `{}`", flag("--vpc", first)))),
        _ => Err(Failure::new("a load balancer lies in one VPC").hint("give `--vpc` once")),
    }
}

fn question(args: &Args) -> LbQuestion<'_> {
    LbQuestion {
        cluster: &args.cluster,
        controller: args.controller.map(|own| match own {
            ControllerArg::Lbc => Program::LoadBalancerController,
            ControllerArg::CloudProvider => Program::CloudProvider,
        }),
        version: args.version,
        scheme: args.scheme.map(|own| match own {
            SchemeArg::InternetFacing => Scheme::InternetFacing,
            SchemeArg::Internal => Scheme::Internal,
        }),
        balancer_type: args.balancer_type.map(|own| match own {
            TypeArg::Alb => BalancerType::Alb,
            TypeArg::Nlb => BalancerType::Nlb,
            TypeArg::Classic => BalancerType::Classic,
        }),
        is_dual_stack: args.dual_stack,
        gates: &args.gates,
    }
}

fn failure(mismatch: Mismatch) -> Failure {
    let hint = match mismatch {
        Mismatch::NoAlb => "use `--controller lbc`",
        Mismatch::NoClassic => "use `--controller cloud-provider`",
        Mismatch::NoGates => "`--gate` goes with `--controller lbc`",
        Mismatch::NotModelled(_) => {
            "the load balancer controller is modelled from 2.0, and the cloud provider from Kubernetes 1.4"
        }
    };
    Failure::new(mismatch).hint(hint)
}
