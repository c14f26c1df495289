//! The protocol page is true and complete.

use std::collections::HashMap;

use crate::support::*;

const PAGE: &str = include_str!("../../docs/protocol.md");

/// What the page's `<names>` have turned out to be.
#[derive(Default)]
struct Names(HashMap<String, String>);

impl Names {
    fn fill(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    }

    /// Whether `actual` has the fields of `shown`. If so, learns the names in it.
    fn fits(&mut self, actual: &Value, shown: &Value) -> bool {
        let mut learnt = HashMap::new();
        let fits = has(actual, &resolve(shown, actual, &mut learnt));
        self.0.extend(learnt.into_iter().filter(|_| fits));
        fits
    }
}

/// `shown`, with each new name replaced by the text in its place in `actual`.
fn resolve(shown: &Value, actual: &Value, learnt: &mut HashMap<String, String>) -> Value {
    match (shown, actual) {
        (Value::String(name), Value::String(value)) if name.starts_with('<') => {
            learnt.insert(name.clone(), value.clone());
            actual.clone()
        }
        (Value::Object(fields), _) => {
            fields.iter().map(|(key, field)| (key, resolve(field, &actual[key], learnt))).collect()
        }
        (Value::Array(items), _) => {
            items.iter().zip(0..).map(|(item, n)| resolve(item, &actual[n], learnt)).collect()
        }
        _ => shown.clone(),
    }
}

#[test]
fn every_example_runs_as_written() {
    let server = Server::start();
    let (mut sockets, mut names) = (HashMap::<&str, Socket>::new(), Names::default());
    let (mut response, mut checked) = (Value::Null, 0);
    let examples = PAGE.split("```session\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    for line in examples.flat_map(str::lines).filter(|line| !line.is_empty()) {
        let (speaker, text) = line.split_once(' ').unwrap();
        let ((who, direction), text) = (speaker.split_at(speaker.len() - 1), names.fill(text));
        let json = || serde_json::from_str::<Value>(&text).unwrap();
        match (who, direction) {
            ("http", ">") => {
                let parts: Vec<_> = text.splitn(3, ' ').chain([""]).collect();
                response = server.request(parts[0], parts[1], &[], parts[2].as_bytes()).json();
            }
            ("http", _) => assert!(names.fits(&response, &json()), "{line}\ngot {response}"),
            (_, ">") => sockets.entry(who).or_insert_with(|| server.socket()).send(&json()),
            _ => {
                let socket = sockets.get_mut(who).unwrap();
                let mut received = std::iter::from_fn(|| socket.receive());
                assert!(received.any(|message| names.fits(&message, &json())), "{line}");
            }
        }
        checked += usize::from(direction == "<");
    }
    assert!(checked > 15);
}

#[test]
fn every_request_message_and_error_code_is_described() {
    let schema = Server::start().get("/api/schema").json();
    let types = |name: &str| {
        let variants = schema["$defs"][name]["oneOf"].as_array().unwrap();
        variants.iter().map(|variant| &variant["properties"]["type"]["const"])
    };
    let codes = schema["$defs"]["Code"]["enum"].as_array().unwrap();
    for name in types("Request").chain(types("Message")).chain(codes) {
        assert!(PAGE.contains(&format!("`{}`", name.as_str().unwrap())), "{name}");
    }
}
