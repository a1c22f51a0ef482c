//! What names say of a cluster. A name shows use at most, and never ownership.

use rustc_hash::FxHashMap;

use crate::kinds::{Kind, Resource};

/// The log groups that EKS and Container Insights make: what stands before the cluster's name, and what after.
const LOG_GROUPS: [(&str, &[&str]); 2] = [
    ("/aws/eks/", &["cluster"]),
    ("/aws/containerinsights/", &["application", "dataplane", "host", "performance", "prometheus"]),
];

/// The cluster that a log group is made for, where its name has the form that AWS gives it.
pub(crate) fn cluster_in_name(resource: &Resource) -> Option<&str> {
    LOG_GROUPS.iter().filter(|_| resource.kind() == Kind::LogGroup).find_map(|(start, ends)| {
        let (cluster, end) = resource.id.strip_prefix(start)?.split_once('/')?;
        (!cluster.is_empty() && ends.contains(&end)).then_some(cluster)
    })
}

/// Whether the cluster's name is a word of the text, or several. kops writes dashes for its dots.
pub(crate) fn is_named_after(text: &str, cluster: &str) -> bool {
    let has = |name: &str| places(text, name, char::is_alphanumeric).next().is_some();
    has(cluster) || (cluster.contains('.') && has(&cluster.replace('.', "-")))
}

/// Clusters' names, for asking [`is_named_after`] of them all at once.
pub(crate) struct ClusterNames<'a> {
    by_spelling: FxHashMap<String, Vec<&'a str>>,
    longest: usize,
}

impl<'a> ClusterNames<'a> {
    pub(crate) fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut by_spelling: FxHashMap<String, Vec<&str>> = FxHashMap::default();
        for name in names {
            for spelling in [name.to_owned(), name.replace('.', "-")] {
                by_spelling.entry(spelling).or_default().push(name);
            }
        }
        let longest = by_spelling.keys().map(String::len).max().unwrap_or_default();
        Self { by_spelling, longest }
    }

    /// The longest name that the text is named after.
    pub(crate) fn longest_in(&self, text: &str) -> Option<&'a str> {
        let gaps = || text.char_indices().filter(|(_, own)| !own.is_alphanumeric());
        let starts = [0].into_iter().chain(gaps().map(|(at, gap)| at + gap.len_utf8()));
        let ends: Vec<usize> = gaps().map(|(at, _)| at).chain([text.len()]).collect();
        let spans = starts.enumerate().flat_map(|(word, start)| {
            ends[word..].iter().map(move |&end| &text[start..end]).take_while(|span| span.len() <= self.longest)
        });
        spans.filter_map(|span| self.by_spelling.get(span)).flatten().copied().max_by_key(|&name| (name.len(), name))
    }
}

/// Where `name` stands in the text with nothing on either side that `continues` it.
pub(crate) fn places<'t>(text: &'t str, name: &'t str, continues: fn(char) -> bool) -> impl Iterator<Item = usize> {
    let starts = text.match_indices(name).map(|(at, _)| at);
    starts.filter(move |&at| !text[..at].ends_with(continues) && !text[at + name.len()..].starts_with(continues))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn asking_all_names_at_once_finds_the_longest(
            names in prop::collection::vec("(a|bc|é)([-.](d|ef))?(-g)?", 0..6),
            text in "((a|bc|é|d|ef|g)[-.—]?){0,8}",
        ) {
            let names = || names.iter().map(String::as_str);
            let one_by_one = names().filter(|name| is_named_after(&text, name)).max_by_key(|&name| (name.len(), name));
            prop_assert_eq!(ClusterNames::new(names()).longest_in(&text), one_by_one);
        }
    }
}
