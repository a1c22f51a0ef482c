//! Shows the steps as they are taken, on stderr, and passes their events to the journal.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::time::Duration;

use cotenant_aws::execute::Witness;
use cotenant_core::changes::journal::{Ending, Event, Outcome};
use cotenant_core::changes::{Step, StepNumber};
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::journal::Journal;
use crate::output::{Page, Tone, inert};

pub struct Display<'a> {
    journal: &'a Journal,
    bars: MultiProgress,
    overall: ProgressBar,
    under_way: RefCell<HashMap<StepNumber, ProgressBar>>,
}

impl<'a> Display<'a> {
    pub fn new(journal: &'a Journal, step_count: usize, is_verbose: bool) -> Self {
        // The log and the bars would write over each other.
        let bars = MultiProgress::with_draw_target(if is_verbose {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        });
        let overall =
            bars.add(ProgressBar::new(step_count as u64).with_style(style("[{bar:30}] {pos}/{len} steps, {elapsed}")));
        overall.enable_steady_tick(Duration::from_millis(500));
        Self { journal, bars, overall, under_way: RefCell::default() }
    }
}

impl Drop for Display<'_> {
    fn drop(&mut self) {
        self.overall.finish_and_clear();
    }
}

impl Witness for Display<'_> {
    fn record(&self, event: Event) -> io::Result<()> {
        self.journal.record(event)
    }

    fn progress(&self, step: &Step, doing: &str) {
        let start = || {
            let bar = self.bars.add(ProgressBar::new_spinner().with_style(style("{spinner} {elapsed:>3} {wide_msg}")));
            if !self.bars.is_hidden() {
                bar.enable_steady_tick(Duration::from_millis(200));
            }
            bar
        };
        let message = inert(&format!("{doing}: {step}")).into_owned();
        self.under_way.borrow_mut().entry(step.number).or_insert_with(start).set_message(message);
    }

    fn ended(&self, step: &Step, outcome: &Outcome) {
        if let Some(bar) = self.under_way.borrow_mut().remove(&step.number) {
            bar.finish_and_clear();
            self.bars.remove(&bar);
        }
        self.overall.inc(1);
        let mut page = Page::for_stderr();
        page.line(0, &[label(outcome), (Tone::Plain, &format!(" {} {step}", step.number))]);
        self.bars.suspend(|| page.print_to_stderr());
    }
}

pub fn label(outcome: &Outcome) -> (Tone, &'static str) {
    match outcome.outcome {
        Ending::Done => (Tone::Good, "done   "),
        Ending::Skipped => (Tone::Warning, "skipped"),
        Ending::Failed => (Tone::Error, "failed "),
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}
