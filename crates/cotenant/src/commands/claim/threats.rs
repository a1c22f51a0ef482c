//! Says where Terraform would strip a claim's tags, and what protects them.

use std::collections::{BTreeMap, BTreeSet};

use cotenant_core::claims::claim::Threat;
use cotenant_core::ownership::Picture;
use cotenant_core::words::{list, literals};

pub(super) fn notes(_picture: &Picture, threats: &[Threat]) -> Vec<String> {
    let mut by_root: BTreeMap<_, (BTreeSet<&str>, BTreeSet<&str>)> = BTreeMap::new();
    for threat in threats {
        let (keys, addresses) = by_root.entry((&threat.manager.root.name, threat.is_certain)).or_default();
        keys.insert(&threat.key);
        addresses.insert(&threat.manager.entry.address);
    }
    let notes = by_root.into_iter().map(|((root, is_certain), (keys, addresses))| {
        let (keys, addresses) = (literals(keys), list(addresses));
        let apply = if root == "." { "The next Terraform apply".into() } else { format!("The next Terraform apply in {root}") };
        if is_certain {
            format!("{apply} would take {keys} off {addresses} again. Once the claim is applied, `cotenant fix` prevents that.")
        } else {
            format!("{apply} may take {keys} off {addresses} again. Add its code to the inputs to find out.")
        }
    });
    notes.collect()
}
