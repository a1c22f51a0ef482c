//! Which parts of an instance are secret.

use serde_json::Value;

use super::json::Json;

/// The marked paths of one instance. A list index is a step like any other, spelt as its number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sensitivity(Vec<Vec<String>>);

impl Sensitivity {
    /// From a raw state's list of paths, or from the tree of `true`s that `show -json` prints.
    pub(crate) fn of(marks: Json) -> Self {
        let text = marks.raw();
        let mut paths = Vec::new();
        if text.starts_with('[') {
            paths.extend(marks.items().into_iter().map(|path| path.items().into_iter().map_while(step).collect()));
        } else if text.contains("true") {
            // Marks that cannot be decoded may cover anything.
            collect(&marks.decode().unwrap_or(Value::Bool(true)), &mut Vec::new(), &mut paths);
        }
        // The provider copies `tags` into `tags_all`, and the marks do not follow.
        let under_tags = paths.iter().filter(|path| path.first().is_some_and(|first| first == "tags"));
        let copies: Vec<_> = under_tags.map(|path| [&["tags_all".to_owned()], &path[1..]].concat()).collect();
        paths.extend(copies);
        Self(paths)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each path from the instance's attributes down to a secret value.
    pub fn paths(&self) -> &[Vec<String>] {
        &self.0
    }

    /// Whether the value at `path` is secret, lies inside a secret or holds one.
    pub fn touches(&self, path: &[&str]) -> bool {
        self.0.iter().any(|marked| marked.iter().zip(path).all(|(own, step)| own == step))
    }
}

/// A step that is not understood ends the path, which then covers more.
fn step(step: Json) -> Option<String> {
    let value = step.object().get("value");
    let key = if value.raw().starts_with('{') { value.object().get("value") } else { value };
    key.text().map(String::from).or_else(|| key.number::<u64>().map(|index| index.to_string()))
}

fn collect(tree: &Value, path: &mut Vec<String>, paths: &mut Vec<Vec<String>>) {
    let mut descend = |step: String, inner: &Value| {
        path.push(step);
        collect(inner, path, paths);
        path.pop();
    };
    match tree {
        Value::Object(members) => members.iter().for_each(|(key, inner)| descend(key.clone(), inner)),
        Value::Array(items) => items.iter().enumerate().for_each(|(at, inner)| descend(at.to_string(), inner)),
        Value::Bool(true) => paths.push(path.clone()),
        _ => {}
    }
}
