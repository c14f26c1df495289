//! Time, as the server counts it.

pub type Millis = i64;

/// The present, on both of the scales that matches use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Now {
    /// Since 1970. Idle matches expire by it.
    pub wall: Millis,
    /// Stands still while moves cannot be stored. Clocks run on it.
    pub service: Millis,
    /// When the service last came back from hours of outage, on the wall's scale.
    pub resumed: Millis,
}
