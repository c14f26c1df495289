//! News that holds only what has changed.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use uuid::Uuid;

/// Any JSON value, already serialised.
#[derive(serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(type = "unknown"))]
#[serde(transparent)]
pub struct RawJson(pub Box<RawValue>);

/// What turns this socket's last message about something into the next.
#[derive(serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Changes {
    /// The type of that message: `inbox`, `class`, `marks` or `tournament`.
    pub of: &'static str,
    /// The id of its player, class, assignment or tournament.
    pub id: Uuid,
    /// Each replaces the field of its name.
    pub fields: BTreeMap<String, RawJson>,
    /// Each replaces the list of its name, and may take parts of it.
    pub lists: BTreeMap<String, Vec<ListPart>>,
    /// A tournament's `you`, if that has changed. It is null if there is none any more.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional = nullable))]
    pub you: Option<Box<super::Standing>>,
}

#[derive(serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(untagged)]
pub enum ListPart {
    /// Items of the list as it was: the place of the first, from 0, and how many.
    Kept([u32; 2]),
    /// An object.
    New(RawJson),
}

impl Changes {
    pub fn new(of: &'static str, id: Uuid) -> Self {
        Self { of, id, fields: BTreeMap::new(), lists: BTreeMap::new(), you: None }
    }
}
