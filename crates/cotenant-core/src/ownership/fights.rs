//! The tags that an apply will take away from another writer.

use super::Picture;
use crate::base::secret::SENSITIVE;
use crate::base::tags::is_reserved;
use crate::base::{Location, Scope};
use crate::estate::{Handle, Management};
use crate::facts::code::TagStance;
use crate::facts::state::Managed;

#[derive(Clone, Debug)]
pub struct TagFight<'a> {
    pub resource: Handle,
    pub key: &'a str,
    /// The value that it has now.
    pub value: &'a str,
    /// The Terraform resource whose apply does it.
    pub manager: Management<'a>,
    pub threat: Threat,
    /// The state has the tag too: a refresh absorbed it, or the code declared it until lately.
    pub is_in_state: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Threat {
    Removes(Location),
    Overwrites {
        declared: String,
        location: Location,
    },
    /// The state lacks the tag, and the code, which may protect it, was not given or not understood.
    MayRemove,
}

impl<'a> TagFight<'a> {
    /// The account whose view of the tags Terraform writes to.
    pub fn scope(&self, picture: &'a Picture) -> &'a Scope {
        match &self.manager.entry.manages {
            Managed::Resource(recorded) | Managed::Adopted(recorded) if recorded.scope.account.is_some() => {
                &recorded.scope
            }
            _ => &picture.estate[self.resource].scope,
        }
    }
}

impl Picture {
    /// The tags that CloudTrail shows fought over, and that an apply will remove again once they are back.
    pub fn absent_tag_fights(&self) -> Vec<TagFight<'_>> {
        let mut fights = Vec::new();
        for fight in self.recorded_fights() {
            let (key, [writer, _]) = (fight.turns.key, fight.turns.sides());
            let (Some(resource), Some(value)) = (fight.resource, writer.value) else { continue };
            if self.estate[resource].tags_seen_from(&writer.event.scope).is_some_and(|tags| tags.contains(key)) {
                continue;
            }
            for manager in self.estate.managers(resource) {
                if let TagStance::Removes { location } = manager.tag_stance(key) {
                    let threat = Threat::Removes(location);
                    fights.push(TagFight { resource, key, value, manager, threat, is_in_state: false });
                }
            }
        }
        fights
    }

    /// In the order of the resources.
    pub fn tag_fights(&self) -> Vec<TagFight<'_>> {
        self.estate.gather(|handle, resource, fights| {
            for manager in self.estate.state_entries(handle) {
                let (Managed::Resource(recorded) | Managed::Adopted(recorded)) = &manager.entry.manages else {
                    continue;
                };
                let Some(tags) = resource.tags_seen_from(&recorded.scope) else { continue };
                for (key, value) in tags.iter().filter(|(key, _)| !is_reserved(key)) {
                    let in_state = recorded.tags.get(key);
                    let threat = match manager.tag_stance(key) {
                        TagStance::Removes { location } => Threat::Removes(location),
                        // Where AWS agrees with the state, it is the code that was edited.
                        TagStance::Declares { value: Some(declared), location, is_ignored: false }
                            if declared != value && ![Some(value), Some(SENSITIVE)].contains(&in_state) =>
                        {
                            Threat::Overwrites { declared, location }
                        }
                        TagStance::Unknown if in_state.is_none() && !recorded.tags_unread => Threat::MayRemove,
                        _ => continue,
                    };
                    fights.push(TagFight {
                        resource: handle,
                        key,
                        value,
                        manager,
                        threat,
                        is_in_state: in_state.is_some(),
                    });
                }
            }
        })
    }
}
