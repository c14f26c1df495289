//! Drives the real binary over real sockets. Every message received is checked against the
//! published JSON Schema.

// Each test program uses a part of this.
#![allow(dead_code, unused_imports)]

mod feed;
mod fixture;
mod server;
mod socket;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use feed::Feed;
pub use fixture::{Fixture, OLDER_FORMATS, RELEASES};
pub use serde_json::{Value, json};
pub use server::{Database, Response, Server, lastmove};
pub use socket::{Socket, Table};

/// How long a test waits for something that should come at once.
pub const DEADLINE: Duration = Duration::from_secs(30);

/// Polls until `check` gives a value.
#[track_caller]
pub fn eventually<T>(what: &str, check: impl FnMut() -> Option<T>) -> T {
    within(DEADLINE, what, check)
}

#[track_caller]
pub fn within<T>(limit: Duration, what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(began.elapsed() < limit, "timed out waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}

/// Runs `work` on every item at the same instant, each on its own thread.
pub fn race<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let items: Vec<_> = items.into_iter().collect();
    let (start, work) = (&std::sync::Barrier::new(items.len()), &work);
    std::thread::scope(|scope| {
        let run = |item| {
            scope.spawn(move || {
                start.wait();
                work(item)
            })
        };
        let threads: Vec<_> = items.into_iter().map(run).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

pub fn euclid(a: u64, b: u64) -> Value {
    json!({"kind": "euclid", "piles": [a, b]})
}

pub fn ring(beads: u64, paint: u64) -> Value {
    json!({"kind": "paint_chain", "beads": beads, "paint": paint})
}

/// A game that lasts as long as anyone keeps taking one.
pub fn marathon() -> Value {
    euclid(1_000_000, 1)
}

pub fn clock(initial_ms: u64, increment_ms: u64) -> Value {
    json!({"initial_ms": initial_ms, "increment_ms": increment_ms})
}

/// `base` with the fields of `more`.
pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// Asserts that `actual` has every field of `expected`, at any depth.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    assert!(has(actual, &expected), "expected {expected}\n  within {actual}");
}

pub fn has(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().all(|(key, value)| actual.get(key).is_some_and(|own| has(own, value)))
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, e)| has(a, e))
        }
        _ => actual == expected,
    }
}

/// Asserts that `value` fits the named definition of the schema.
#[track_caller]
pub fn assert_fits(definition: &str, value: &Value) {
    static VALIDATOR: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
        let schema: Value =
            serde_json::from_str(include_str!("../../client/protocol.schema.json")).unwrap();
        let names = schema["$defs"].as_object().unwrap().keys();
        let by_name: Value =
            names.map(|name| (name, json!({"$ref": format!("#/$defs/{name}")}))).collect();
        let wrapper =
            json!({"$defs": schema["$defs"], "properties": by_name, "additionalProperties": false});
        jsonschema::draft202012::new(&wrapper).unwrap()
    });
    if let Err(fault) = VALIDATOR.validate(&json!({definition: value})) {
        panic!("not a {definition}: {value}\n{fault}");
    }
}
