//! Work that is shared among the cores, and gives the same result as on one.

use rayon::prelude::*;

/// Fewer items than this are not worth handing to another thread.
pub(crate) const BATCH: usize = 1024;

/// All that `visit` adds for each place from 0 up to `count`, in that order.
pub(crate) fn gather<T: Send>(count: usize, visit: &(dyn Fn(usize, &mut Vec<T>) + Sync)) -> Vec<T> {
    let mut batches: Vec<Vec<T>> = (0..count.div_ceil(BATCH)).map(|_| Vec::new()).collect();
    let mut jobs = Vec::new();
    for (found, start) in batches.iter_mut().zip((0..).step_by(BATCH)) {
        jobs.push(Box::new(move || (start..count.min(start + BATCH)).for_each(|at| visit(at, found))) as Job);
    }
    run(jobs);
    let mut all = Vec::with_capacity(batches.iter().map(Vec::len).sum());
    batches.iter_mut().for_each(|found| all.append(found));
    all
}

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Not generic, so that rayon is compiled once for all callers.
fn run(jobs: Vec<Job>) {
    jobs.into_par_iter().for_each(|job| job());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_is_visited_once_and_in_order() {
        for count in [0, 1, BATCH - 1, BATCH, 3 * BATCH + 1] {
            assert_eq!(gather(count, &|at, found| found.push(at)), Vec::from_iter(0..count));
        }
    }
}
