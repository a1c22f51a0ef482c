//! Change sets, and the planners that remove or hand over a cluster.

mod draft;
mod set;
mod step;

pub use draft::{Draft, DraftError};
pub use set::{ChangeSet, Kept, LIFETIME, Purpose, Unreadable};
pub use step::{Action, Condition, Step, StepNumber, Target, View};
