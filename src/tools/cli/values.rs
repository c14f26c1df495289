//! Readers for the values of flags that several commands have.

use std::time::Duration;

use crate::server::protocol::TimeControl;

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it must be from 0.001 to 86400 seconds")
}

/// Seconds and an increment, as in `60+2`.
pub(super) fn clock(text: &str) -> Result<TimeControl, String> {
    let (initial, increment) = text.split_once('+').unwrap_or((text, "0"));
    let millis = |seconds: &str| match seconds.parse::<u32>() {
        Ok(seconds) => Ok(u64::from(seconds) * 1_000),
        Err(_) => Err("give whole seconds, such as 60+2"),
    };
    TimeControl::new(millis(initial)?, millis(increment)?).map_err(|cause| cause.to_string())
}
