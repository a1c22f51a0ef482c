//! Which text of an estate is secret.

use rustc_hash::FxHashSet;

use crate::base::Rule;
use crate::base::secret::Secrets;
use crate::estate::Estate;
use crate::facts::code::address::without_keys;
use crate::facts::state::Managed;
use crate::kinds::Kind;
use crate::ownership::Picture;

/// Words that answers are made of. Blanking one would break an answer, and give the word away too.
const OWN_WORDS: &str = "abandoned absent account application auto availability aws classic claim cloudformation cluster \
    contested controller create declared default delete denied edit eksctl elb error failed false fight files gateway hold \
    internal internet-facing karpenter kops kubernetes live main module name named network node noise none note null \
    openshift opentofu owned perpetual private provider public real release replace resource revoke running shared snapshot \
    state stopped subnet tags terraform terragrunt throttled tofu true unknown untag update value warning zone";

impl Picture {
    /// All that no output may hold. `marked` is what the states and plans among the inputs mark.
    pub fn secrets(&self, marked: &Secrets) -> Secrets {
        let mut secrets = marked.clone();
        self.add_values_under_sensitive_keys(&mut secrets);
        // One secret in a `merge` marks the whole map in a state. What the inputs declare openly is not that one.
        if !secrets.is_empty() {
            for text in openly_declared(&self.estate) {
                secrets.remove(text);
            }
        }
        for code in self.estate.roots.iter().filter_map(|root| root.code.as_ref()) {
            secrets.add(&code.secrets);
        }
        if !secrets.is_empty() {
            let words = words_of_answers(&self.estate);
            secrets.retain(|text| !words.contains(&text.to_lowercase()) && !is_identifier(&self.estate, text));
        }
        secrets
    }

    /// AWS and the state may hold an older value than the code, and that one is as secret.
    fn add_values_under_sensitive_keys(&self, secrets: &mut Secrets) {
        let values = self.estate.gather(|handle, resource, values| {
            let keys: FxHashSet<&str> =
                self.estate.state_entries(handle).flat_map(|found| found.sensitive_keys()).collect();
            if keys.is_empty() {
                return;
            }
            let recorded = self.estate.state_entries(handle).filter_map(|found| match &found.entry.manages {
                Managed::Resource(recorded) | Managed::Adopted(recorded) => Some(&recorded.tags),
                _ => None,
            });
            for tags in resource.views().map(|(_, tags)| tags).chain(recorded) {
                values.extend(keys.iter().filter_map(|key| tags.get(key)));
            }
        });
        values.into_iter().for_each(|value| secrets.insert(value));
    }
}

fn openly_declared(estate: &Estate) -> impl Iterator<Item = &str> {
    let in_code = estate.roots.iter().filter_map(|root| root.code.as_ref()).flat_map(|code| {
        let tags = code.resources().iter().flat_map(|resource| resource.declared_tags());
        tags.filter_map(|tag| tag.value.known()).chain(code.eks_clusters.iter().map(String::as_str))
    });
    let in_manifests = estate.manifests.iter().map(|manifest| manifest.cluster.as_str());
    in_code.chain(in_manifests).chain(estate.settings.clusters.keys().map(String::as_str))
}

/// cotenant's own words, and those in the names of folders and blocks, in lower case.
fn words_of_answers(estate: &Estate) -> FxHashSet<String> {
    let mut words: FxHashSet<String> = OWN_WORDS.split(' ').map(str::to_owned).collect();
    let mut add = |name: &str, separators: &[char]| {
        words.extend(name.split(separators).chain([name]).map(str::to_lowercase));
    };
    Kind::ALL.iter().for_each(|kind| add(kind.name(), &['-']));
    Rule::ALL.iter().for_each(|rule| add(rule.name(), &['-']));
    for root in &estate.roots {
        add(&root.name, &['/', '\\']);
        let declared = root.code.iter().flat_map(|code| code.resources()).map(|resource| &*resource.address);
        let recorded = root.state.iter().flat_map(|state| &state.entries).map(|entry| entry.address.as_str());
        declared.chain(recorded).for_each(|address| add(&without_keys(address), &['.']));
    }
    words
}

/// What AWS itself has named. Every value from a parameter store is sensitive, and many are such ids.
fn is_identifier(estate: &Estate, text: &str) -> bool {
    let is_place =
        |scope: &crate::base::Scope| [&scope.account, &scope.region].iter().any(|own| own.as_deref() == Some(text));
    let is_small_number = text.len() <= 5 && text.bytes().all(|byte| byte.is_ascii_digit());
    is_small_number
        || ((Kind::of_id(text).is_some() || text.starts_with("arn:")) && estate.find(text).next().is_some())
        || estate.coverage.scopes.iter().any(|covered| is_place(&covered.scope))
        || estate.zone(text).is_some()
}
