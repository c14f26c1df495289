//! The error code for each refusal.

use crate::protocol::Problem;
use crate::store;

impl From<store::Error> for Problem {
    fn from(cause: store::Error) -> Self {
        match cause {
            store::Error::Damaged(_) => tracing::error!(%cause, "a request cannot be served"),
            // The store reports an outage once, and not for every request.
            _ => tracing::debug!(%cause, "a request cannot be served"),
        }
        Self::unavailable()
    }
}
