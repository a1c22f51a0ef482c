//! What each controller and installer reads, by version.
