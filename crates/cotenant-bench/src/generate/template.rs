//! JSON made from templates, which keeps the fields in the order that the real tools print them.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

pub type Values<'a> = [(&'a str, &'a str)];
pub type Tags = BTreeMap<String, String>;

/// Each `## name` section of the template files, without its white space.
static TEMPLATES: LazyLock<HashMap<&str, String>> = LazyLock::new(|| {
    let files = [include_str!("../../templates/listings.txt"), include_str!("../../templates/terraform.txt")];
    let sections = files.into_iter().flat_map(|file| file.split("\n## ").skip(1));
    sections.filter_map(|section| section.split_once('\n')).map(|(name, json)| (name, compact(json))).collect()
});

/// The template with each `$placeholder` replaced. `$hex` is any further id of the same resource.
pub fn fill(name: &str, values: &Values) -> String {
    let value = |placeholder: &str| values.iter().find(|(own, _)| *own == placeholder).map(|(_, value)| *value);
    let mut parts = TEMPLATES[name].split('$');
    let mut json = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let end = part.find(|letter: char| !letter.is_ascii_lowercase() && letter != '_').unwrap_or(part.len());
        let found = match &part[..end] {
            "hex" => value("id").and_then(|id| id.rsplit(['-', ':']).next()),
            placeholder => value(placeholder),
        };
        json.push_str(found.unwrap_or_else(|| panic!("the template `{name}` needs `{}`", &part[..end])));
        json.push_str(&part[end..]);
    }
    json
}

pub fn list(elements: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", elements.into_iter().collect::<Vec<_>>().join(","))
}

pub fn tags(pairs: &Values) -> Tags {
    pairs.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
}

pub fn merged(first: &Tags, second: &Tags) -> Tags {
    first.clone().into_iter().chain(second.clone()).collect()
}

/// As Terraform and EKS have tags.
pub fn tag_map(tags: &Tags) -> String {
    serde_json::to_string(tags).expect("strings serialise")
}

/// As EC2 has tags.
pub fn tag_list(tags: &Tags) -> String {
    list(tags.iter().map(|(key, value)| format!(r#"{{"Key":"{key}","Value":"{value}"}}"#)))
}

/// Each byte, and whether it is part of a string.
fn bytes(json: &str) -> impl Iterator<Item = (u8, bool)> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    json.bytes().map(move |byte| {
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        (byte, is_in_string)
    })
}

fn compact(json: &str) -> String {
    let kept = bytes(json).filter(|&(byte, is_in_string)| is_in_string || !byte.is_ascii_whitespace());
    kept.map(|(byte, _)| char::from(byte)).collect()
}

/// Lays out compact JSON as the AWS CLI does with a width of 4, and Terraform with 2. A width of 0 leaves it as it is.
pub fn indented(json: String, width: usize) -> Vec<u8> {
    if width == 0 {
        return json.into_bytes();
    }
    let (mut laid_out, mut depth, mut last) = (Vec::with_capacity(3 * json.len()), 0, b' ');
    for (byte, is_in_string) in bytes(&json) {
        let mark = if is_in_string { b'"' } else { byte };
        let (has_opened, closes) = (matches!(last, b'{' | b'['), matches!(mark, b'}' | b']'));
        depth = depth + usize::from(has_opened) - usize::from(closes);
        if has_opened != closes || last == b',' {
            laid_out.push(b'\n');
            laid_out.resize(laid_out.len() + depth * width, b' ');
        } else if last == b':' {
            laid_out.push(b' ');
        }
        laid_out.push(byte);
        last = mark;
    }
    laid_out.push(b'\n');
    laid_out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indents_as_a_json_printer_does() {
        let value = serde_json::json!({"a": [], "b": [{"c": "x\\\", {y}: [z"}, {}, [1, null]], "d": "\\"});
        assert_eq!(indented(value.to_string(), 2), format!("{value:#}\n").into_bytes());
        assert_eq!(compact(&format!("{value:#}")), value.to_string());
    }
}
