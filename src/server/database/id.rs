//! Ids, which sort by age.

use uuid::Uuid;

/// A version 7 UUID with all 74 of its other bits random, since an id is a private match's only
/// secret. Ids that sort by age keep inserts on few pages.
pub fn new_id() -> Uuid {
    uuid::Builder::from_unix_timestamp_millis(system_time() as u64, &rand::random()).into_uuid()
}

/// When [`new_id`] made this id.
pub fn birth_of(id: Uuid) -> i64 {
    (id.as_u128() >> 80) as i64
}

/// Below every id made from then on.
pub fn first_at(wall: i64) -> Uuid {
    Uuid::from_u128((wall.max(0) as u128) << 80)
}

pub fn system_time() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}
