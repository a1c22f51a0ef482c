//! Finds the expressions that fail when a data source's result lacks a tag.

use super::source::Site;
use super::syntax::{Body, Expr, ExprKind, Step};

/// `data.aws_subnet.a.tags["key"]`, or the same through `lookup`, a `for` or `each.value`.
#[derive(Debug)]
pub(crate) struct TagIndex {
    /// As `data.aws_subnet.a`.
    pub source: String,
    pub key: Expr,
    pub site: Site,
}

/// A name that stands for each instance of a data source, and that data source.
type Alias<'a> = (&'a str, String);

pub(crate) fn find(body: &Body, found: &mut Vec<TagIndex>) {
    in_body(body, &mut Vec::new(), found);
}

fn in_body<'a>(body: &'a Body, aliases: &mut Vec<Alias<'a>>, found: &mut Vec<TagIndex>) {
    for attribute in &body.attributes {
        in_expression(&attribute.value, aliases, found);
    }
    for block in &body.blocks {
        let outer = aliases.len();
        let name = if *block.kind == *"dynamic" { block.label(0) } else { "each" };
        aliases.extend(block.body.value("for_each").and_then(instances_of).map(|source| (name, source)));
        in_body(&block.body, aliases, found);
        aliases.truncate(outer);
    }
}

fn in_expression<'a>(expression: &'a Expr, aliases: &mut Vec<Alias<'a>>, found: &mut Vec<TagIndex>) {
    let outer = aliases.len();
    let mut add = |source, key| found.push(TagIndex { source, key, site: expression.site });
    match &expression.kind {
        ExprKind::Call(call) => match (call.name.as_str(), &call.arguments[..]) {
            ("try" | "can", _) => return,
            ("lookup", [map, key]) => {
                if let Some((source, [])) = after_tags(map, aliases) {
                    add(source, key.clone());
                }
            }
            _ => {}
        },
        ExprKind::Traversal(..) => match after_tags(expression, aliases) {
            Some((source, [Step::Index(key), ..])) => add(source, key.clone()),
            Some((source, [Step::Attribute(key), ..])) => {
                add(source, Expr { kind: ExprKind::String(key.clone()), site: expression.site });
            }
            _ => {}
        },
        ExprKind::For(each) => aliases.extend(instances_of(&each.collection).map(|source| (&*each.value_name, source))),
        _ => {}
    }
    expression.for_each_child(|child| in_expression(child, aliases, found));
    aliases.truncate(outer);
}

/// The data source whose instances an expression lists.
fn instances_of(expression: &Expr) -> Option<String> {
    match (&expression.kind, &expression.names()[..]) {
        (ExprKind::Call(call), _) if call.name == "values" => instances_of(call.arguments.first()?),
        (ExprKind::Traversal(..), &["data", kind, name]) => Some(format!("data.{kind}.{name}")),
        _ => None,
    }
}

/// The data source whose `tags` a traversal reaches, and the steps that follow.
fn after_tags<'a>(expression: &'a Expr, aliases: &[Alias]) -> Option<(String, &'a [Step])> {
    let ExprKind::Traversal(_, steps) = &expression.kind else { return None };
    let (source, rest) = match expression.names()[..] {
        ["data", kind, name, ..] => (format!("data.{kind}.{name}"), &steps[2..]),
        [first, ..] => (aliases.iter().rev().find(|(name, _)| *name == first)?.1.clone(), &steps[..]),
        [] => return None,
    };
    let at = rest.iter().position(|step| matches!(step, Step::Attribute(name) if **name != *"value"))?;
    let is_tags = matches!(&rest[at], Step::Attribute(name) if **name == *"tags");
    (is_tags && source.starts_with("data.aws_")).then(|| (source, &rest[at + 1..]))
}
