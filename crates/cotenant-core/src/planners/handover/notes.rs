//! What the two clusters' installers do next with a network that has been handed over.

use std::collections::BTreeSet;

use crate::base::tags::cluster_key;
use crate::base::words::command;
use crate::changes::Draft;
use crate::estate::Handle;
use crate::kinds::Kind;
use crate::ownership::{ClusterId, Status};
use crate::programs::Installer;
use crate::simulation::{Edit, Simulator};

/// No `heir` stands for Terraform.
pub(super) fn add(
    draft: &mut Draft,
    simulator: &Simulator,
    cluster: ClusterId,
    heir: Option<ClusterId>,
    edits: &[Edit],
) {
    let (picture, own) = (simulator.picture, &simulator.picture[cluster]);
    if draft.steps().is_empty() {
        return draft.note(format!("{} owns no part of the network that anything else relies on.", own.name));
    }
    if own.installer == Some(Installer::Kops) && own.status != Status::Absent {
        draft.note(format!(
            "Name what is handed over in the manifest of {} (`networkID`, `subnets[].id`, `subnets[].egress`) before the next \
             `kops update cluster`, or kops claims it again or builds it anew.",
            own.name
        ));
    }
    let Some(heir) = heir else {
        return draft.note(
            "Apply this first. Then `terraform plan -generate-config-out=network.tf` writes the code for the import \
             blocks. Keep the `shared` keys in that code, or ignore them: the next apply removes any tag that it lacks.",
        );
    };
    let name = &picture[heir].name;
    let handed: BTreeSet<Handle> = edits.iter().map(Edit::resource).collect();
    draft.note(next_update(simulator, heir, &handed));
    if picture.manifests(heir).next().is_some() {
        draft.note(format!(
            "While the manifest of {name} names a resource as pre-existing, cotenant leaves its owner unknown and never deletes it."
        ));
    }
    let retags = |kind: Kind| handed.iter().any(|&own| picture.estate[own].kind() == kind);
    if retags(Kind::Subnet) {
        let lb = command("lb", name, "");
        draft.note(format!("Subnets with its key are preferred for load balancers: compare `{lb}` before and after."));
    }
    if retags(Kind::RouteTable) {
        draft.note(format!(
            "If {name} uses cloud routes (kubenet), set `RouteTableID`: its route controller accepts only one table with its key."
        ));
    }
}

fn next_update(simulator: &Simulator, heir: ClusterId, handed: &BTreeSet<Handle>) -> String {
    let name = &simulator.picture[heir].name;
    match simulator.profile(heir).installer {
        Some(Installer::Kops) => next_kops_update(simulator, heir, handed),
        Some(Installer::ClusterApi) => format!(
            "At its next update, Cluster API takes a VPC with its `owned` key for one that it manages: it may add \
             gateways and route tables there, and it deletes the network with {name}."
        ),
        Some(Installer::Openshift) => format!(
            "The next update of {name} leaves these tags alone. `openshift-install destroy` takes all this with {name}, \
             and empties a VPC that it owns."
        ),
        Some(installer @ (Installer::Eks | Installer::Eksctl | Installer::KubeAws)) => format!(
            "The next update of {name} leaves these tags alone, and {} never deletes any of this. Nothing maintains it \
             from now on; `--to terraform` gives it a manager.",
            installer.name()
        ),
        None => format!(
            "The installer of {name} is not known. Its next update may turn `owned` back into `shared` on what it \
             borrows, and it may delete the rest along with {name}. Add its manifest to the inputs to find out."
        ),
    }
}

/// kops writes `shared` on each subnet, NAT gateway and address that its manifest names, and nothing on the rest.
fn next_kops_update(simulator: &Simulator, heir: ClusterId, handed: &BTreeSet<Handle>) -> String {
    let (picture, estate) = (simulator.picture, &simulator.picture.estate);
    let (name, key) = (&picture[heir].name, cluster_key(&picture[heir].name));
    let mut reverted = BTreeSet::new();
    for manifest in picture.manifests(heir) {
        let is_tagged =
            |kind| matches!(kind, Kind::NatGateway | Kind::Address) || (kind == Kind::Subnet && manifest.tags_subnets);
        let named = manifest.borrowed.iter().filter(|named| is_tagged(named.kind));
        reverted.extend(named.filter_map(|named| estate.resolve(&picture[heir].scope, named.kind, &named.id)));
    }
    let reverted = match picture.manifests(heir).next() {
        Some(_) => simulator.ids(reverted.intersection(handed).copied()),
        None => "each subnet, NAT gateway and address that its manifest names".into(),
    };
    if reverted.is_empty() {
        return format!(
            "The next `kops update cluster` of {name} leaves these tags alone. `kops delete cluster` may take all this with {name}."
        );
    }
    format!(
        "The next `kops update cluster` of {name} turns `{key}` back into `shared` on {reverted}, which then have no \
         owner. The rest stays `owned`, so `kops delete cluster` goes after it with {name}. For an owner that lasts, use \
         `--to terraform`."
    )
}
