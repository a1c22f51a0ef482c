//! Change sets, the planners that remove or hand over a cluster, and all that `apply` decides.

pub mod blockers;
pub mod checker;
mod draft;
pub mod handover;
mod installer;
pub mod journal;
pub mod recheck;
pub(crate) mod refusal;
mod schedule;
mod set;
mod step;
pub mod teardown;
pub mod undo;
mod users;

pub use draft::{Draft, DraftError};
pub use refusal::Refusal;
pub use schedule::Schedule;
pub use set::{ChangeSet, Import, Kept, Purpose, Unreadable};
pub use step::{Action, Condition, Step, StepNumber, Target, View};
pub use users::named_parts;
