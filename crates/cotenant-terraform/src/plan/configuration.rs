//! The `configuration` of a plan: providers' constants, and what refers to what.

use cotenant_core::facts::code::address::without_keys;
use cotenant_core::facts::plan::{Block, Change, Configuration, GUESS, ProviderSettings};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::HiddenReferences;
use crate::state::json::{Json, Object};

/// The outer levels. Each takes a pass over all of the configuration, and needs nothing else of the plan.
pub(super) struct Outline<'a> {
    providers: Object<'a>,
    root: Object<'a>,
    calls: Object<'a>,
}

impl<'a> Outline<'a> {
    pub fn of(configuration: Json<'a>) -> Self {
        let members = configuration.object();
        let root = members.get("root_module").object();
        Self { providers: members.get("provider_config").object(), calls: root.block("module_calls"), root }
    }
}

pub(super) fn read(
    Outline { providers, root, calls }: &Outline,
    relevant_attributes: Json,
    changes: &[Change],
    has_outputs: bool,
    hidden: impl FnOnce() -> Option<HiddenReferences>,
) -> Configuration {
    let has_reads = changes.iter().any(|change| change.is_data);
    let with_unknowns = changes.iter().filter(|change| change.attributes.iter().any(|own| own.unknown.is_some()));
    let relevant =
        relevant_attributes.items().into_iter().filter_map(|own| Some(without_keys(&own.object().text("resource")?)));
    let relevant = (has_reads && !relevant_attributes.is_null()).then(|| relevant.collect());
    let mut walk = Walk {
        read: Configuration::default(),
        has_reads,
        with_unknowns: &with_unknowns.map(|change| without_keys(&change.address)).collect(),
        relevant: relevant.as_ref(),
        hidden: &has_reads.then(hidden).flatten().unwrap_or_default(),
    };
    walk.read.is_from_code = true;
    walk.module("", root, calls);
    if has_outputs {
        for (name, output) in root.block("outputs").members() {
            let place = place_of_headers(output.object().get("expression"));
            walk.read.header_outputs.extend(place.map(|place| (format!("output.{name}"), place)));
        }
    }
    walk.read.providers =
        providers.members().map(|(key, provider)| (key.to_owned(), settings(&provider.object()))).collect();
    walk.read
}

fn place_of_headers(expression: Json) -> Option<&'static str> {
    let mut references = Vec::new();
    references_in(expression, &mut references);
    let [only] = &references[..] else { return None };
    match without_keys(only).split('.').collect::<Vec<_>>()[..] {
        ["data", "http", _] => Some("/response_headers"),
        ["data", "http", _, "response_headers"] => Some(""),
        _ => None,
    }
}

fn settings(provider: &Object) -> ProviderSettings {
    let expressions = provider.block("expressions");
    let ignored = |name| {
        expressions.blocks("ignore_tags").iter().flat_map(|own| own.block(name).texts("constant_value")).collect()
    };
    let defaults = expressions.block("default_tags").block("tags").block("constant_value");
    ProviderSettings {
        ignored_keys: ignored("keys"),
        ignored_prefixes: ignored("key_prefixes"),
        default_keys: defaults.members().map(|(key, _)| key.to_owned()).collect(),
        version_constraint: provider.text("version_constraint"),
    }
}

struct Walk<'w> {
    read: Configuration,
    has_reads: bool,
    with_unknowns: &'w FxHashSet<String>,
    /// The blocks that feed some change or output. Plans before Terraform 1.2 do not tell.
    relevant: Option<&'w FxHashSet<String>>,
    hidden: &'w HiddenReferences,
}

