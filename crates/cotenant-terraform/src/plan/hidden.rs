//! What the code's locals and `dynamic` blocks refer to. A plan records neither.

use rustc_hash::FxHashMap;

use crate::code::syntax::{Body, Expr, ExprKind, Step};
use crate::code::tree::Tree;
use crate::code::{Reader, RootRequest};

#[derive(Debug, Default)]
pub struct HiddenReferences {
    /// By module, as `module.a.` or the empty string. Each has the references of `local.NAME` and
    /// of `TYPE.NAME.BLOCK`, as the module spells them.
    pub(super) by_module: FxHashMap<String, Vec<(String, Vec<String>)>>,
}

impl HiddenReferences {
    /// Those of every module that is on this machine; none when the code is broken.
    pub fn read(reader: &Reader, request: &RootRequest) -> Option<Self> {
        /// Modules that each call the next several times multiply.
        const MOST_MODULES: usize = 10_000;
        let (root, mut hidden) = (Tree::root(reader, request).ok()?, Self::default());
        let mut pending = vec![(String::new(), &root)];
        while let Some((prefix, tree)) = pending.pop().filter(|_| hidden.by_module.len() < MOST_MODULES) {
            let module = &tree.module;
            let locals =
                module.locals.iter().map(|(name, local)| (format!("local.{name}"), references(vec![&local.value])));
            let blocks = module.resources.all.iter().flat_map(|(address, resource)| {
                let nested = resource
                    .body
                    .blocks
                    .iter()
                    .filter(|block| *block.kind == *"dynamic" || !block.body.blocks.is_empty());
                nested.map(move |block| {
                    // The block's content may use `each.value`.
                    let mut expressions = Vec::from_iter(resource.body.value("for_each"));
                    add_expressions(&block.body, &mut expressions);
                    (format!("{address}.{}", block.makes()), references(expressions))
                })
            });
            for (at, (name, _)) in module.calls.all.iter().enumerate() {
                pending.extend(tree.child(at, reader).ok()?.map(|child| (format!("{prefix}module.{name}."), child)));
            }
            hidden.by_module.insert(prefix, locals.chain(blocks).collect());
        }
        Some(hidden)
    }
}

fn add_expressions<'a>(body: &'a Body, expressions: &mut Vec<&'a Expr>) {
    expressions.extend(body.attributes.iter().map(|attribute| &attribute.value));
    body.blocks.iter().for_each(|block| add_expressions(&block.body, expressions));
}

/// Each reference without its indexes, so that `module.a[0].id` reads `module.a.id`.
fn references(mut pending: Vec<&Expr>) -> Vec<String> {
    let mut references = Vec::new();
    while let Some(expression) = pending.pop() {
        if let ExprKind::Traversal(start, steps) = &expression.kind
            && let ExprKind::Name(first) = &start.kind
        {
            let names = steps.iter().filter_map(|step| match step {
                Step::Attribute(name) => Some(&**name),
                _ => None,
            });
            references.push(std::iter::once(&**first).chain(names).collect::<Vec<_>>().join("."));
        }
        expression.for_each_child(|child| pending.push(child));
    }
    references
}
