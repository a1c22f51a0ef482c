//! HCL's own notation, parsed by `hcl-edit`.

use std::sync::{Arc, LazyLock};

use hcl_edit::expr::{Expression, ObjectKey, TraversalOperator};
use hcl_edit::template::{Directive, Element, Strip};
use hcl_edit::{Span, parser, structure};
use regex::Regex;

use super::{Attribute, Block, Body, Call, Expr, ExprKind, For, Step};
use crate::code::source::Site;

/// What is wrong, and at which byte.
pub(crate) type SyntaxError = (usize, String);

/// Parses a whole file. `file` is any site in it.
pub(crate) fn parse_body(text: &str, file: Site) -> Result<Body, SyntaxError> {
    let parsed =
        parser::parse_body(text).or_else(|error| parser::parse_body(&with_old_maps_assigned(text)).or(Err(error)));
    match parsed {
        Ok(body) => Ok(Lowering { file, has_spans: true }.body(&body)),
        Err(error) => Err((error.location().offset(), error.message().to_owned())),
    }
}

/// Parses an expression that was held in a string. All of it is placed at `site`.
pub(crate) fn parse_expression(text: &str, site: Site) -> Option<Expr> {
    Some(Lowering { file: site, has_spans: false }.expression(&parser::parse_expr(text.trim()).ok()?, site))
}

pub(crate) fn parse_template(text: &str, site: Site) -> Option<Expr> {
    Some(Lowering { file: site, has_spans: false }.whole_template(parser::parse_template(text).ok()?.iter(), site))
}

/// Before 0.12 a map could be written as a block, `tags { "a/b" = "c" }`, which no longer parses.
/// Turning the space into `=` keeps every offset.
fn with_old_maps_assigned(text: &str) -> String {
    static OLD_MAP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^([ \t]*(?:tags|volume_tags|default|vars|triggers|variables|providers|[a-z_]+_tags)) \{")
            .expect("the pattern is valid")
    });
    let assigned = OLD_MAP.replace_all(text, |found: &regex::Captures| match found[1].trim_start() {
        "default_tags" | "ignore_tags" => found[0].to_owned(),
        _ => format!("{}={{", &found[1]),
    });
    assigned.into_owned()
}

struct Lowering {
    file: Site,
    has_spans: bool,
}

impl Lowering {
    fn site(&self, node: &impl Span, around: Site) -> Site {
        node.span().filter(|_| self.has_spans).map_or(around, |span| self.file.with(span))
    }

    fn body(&self, body: &structure::Body) -> Body {
        let attributes = body.attributes().map(|attribute| {
            let value = self.expression(&attribute.value, self.file);
            let site = self.site(attribute, value.site);
            Arc::new(Attribute { name: attribute.key.as_str().into(), value, site })
        });
        let blocks = body.blocks().map(|block| {
            let site = self.site(block, self.file);
            let last_word = block.labels.last().map_or(self.site(&block.ident, site), |label| self.site(label, site));
            Arc::new(Block {
                kind: block.ident.as_str().into(),
                labels: block.labels.iter().map(|label| label.as_str().into()).collect(),
                body: self.body(&block.body),
                site,
                header: Site { end: last_word.end, ..site },
            })
        });
        Body { attributes: attributes.collect(), blocks: blocks.collect() }
    }

