//! How deeply JSON nests. Skipping a value has no limit, so what is decoded later must be measured first.

/// How many levels a decoder takes.
const DEEPEST: isize = 128;

/// The lowest bit of each byte of a word.
const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// Whether the text nests past what a decoder takes.
pub(crate) fn is_too_deep(text: &str) -> bool {
    let (mut scan, (words, rest)) = (Scan::default(), text.as_bytes().as_chunks());
    words.iter().any(|word| !scan.take_word(*word) && scan.finds_excess(word)) || scan.finds_excess(rest)
}

/// The same for a small text. Counting brackets is far quicker than following them, and rules out nearly all.
pub(crate) fn is_part_too_deep(text: &str) -> bool {
    let count = |bracket| memchr::memchr_iter(bracket, text.as_bytes()).count();
    count(b'{') + count(b'[') > DEEPEST.unsigned_abs() && is_too_deep(text)
}

#[derive(Default)]
struct Scan {
    depth: isize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Scan {
    fn finds_excess(&mut self, bytes: &[u8]) -> bool {
        bytes.iter().any(|byte| {
            match byte {
                _ if std::mem::take(&mut self.is_escaped) => {}
                b'"' => self.is_in_string ^= true,
                _ if self.is_in_string => self.is_escaped = *byte == b'\\',
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' => self.depth -= 1,
                _ => {}
            }
            self.depth > DEEPEST
        })
    }

    /// Takes eight bytes without a branch on each, unless they hold an escape or could reach the limit.
    fn take_word(&mut self, bytes: [u8; 8]) -> bool {
        let word = u64::from_le_bytes(bytes);
        if self.is_escaped || self.depth + 8 > DEEPEST || places_of(b'\\', word) != 0 {
            return false;
        }
        // Multiplying by ONES gives each byte the sum of itself and those before it.
        let in_string = (places_of(b'"', word) + u64::from(self.is_in_string)).wrapping_mul(ONES) & ONES;
        // A square bracket differs from its brace in this one bit.
        let braces = word | (0x20 * ONES);
        let count = |brace| ((places_of(brace, braces) & !in_string).wrapping_mul(ONES) >> 56) as isize;
        self.depth += count(b'{') - count(b'}');
        self.is_in_string = in_string >> 56 == 1;
        true
    }
}

/// A word with 1 in each byte that equals `byte`, and 0 in the others.
fn places_of(byte: u8, word: u64) -> u64 {
    let (difference, low_bits) = (word ^ (u64::from(byte) * ONES), 0x7f * ONES);
    (!(((difference & low_bits) + low_bits) | difference) >> 7) & ONES
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn only_brackets_outside_strings_count(keys in prop::collection::vec(r#"[\[\]{}a"\\é;]{0,12}"#, 126..132)) {
            let opening = |key: &String| match key.len() % 2 {
                0 => format!("{{{}:", serde_json::json!(key)),
                _ => format!("[{},", serde_json::json!(key)),
            };
            let closing = |key: &String| if key.len().is_multiple_of(2) { '}' } else { ']' };
            let (start, end): (String, String) = (keys.iter().map(opening).collect(), keys.iter().rev().map(closing).collect());
            let text = format!("{start}0{end}");
            prop_assert_eq!(is_too_deep(&text.repeat(2)), keys.len() > 128);
            prop_assert_eq!(is_part_too_deep(&text), keys.len() > 128);
        }
    }
}
