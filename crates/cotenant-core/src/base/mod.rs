//! What every layer needs, and what knows nothing of resources.

pub(crate) mod cidr;
pub mod format;
pub mod host;
mod location;
mod money;
pub(crate) mod parallel;
pub(crate) mod pattern;
mod rule;
mod scope;
pub mod secret;
mod severity;
pub mod symbol;
pub mod tags;
pub(crate) mod version;
pub mod words;

pub use self::location::Location;
pub use self::money::Usd;
pub use self::rule::Rule;
pub use self::scope::Scope;
pub use self::severity::Severity;
pub use self::tags::Tags;
pub use self::version::Version;
