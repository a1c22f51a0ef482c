use crate::finding::Finding;
use crate::ownership::Picture;

pub(super) fn check(_picture: &Picture, _findings: &mut Vec<Finding>) {}
