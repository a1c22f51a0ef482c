//! Prints costs and ratios, and counts the targets that are missed.

use crate::measure::Cost;

pub const MEGABYTE: f64 = 1e6;

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

#[derive(Default)]
pub struct Report {
    pub missed: usize,
}

impl Report {
    pub fn heading(&self, text: &str) {
        println!("\n{text}");
    }

    pub fn cost(&self, name: &str, cost: Cost) {
        let (wall, cpu, memory) = (seconds(cost.wall), seconds(cost.cpu), cost.memory / MEGABYTE);
        println!("  {name:<12} {wall:>10} wall {cpu:>10} CPU {memory:>7.0} MB");
    }

    pub fn figure(&mut self, value: f64, what: &str, target: Target) {
        let (holds, bound) = match target {
            Target::AtLeast(least) => (value >= least, format!("at least {least}")),
            Target::AtMost(most) => (value <= most, format!("at most {most}")),
        };
        println!("  {}  {value:.2} {what} (target: {bound})", self.verdict(holds));
    }

    /// The target is about wall time. The ratio of CPU times shows how much is owed to further cores.
    pub fn speed(&mut self, ours: Cost, peer: &str, theirs: Cost, least: f64) {
        let what = format!("times as fast as {peer}, {:.2} by CPU time", theirs.cpu / ours.cpu);
        self.figure(theirs.wall / ours.wall, &what, Target::AtLeast(least));
    }

    pub fn growth(&mut self, name: &str, [small, large]: [Cost; 2], most: f64) {
        let (wall, cpu, memory) = (large.wall / small.wall, large.cpu / small.cpu, large.memory / small.memory);
        let verdict = self.verdict(wall <= most && memory <= most);
        let times = format!("{:>9} to {:>9}", seconds(small.wall), seconds(large.wall));
        let sizes = format!("{:>4.0} to {:>4.0} MB", small.memory / MEGABYTE, large.memory / MEGABYTE);
        println!("  {verdict}  {name:<11} wall {wall:>5.1}  CPU {cpu:>5.1}  memory {memory:>4.1}  ({times}, {sizes})");
    }

    fn verdict(&mut self, holds: bool) -> &'static str {
        self.missed += usize::from(!holds);
        if holds { "holds " } else { "MISSED" }
    }
}

pub fn seconds(time: f64) -> String {
    if time < 1.0 { format!("{:.1} ms", 1000.0 * time) } else { format!("{time:.2} s") }
}