    fn expression(&self, expression: &Expression, around: Site) -> Expr {
        let site = self.site(expression, around);
        let lower = |inner: &Expression| self.expression(inner, site);
        let kind = match expression {
            Expression::Null(_) => ExprKind::Null,
            Expression::Bool(flag) => ExprKind::Bool(*flag.value()),
            Expression::Number(number) => ExprKind::Number(number.value().as_f64().unwrap_or_default()),
            Expression::String(text) => ExprKind::String(text.as_str().into()),
            Expression::Array(items) => ExprKind::List(items.iter().map(lower).collect()),
            Expression::Object(object) => {
                ExprKind::Object(object.iter().map(|(key, value)| (self.key(key, site), lower(value.expr()))).collect())
            }
            Expression::StringTemplate(template) => return self.whole_template(template.iter(), site),
            Expression::HeredocTemplate(heredoc) => return self.whole_template(heredoc.template.iter(), site),
            Expression::Parenthesis(group) => ExprKind::Group(Box::new(lower(group.inner()))),
            Expression::Variable(name) => ExprKind::Name(name.as_str().into()),
            Expression::Conditional(choice) => {
                ExprKind::Conditional(Box::new([&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(lower)))
            }
            Expression::FuncCall(call) => {
                let words = call.name.namespace.iter().chain([&call.name.name]).map(|word| word.as_str());
                let name = words.collect::<Vec<_>>().join("::");
                let arguments = call.args.iter().map(lower).collect();
                ExprKind::Call(Box::new(Call { name, arguments, expands: call.args.expand_final() }))
            }
            Expression::Traversal(traversal) => {
                let steps = traversal.operators.iter().map(|operator| match operator.value() {
                    TraversalOperator::AttrSplat(_) => Step::AttributeSplat,
                    TraversalOperator::FullSplat(_) => Step::FullSplat,
                    TraversalOperator::GetAttr(name) => Step::Attribute(name.as_str().into()),
                    TraversalOperator::Index(index) => Step::Index(lower(index)),
                    TraversalOperator::LegacyIndex(index) => Step::LegacyIndex(*index.value() as usize),
                });
                ExprKind::Traversal(Box::new(lower(&traversal.expr)), steps.collect())
            }
            Expression::UnaryOp(operation) => {
                ExprKind::Unary(*operation.operator.value(), Box::new(lower(&operation.expr)))
            }
            Expression::BinaryOp(operation) => ExprKind::Binary(
                *operation.operator.value(),
                Box::new([&operation.lhs_expr, &operation.rhs_expr].map(lower)),
            ),
            Expression::ForExpr(each) => ExprKind::For(Box::new(For {
                key_name: each.intro.key_var.as_ref().map(|name| name.as_str().into()),
                value_name: each.intro.value_var.as_str().into(),
                collection: lower(&each.intro.collection_expr),
                key: each.key_expr.as_ref().map(lower),
                value: lower(&each.value_expr),
                condition: each.cond.as_ref().map(|condition| lower(&condition.expr)),
                groups: each.grouping,
            })),
        };
        Expr { kind, site }
    }

    fn key(&self, key: &ObjectKey, around: Site) -> Expr {
        let site = self.site(key, around);
        match key {
            ObjectKey::Ident(name) => Expr { kind: ExprKind::String(name.as_str().into()), site },
            ObjectKey::Expression(expression) => self.expression(expression, site),
        }
    }

    /// A template that is one interpolation gives that value as it is, whatever its type.
    fn whole_template<'a>(&self, elements: impl Iterator<Item = &'a Element>, site: Site) -> Expr {
        let elements: Vec<&Element> = elements.collect();
        match elements[..] {
            [Element::Interpolation(only)] => {
                Expr { kind: ExprKind::Group(Box::new(self.expression(&only.expr, site))), site }
            }
            _ => self.template(elements.into_iter(), Strip::None, Strip::None, site),
        }
    }

    /// `before` and `after` are the markers around it, whose `~` strips white space from its ends.
    fn template<'a>(
        &self,
        elements: impl Iterator<Item = &'a Element>,
        before: Strip,
        after: Strip,
        site: Site,
    ) -> Expr {
        let elements: Vec<&Element> = elements.collect();
        let markers = |element: &Element| match element {
            Element::Literal(_) => (Strip::None, Strip::None),
            Element::Interpolation(interpolation) => (interpolation.strip, interpolation.strip),
            Element::Directive(directive) => match &**directive {
                Directive::If(choice) => (choice.if_expr.strip, choice.endif_expr.strip),
                Directive::For(each) => (each.for_expr.strip, each.endfor_expr.strip),
            },
        };
        let parts = elements.iter().enumerate().map(|(at, element)| match element {
            Element::Literal(text) => {
                let mut text = text.as_str();
                if at.checked_sub(1).map_or(before, |previous| markers(elements[previous]).1).strip_end() {
                    text = text.trim_start();
                }
                if elements.get(at + 1).map_or(after, |next| markers(next).0).strip_start() {
                    text = text.trim_end();
                }
                Expr { kind: ExprKind::String(text.replace("\r\n", "\n").into()), site }
            }
            Element::Interpolation(interpolation) => self.expression(&interpolation.expr, site),
            Element::Directive(directive) => self.directive(directive, site),
        });
        Expr { kind: ExprKind::Template(parts.collect()), site }
    }

    fn directive(&self, directive: &Directive, site: Site) -> Expr {
        let kind = match directive {
            Directive::If(choice) => {
                let (start, end) = (&choice.if_expr, choice.endif_expr.strip);
                let middle = choice.else_expr.as_ref().map_or(end, |otherwise| otherwise.strip);
                let otherwise = choice.else_expr.iter().flat_map(|otherwise| otherwise.template.iter());
                ExprKind::Conditional(Box::new([
                    self.expression(&start.cond_expr, site),
                    self.template(start.template.iter(), start.strip, middle, site),
                    self.template(otherwise, middle, end, site),
                ]))
            }
            Directive::For(each) => {
                let start = &each.for_expr;
                let list = ExprKind::For(Box::new(For {
                    key_name: start.key_var.as_ref().map(|name| name.as_str().into()),
                    value_name: start.value_var.as_str().into(),
                    collection: self.expression(&start.collection_expr, site),
                    key: None,
                    value: self.template(start.template.iter(), start.strip, each.endfor_expr.strip, site),
                    condition: None,
                    groups: false,
                }));
                ExprKind::Joined(Box::new(Expr { kind: list, site }))
            }
        };
        Expr { kind, site }
    }
}
