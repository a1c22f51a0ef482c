//! People know their resources by name, so a name goes before each id.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::words::{named, titled};
use crate::estate::Handle;
use crate::kinds::Kind;

use super::Picture;

impl Picture {
    /// `subnet public-a (subnet-1)`.
    pub fn title(&self, handle: Handle) -> String {
        let resource = &self.estate[handle];
        titled(resource.kind().noun(), self.shown_name(handle), &resource.id)
    }

    /// Puts the name before the first mention of each EC2 id in a sentence. What is in backticks is there to be
    /// copied, and stays as it is.
    pub fn with_names<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let (mut told, mut copied, mut mentioned) = (String::new(), 0, Vec::new());
        for word in dashed_words(text) {
            let id = &text[word.clone()];
            if !mentioned.contains(&id)
                && let Some(name) = self.name_of_id(id)
            {
                mentioned.push(id);
                if !text[..word.start].ends_with('(') {
                    told.extend([&text[copied..word.start], &named(Some(name), id)]);
                    copied = word.end;
                }
            }
        }
        if copied == 0 { text.into() } else { (told + &text[copied..]).into() }
    }

    fn name_of_id(&self, id: &str) -> Option<&str> {
        let mut found = self.estate.find(id);
        let only =
            found.next().filter(|&own| found.next().is_none() && Kind::of_id(id) == Some(self.estate[own].kind()))?;
        self.shown_name(only)
    }
}

/// Where the words with a dash are, outside backticks. Sentences are long and dashes few, so the search starts from them.
fn dashed_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_word =
        |own: &&u8| own.is_ascii_alphanumeric() || matches!(own, b'-' | b'_' | b'/' | b'=' | b'[' | b'"' | 0x80..);
    let (bytes, mut end, mut is_literal) = (text.as_bytes(), 0, false);
    memchr::memchr2_iter(b'-', b'`', bytes).filter_map(move |at| {
        is_literal ^= bytes[at] == b'`';
        (bytes[at] == b'-' && !is_literal && at >= end).then(|| {
            end = at + bytes[at..].iter().take_while(is_in_word).count();
            at - bytes[..at].iter().rev().take_while(is_in_word).count()..end
        })
    })
}
