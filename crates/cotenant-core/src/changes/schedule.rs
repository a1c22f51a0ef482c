//! Which steps can be taken now, and which have lost what they rest on.

use std::collections::BTreeSet;

use super::{ChangeSet, StepNumber};

/// Stands for "every step that does not come last", so that many need not each rest on many.
const ALL: StepNumber = 0;

pub struct Schedule<'a> {
    set: &'a ChangeSet,
    /// By step number. None once the step is settled either way.
    waits_for: Vec<Option<usize>>,
    dependents: Vec<Vec<StepNumber>>,
    ready: BTreeSet<StepNumber>,
    /// Steps that go through the ledger are taken one at a time.
    ready_leases: BTreeSet<StepNumber>,
    running_lease: Option<StepNumber>,
}

impl<'a> Schedule<'a> {
    pub fn new(set: &'a ChangeSet) -> Self {
        let mut dependents = vec![Vec::new(); set.steps.len() + 1];
        let mut waits_for = vec![0; set.steps.len() + 1];
        for step in &set.steps {
            let with_all = if step.after_all { (ALL, step.number) } else { (step.number, ALL) };
            for (first, then) in step.after.iter().map(|&first| (first, step.number)).chain([with_all]) {
                dependents[first].push(then);
                waits_for[then] += 1;
            }
        }
        let free: Vec<StepNumber> = (0..waits_for.len()).filter(|&number| waits_for[number] == 0).collect();
        let waits_for = waits_for.into_iter().map(Some).collect();
        let (ready, ready_leases) = Default::default();
        let mut schedule = Self { set, waits_for, dependents, ready, ready_leases, running_lease: None };
        free.into_iter().for_each(|number| drop(schedule.release(number)));
        schedule
    }

    /// A step whose turn has come.
    pub fn take(&mut self) -> Option<StepNumber> {
        if self.running_lease.is_none() && !self.ready_leases.is_empty() {
            self.running_lease = self.ready_leases.pop_first();
            return self.running_lease;
        }
        self.ready.pop_first()
    }

    /// Records that a step is done, and gives those whose turn has come by it.
    pub fn finish(&mut self, number: StepNumber) -> Vec<StepNumber> {
        self.settle(number);
        let mut freed = Vec::new();
        for dependent in std::mem::take(&mut self.dependents[number]) {
            let Some(count) = &mut self.waits_for[dependent] else { continue };
            *count -= 1;
            if *count == 0 {
                freed.extend(self.release(dependent));
            }
        }
        freed
    }

    /// Records that a step is not done, and gives all that rests on it, in order.
    pub fn abandon(&mut self, number: StepNumber) -> Vec<StepNumber> {
        self.settle(number);
        let (mut pending, mut lost) = (vec![number], Vec::new());
        while let Some(undone) = pending.pop() {
            for dependent in std::mem::take(&mut self.dependents[undone]) {
                if self.waits_for[dependent].take().is_some() {
                    pending.push(dependent);
                    lost.extend((dependent != ALL).then_some(dependent));
                }
            }
        }
        lost.sort_unstable();
        lost
    }

    fn settle(&mut self, number: StepNumber) {
        self.waits_for[number] = None;
        self.running_lease.take_if(|running| *running == number);
    }

    fn release(&mut self, number: StepNumber) -> Vec<StepNumber> {
        if number == ALL {
            return self.finish(ALL);
        }
        let queue = if self.set.step(number).lease.is_some() { &mut self.ready_leases } else { &mut self.ready };
        queue.insert(number);
        vec![number]
    }
}
