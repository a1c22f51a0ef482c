//! How deeply JSON nests. Skipping a value has no limit, so what is decoded later must be measured first.

/// How many levels a decoder takes.
const DEEPEST: isize = 128;

/// How many bytes are taken at once.
const BLOCK: usize = 64;

/// Whether the text nests past what a decoder takes.
pub(crate) fn is_too_deep(text: &str) -> bool {
    let (mut scan, (blocks, rest)) = (Scan::default(), text.as_bytes().as_chunks());
    blocks.iter().any(|block| !scan.take_block(block) && scan.finds_excess(block)) || scan.finds_excess(rest)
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

    /// Takes the bytes without a branch on each, unless they hold an escape or could reach the limit.
    fn take_block(&mut self, block: &[u8; BLOCK]) -> bool {
        /// Multiplying by this gives each byte of a word the sum of itself and those before it.
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let has_escape = block.iter().fold(self.is_escaped, |found, &byte| found | (byte == b'\\'));
        if has_escape || self.depth + BLOCK.cast_signed() > DEEPEST {
            return false;
        }
        let quotes = marks(block, |byte| byte == b'"');
        let opening = marks(block, |byte| (byte == b'[') | (byte == b'{'));
        let closing = marks(block, |byte| (byte == b']') | (byte == b'}'));
        let (mut opened, mut closed) = (0, 0);
        for word in 0..BLOCK / 8 {
            let in_string = (quotes[word] + u64::from(self.is_in_string)).wrapping_mul(ONES) & ONES;
            opened += opening[word] & !in_string;
            closed += closing[word] & !in_string;
            self.is_in_string = in_string >> 56 == 1;
        }
        let sum = |word: u64| (word.wrapping_mul(ONES) >> 56) as isize;
        self.depth += sum(opened) - sum(closed);
        true
    }
}

/// Words with 1 in each byte that is wanted, and 0 in the others.
#[inline(always)]
fn marks(block: &[u8; BLOCK], is_wanted: impl Fn(u8) -> bool) -> [u64; BLOCK / 8] {
    let mut marks = [0; BLOCK];
    marks.iter_mut().zip(block).for_each(|(mark, &byte)| *mark = u8::from(is_wanted(byte)));
    std::array::from_fn(|word| u64::from_le_bytes(marks.as_chunks().0[word]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

        #[test]
        fn only_brackets_outside_strings_count(keys in prop::collection::vec(r#"[\[\]{}aé]{0,40}|[\[\]{}aé]{0,9}|[\[\]{}"\\]{0,3}"#, 126..132)) {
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
