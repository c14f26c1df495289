//! The `changes` between two messages, worked out from their JSON, so that no view needs code of its
//! own for it. A message must always have the same fields, with null for one that is empty.

use std::collections::{BTreeMap, HashMap};

use serde_json::value::RawValue;
use uuid::Uuid;

use crate::server::protocol::{Changes, ListPart, Message, RawJson, Text};

pub fn between(of: &'static str, id: Uuid, old: &str, new: &str) -> Option<Text> {
    if old == new {
        return None;
    }
    let fields =
        |text| serde_json::from_str::<BTreeMap<&str, &RawValue>>(text).expect("it is ours");
    let (old, mut changes) = (fields(old), Changes::new(of, id));
    for (name, value) in fields(new) {
        let before = old.get(name).map(|own| own.get());
        if before == Some(value.get()) {
            continue;
        }
        match before.and_then(objects).zip(objects(value.get())) {
            Some((old, new)) => drop(changes.lists.insert(name.into(), parts(&old, &new))),
            None => drop(changes.fields.insert(name.into(), RawJson(value.to_owned()))),
        }
    }
    let is_news = !(changes.fields.is_empty() && changes.lists.is_empty());
    is_news.then(|| Message::Changes(changes).encode())
}

pub fn none(of: &'static str, id: Uuid) -> Text {
    Message::Changes(Changes::new(of, id)).encode()
}

fn objects(json: &str) -> Option<Vec<&RawValue>> {
    json.starts_with("[{").then(|| serde_json::from_str(json).ok())?
}

fn parts(old: &[&RawValue], new: &[&RawValue]) -> Vec<ListPart> {
    let places: HashMap<_, _> = old.iter().map(|item| item.get()).zip(0..).collect();
    let mut parts = Vec::new();
    for item in new {
        match (places.get(item.get()), parts.last_mut()) {
            (Some(&place), Some(ListPart::Kept([from, count]))) if *from + *count == place => {
                *count += 1
            }
            (Some(&place), _) => parts.push(ListPart::Kept([place, 1])),
            (None, _) => parts.push(ListPart::New(RawJson((*item).to_owned()))),
        }
    }
    parts
}
