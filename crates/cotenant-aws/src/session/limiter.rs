//! Bounds the requests under way to one service. Clusters' controllers draw on the same quota.

use std::sync::Mutex;

use tokio::sync::Notify;

/// The limit halves when AWS throttles, and grows back by one for each round of successes.
pub(super) struct Limiter {
    most: f64,
    state: Mutex<State>,
    freed: Notify,
}

struct State {
    limit: f64,
    under_way: usize,
    /// How often the limit was cut. Requests that started before a cut do not cut it again.
    cuts: u64,
}

/// The right to have one request under way.
pub(super) struct Slot<'a> {
    limiter: &'a Limiter,
    cuts: u64,
}

impl Limiter {
    pub fn new(most: u32) -> Self {
        let most = f64::from(most);
        Self { most, state: Mutex::new(State { limit: most, under_way: 0, cuts: 0 }), freed: Notify::new() }
    }

    pub async fn slot(&self) -> Slot<'_> {
        loop {
            let mut freed = std::pin::pin!(self.freed.notified());
            freed.as_mut().enable();
            if let Some(slot) = self.try_slot() {
                return slot;
            }
            freed.await;
        }
    }

    fn try_slot(&self) -> Option<Slot<'_>> {
        self.update(|state| {
            let room = (state.limit as usize).checked_sub(state.under_way + 1)?;
            state.under_way += 1;
            // The limit may have grown, and then there is room for the next in line too.
            if room > 0 {
                self.freed.notify_one();
            }
            Some(Slot { limiter: self, cuts: state.cuts })
        })
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        change(&mut self.state.lock().expect("nothing panics while it is held"))
    }
}

impl Slot<'_> {
    pub fn succeeded(self) {
        self.limiter.update(|state| state.limit = (state.limit + 1.0 / state.limit).min(self.limiter.most));
    }

    pub fn throttled(self) {
        self.limiter.update(|state| {
            if state.cuts == self.cuts {
                (state.limit, state.cuts) = ((state.limit / 2.0).max(1.0), state.cuts + 1);
            }
        });
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.limiter.update(|state| state.under_way -= 1);
        self.limiter.freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_slots(limiter: &Limiter) -> Vec<Slot<'_>> {
        std::iter::from_fn(|| limiter.try_slot()).collect()
    }

    #[test]
    fn a_throttled_burst_halves_the_limit_once_and_success_restores_it() {
        let limiter = Limiter::new(8);
        all_slots(&limiter).into_iter().for_each(Slot::throttled);
        assert_eq!(all_slots(&limiter).len(), 4);
        for _ in 0..10 {
            all_slots(&limiter).into_iter().for_each(Slot::throttled);
        }
        assert_eq!(all_slots(&limiter).len(), 1);
        for _ in 0..20 {
            all_slots(&limiter).into_iter().for_each(Slot::succeeded);
        }
        assert_eq!(all_slots(&limiter).len(), 8);
    }
}
