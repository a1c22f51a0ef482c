//! Change sets, and the planners that remove or hand over a cluster.
