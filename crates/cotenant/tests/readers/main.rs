//! The readers of tags: their inputs, their models, `lb` and `why`.

mod api_server;
mod edits;
mod lb;
mod manifests;
mod properties;
mod reference;
mod shared_vpc;
mod why;
