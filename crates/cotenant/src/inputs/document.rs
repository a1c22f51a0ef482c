//! The text of one input.

use std::cmp::Reverse;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::failure::{Failure, Result};

/// The largest input that is read, in bytes.
pub const LARGEST_INPUT: u64 = 2 << 30;

#[derive(Debug)]
pub struct Document {
    /// How messages name it: a path, a URL or `stdin`.
    pub source: String,
    /// None unless it is a local file.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let source = path.to_string_lossy().into_owned();
        let file = File::open(path).map_err(|error| Failure::about(&source, error))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        Ok(Self { path: Some(path.to_owned()), ..Self::read(source, file, size)? })
    }

    pub fn stdin() -> Result<Self> {
        Self::read("stdin".into(), std::io::stdin().lock(), 0)
    }

    pub(super) fn read(source: String, reader: impl Read, expected_size: u64) -> Result<Self> {
        let mut bytes = Vec::new();
        if expected_size <= LARGEST_INPUT {
            bytes = room_for(expected_size as usize);
            reader.take(LARGEST_INPUT + 1).read_to_end(&mut bytes).map_err(|error| Failure::about(&source, error))?;
        }
        if expected_size.max(bytes.len() as u64) > LARGEST_INPUT {
            return Err(Failure::about(source, format!("it is larger than the limit of {} GiB", LARGEST_INPUT >> 30))
                .hint("split it, or skip it with `exclude` in cotenant.toml"));
        }
        Ok(Self::decode(source, bytes))
    }

    /// UTF-8, or whatever a byte order mark says.
    pub fn decode(source: String, bytes: Vec<u8>) -> Self {
        let decode = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.into_owned();
        let text = match String::from_utf8(bytes) {
            Ok(text) if text.starts_with('\u{feff}') => decode(text.as_bytes()),
            // Keeping the buffer halves the memory that a large input takes.
            Ok(text) => text,
            Err(error) => decode(error.as_bytes()),
        };
        Self { source, path: None, text }
    }
}

/// An empty buffer. Getting fresh memory from the system takes longer than filling it, so all cores share that.
fn room_for(size: usize) -> Vec<u8> {
    const PAGE: usize = 4096;
    let mut bytes = vec![0; size];
    bytes.par_chunks_mut(PAGE).with_min_len(1024).for_each(|page| page[0] = 1);
    bytes.clear();
    bytes
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(Document::open(path)?.text)
}

/// Works on all cores, and gives the results in order. The largest goes first, since all would wait for it at the end.
pub(super) fn map_largest_first<T: Send, R: Send>(
    items: Vec<T>,
    size: impl Fn(&T) -> u64,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut items: Vec<(usize, T)> = items.into_iter().enumerate().collect();
    items.sort_by_cached_key(|(_, item)| Reverse(size(item)));
    let mut results: Vec<(usize, R)> = items.into_iter().par_bridge().map(|(at, item)| (at, work(item))).collect();
    results.sort_unstable_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}