impl Walk<'_> {
    /// `prefix` is the module's address and a dot, or nothing.
    fn module(&mut self, prefix: &str, module: &Object, calls: &Object) {
        // All that a local of this module could refer to.
        let mut in_reach = Vec::new();
        for resource in module.blocks("resources") {
            let address = format!("{prefix}{}", resource.get("address").text().unwrap_or_default());
            let is_data = resource.get("mode").text().is_some_and(|mode| mode == "data");
            let mut block = block(prefix, &resource);
            if self.with_unknowns.contains(&address) || (is_data && self.has_reads) {
                for (name, expression) in resource.block("expressions").members() {
                    block.arguments.push(name.to_owned());
                    let node = if is_data { address.clone() } else { format!("{address}.{name}") };
                    self.refer(node, prefix, expression, &resource);
                }
            } else if self.has_reads && !is_data {
                // A read that is over by the end of the plan leaves no unknown value behind.
                for (name, expression) in
                    resource.block("expressions").members().filter(|(_, own)| own.raw().contains("\"data."))
                {
                    self.refer(format!("{address}.{name}"), prefix, expression, &resource);
                }
            }
            if is_data && self.relevant.is_none_or(|relevant| relevant.contains(&address)) {
                in_reach.push(address.clone());
            }
            self.read.blocks.insert(address, block);
        }
        if self.has_reads {
            for (name, output) in module.block("outputs").members() {
                let node = format!("{prefix}output.{name}");
                self.refer(node.clone(), prefix, output.object().get("expression"), &Object::default());
                self.read.references.entry(prefix.trim_end_matches('.').to_owned()).or_default().push(node);
            }
        }
        let calls: Vec<_> = calls.members().map(|(name, call)| (format!("{prefix}module.{name}"), call)).collect();
        let inner: Vec<_> =
            calls.par_iter().map(|(address, call)| self.call(prefix, address, &call.object())).collect();
        for read in inner {
            self.read.is_from_code &= read.is_from_code;
            self.read.blocks.extend(read.blocks);
            for (from, nodes) in read.references {
                self.read.references.entry(from).or_default().extend(nodes);
            }
        }
        in_reach.extend(calls.into_iter().map(|(address, _)| address));
        if self.has_reads {
            in_reach.extend(module.block("variables").members().map(|(name, _)| format!("{prefix}var.{name}")));
            self.read.references.insert(format!("{prefix}{GUESS}"), in_reach);
            self.add_hidden(prefix);
        }
    }

    /// What one `module` block adds.
    fn call(&self, prefix: &str, address: &str, call: &Object) -> Configuration {
        let mut walk = Self { read: Configuration { is_from_code: true, ..Configuration::default() }, ..*self };
        if self.has_reads {
            for (input, expression) in call.block("expressions").members() {
                walk.refer(format!("{address}.var.{input}"), prefix, expression, call);
            }
        }
        let module = call.block("module");
        walk.module(&format!("{address}."), &module, &module.block("module_calls"));
        walk.read.blocks.insert(address.to_owned(), block(prefix, call));
        walk.read
    }

    fn add_hidden(&mut self, prefix: &str) {
        let Some(hidden) = self.hidden.by_module.get(prefix) else {
            self.read.is_from_code = false;
            return;
        };
        for (name, references) in hidden {
            // A data source is one node, with all its blocks.
            let name = if name.starts_with("data.") {
                name.rsplit_once('.').map_or(&**name, |(block, _)| block)
            } else {
                name
            };
            let nodes = references.iter().filter_map(|reference| node(prefix, reference));
            self.read.references.entry(format!("{prefix}{name}")).or_default().extend(nodes);
        }
    }

    fn refer(&mut self, from: String, prefix: &str, expression: Json, holder: &Object) {
        let mut references = Vec::new();
        references_in(expression, &mut references);
        if references.iter().any(|reference| reference.starts_with("each.value")) {
            references_in(holder.get("for_each_expression"), &mut references);
        }
        let sees_locals = self.hidden.by_module.contains_key(prefix);
        let nodes = references.iter().filter_map(|reference| match reference.starts_with("local.") && !sees_locals {
            true => Some(format!("{prefix}{GUESS}")),
            false => node(prefix, reference),
        });
        self.read.references.entry(from).or_default().extend(nodes);
    }
}

fn block(prefix: &str, block: &Object) -> Block {
    let awaited = |target: &String| {
        let target = node(prefix, target)?;
        Some(target.rsplit_once(".output.").map_or(target.clone(), |(module, _)| module.to_owned()))
    };
    Block {
        provider: block.text("provider_config_key").unwrap_or_default(),
        depends_on: block.texts("depends_on").iter().filter_map(awaited).collect(),
        arguments: Vec::new(),
    }
}

/// The references of an expression, or of all those in nested blocks.
fn references_in(expression: Json, references: &mut Vec<String>) {
    expression.items().into_iter().for_each(|block| references_in(block, references));
    for (name, inner) in expression.object().members() {
        match name {
            "constant_value" => {}
            "references" if inner.items().iter().all(|item| item.text().is_some()) => {
                // Terraform follows each reference with its own shorter forms, down to the whole module.
                let mut longer = String::new();
                for reference in inner.items().into_iter().filter_map(Json::text) {
                    if !longer.strip_prefix(&*reference).is_some_and(|rest| rest.starts_with(['.', '['])) {
                        references.push(reference.to_string());
                    }
                    longer = reference.into_owned();
                }
            }
            _ => references_in(inner, references),
        }
    }
}

/// The node that a reference in a module means.
fn node(prefix: &str, reference: &str) -> Option<String> {
    let reference = without_keys(reference);
    let parts: Vec<&str> = reference.split('.').collect();
    Some(match parts[..] {
        ["each" | "count" | "path" | "terraform" | "self", ..] | [] | [_] => return None,
        ["module", name, output, ..] => format!("{prefix}module.{name}.output.{output}"),
        ["data", data_type, name, ..] => format!("{prefix}data.{data_type}.{name}"),
        [first, second, ..] => format!("{prefix}{first}.{second}"),
    })
}
