//! Work that is shared among the cores, and gives the same result as on one.

use std::cmp::Ordering;

use rayon::prelude::*;

/// Fewer items than this are not worth handing to another thread.
pub(crate) const BATCH: usize = 1024;

/// All that `visit` adds for each place from 0 up to `count`, in that order.
pub(crate) fn gather<T: Send>(count: usize, visit: &(dyn Fn(usize, &mut Vec<T>) + Sync)) -> Vec<T> {
    let mut all = Vec::new();
    gather_into(&mut all, count, visit);
    all
}

/// The same, after what is there already.
pub(crate) fn gather_into<T: Send>(all: &mut Vec<T>, count: usize, visit: &(dyn Fn(usize, &mut Vec<T>) + Sync)) {
    let mut batches: Vec<Vec<T>> = (0..count.div_ceil(BATCH)).map(|_| Vec::new()).collect();
    let mut jobs = Vec::new();
    for (found, start) in batches.iter_mut().zip((0..).step_by(BATCH)) {
        jobs.push(Box::new(move || (start..count.min(start + BATCH)).for_each(|at| visit(at, found))) as Job);
    }
    run(jobs);
    all.reserve(batches.iter().map(Vec::len).sum());
    batches.into_iter().for_each(|mut found| all.append(&mut found));
}

/// A stable sort for large items: it finds each one's place first, and moves it once.
pub(crate) fn sort_by<T: Sync>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync) {
    let mut sources = sorted_places(items.len(), &|a, b| compare(&items[a], &items[b]));
    for start in 0..items.len() {
        let mut at = start;
        // Follows one cycle, and marks each place on it as its own source.
        while let source = std::mem::replace(&mut sources[at], at)
            && source != start
        {
            items.swap(at, source);
            at = source;
        }
    }
}

fn sorted_places(count: usize, compare: &(dyn Fn(usize, usize) -> Ordering + Sync)) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.par_sort_by(|&a, &b| compare(a, b));
    places
}

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Not generic, so that rayon is compiled once for all callers.
fn run(jobs: Vec<Job>) {
    jobs.into_par_iter().for_each(|job| job());
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_order_is_that_of_a_stable_sort(mut items in prop::collection::vec((0..8u8, any::<u8>()), 0..40)) {
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            sort_by(&mut items, |a, b| a.0.cmp(&b.0));
            prop_assert_eq!(items, expected);
        }
    }

    #[test]
    fn every_place_is_visited_once_and_in_order() {
        for count in [0, 1, BATCH - 1, BATCH, 3 * BATCH + 1] {
            assert_eq!(gather(count, &|at, found| found.push(at)), Vec::from_iter(0..count));
        }
    }
}
