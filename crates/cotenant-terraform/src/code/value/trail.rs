//! The hops between the expression that makes a value and the place where it is used.

use std::rc::Rc;
use std::sync::Arc;

use crate::code::source::Site;

/// The named places that a value has passed through.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trail(Option<Rc<TrailNode>>);

#[derive(Debug)]
enum TrailNode {
    Hop(Arc<str>, Site),
    Both { earlier: Trail, later: Trail, length: usize },
}

impl Trail {
    const LONGEST: usize = 24;

    pub fn hop(name: impl Into<Arc<str>>, site: Site) -> Self {
        Self(Some(Rc::new(TrailNode::Hop(name.into(), site))))
    }

    fn length(&self) -> usize {
        match self.0.as_deref() {
            None => 0,
            Some(TrailNode::Hop(..)) => 1,
            Some(TrailNode::Both { length, .. }) => *length,
        }
    }

    pub fn then(&self, later: &Self) -> Self {
        match (self.length(), later.length()) {
            (0, _) => later.clone(),
            (first, second) if second == 0 || first + second > Self::LONGEST => self.clone(),
            (first, second) => Self(Some(Rc::new(TrailNode::Both {
                earlier: self.clone(),
                later: later.clone(),
                length: first + second,
            }))),
        }
    }

    pub fn for_each(&self, visit: &mut impl FnMut(&Arc<str>, Site)) {
        match self.0.as_deref() {
            None => {}
            Some(TrailNode::Hop(name, site)) => visit(name, *site),
            Some(TrailNode::Both { earlier, later, .. }) => {
                [earlier, later].into_iter().for_each(|part| part.for_each(visit))
            }
        }
    }
}
