//! Keeps the client's type declarations and the JSON Schema true to the wire types. After
//! changing those, run `LASTMOVE_REGENERATE=1 cargo test generated`.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use ts_rs::{Config, TS, TypeVisitor};

use super::*;
use crate::solver::{Analysis, Chart, Lesson, Puzzle, Rush};

#[test]
fn generated_declarations_are_current() {
    let mut all =
        Declarations { config: Config::new().with_large_int("number"), found: BTreeMap::new() };
    all.visit::<Request>();
    all.visit::<Message>();
    all.visit::<AnalyseRequest>();
    all.visit::<Analysis>();
    all.visit::<Chart>();
    all.visit::<CheckRequest>();
    all.visit::<CheckedOutput>();
    all.visit::<ExerciseList>();
    all.visit::<Deal>();
    all.visit::<DuelPage>();
    all.visit::<DuelView>();
    all.visit::<Leaderboard>();
    all.visit::<Lesson>();
    all.visit::<Profile>();
    all.visit::<Puzzle>();
    all.visit::<Rush>();
    all.visit::<Highlights>();
    all.visit::<SiteDetails>();
    let body: String = all.found.into_values().collect();
    let lines: String = body.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    check(
        "protocol.d.ts",
        &format!("// Generated from src/server/protocol. Do not edit.\n{lines}"),
    );
}

#[test]
fn generated_schema_is_current() {
    let mut written = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut read = SchemaSettings::draft2020_12().for_deserialize().into_generator();
    for add in [
        named::<Message>,
        named::<MatchPage>,
        named::<Problem>,
        named::<Analysis>,
        named::<Chart>,
        named::<CheckedOutput>,
        named::<ExerciseList>,
        named::<Deal>,
        named::<DuelPage>,
        named::<DuelView>,
        named::<Leaderboard>,
        named::<Lesson>,
        named::<Profile>,
        named::<Puzzle>,
        named::<Rush>,
        named::<Highlights>,
        named::<SiteDetails>,
    ] {
        add(&mut written);
    }
    named::<Request>(&mut read);
    named::<AnalyseRequest>(&mut read);
    named::<CheckRequest>(&mut read);
    let mut definitions: Map<String, Value> = written.take_definitions(true);
    definitions.extend(read.take_definitions(true));
    for envelope in ["Request", "Message"] {
        for variant in definitions[envelope]["oneOf"].as_array_mut().unwrap() {
            variant["properties"]["ref"] = json!({ "type": ["string", "integer"] });
        }
    }
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Lastmove protocol, version 1",
        "description": "A WebSocket frame in either direction. The HTTP bodies are under $defs too.",
        "anyOf": [{ "$ref": "#/$defs/Request" }, { "$ref": "#/$defs/Message" }],
        "$defs": definitions,
    });
    check("protocol.schema.json", &format!("{schema:#}\n"));
}

fn named<T: JsonSchema>(generator: &mut schemars::SchemaGenerator) {
    generator.subschema_for::<T>();
}

struct Declarations {
    config: Config,
    found: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only types of our own have a path; the rest are written out where they are used.
        if T::output_path().is_some() {
            let declaration =
                format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.found.insert(T::ident(&self.config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

fn check(name: &str, current: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("client").join(name);
    if std::env::var_os("LASTMOVE_REGENERATE").is_some() {
        std::fs::write(&path, current).unwrap();
    }
    let stale = format!("client/{name} is stale: run `LASTMOVE_REGENERATE=1 cargo test generated`");
    assert!(std::fs::read_to_string(path).is_ok_and(|stored| stored == current), "{stale}");
}
