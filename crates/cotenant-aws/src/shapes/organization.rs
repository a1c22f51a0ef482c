//! The accounts of an organisation.

use super::shapes;

shapes! { "PascalCase";
    Account from aws_sdk_organizations::types::Account { id: String, state: String, status: String, }
}

impl Account {
    /// `state` replaces `status`, and an answer may have either.
    pub(crate) fn is_open(&self) -> bool {
        [&self.state, &self.status].iter().all(|state| !matches!(state.as_str(), "SUSPENDED" | "CLOSED"))
    }
}
