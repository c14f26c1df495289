//! Reading a frame or a body, and saying what is wrong with it.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{MAX_NESTING, Play, Problem, Request};
use crate::catalogue::say;
use crate::rules::Move;

/// A request's `ref`, as JSON text, ready to be spliced into the reply.
#[derive(Clone, Debug)]
pub struct Ref(Box<str>);

const MAX_REF_BYTES: usize = 128;

impl Ref {
    pub fn json(&self) -> &str {
        &self.0
    }

    fn read(value: Option<Value>) -> Result<Option<Self>, Problem> {
        let Some(value) = value.filter(|value| !value.is_null()) else { return Ok(None) };
        let is_short_text = value.as_str().is_some_and(|text| text.len() <= MAX_REF_BYTES);
        if value.is_i64() || value.is_u64() || is_short_text {
            return Ok(Some(Self(value.to_string().into())));
        }
        Err(Problem::bad_message(say!("error.bad_ref", most = MAX_REF_BYTES)))
    }
}

impl Request {
    /// Reads one frame. The `ref` comes back even when the rest is refused.
    pub fn parse(frame: &str) -> (Option<Ref>, Result<Self, Problem>) {
        match Self::parse_sound_move(frame) {
            Some((reference, request)) => (reference, Ok(request)),
            None => Self::parse_any(frame),
        }
    }

    /// Most frames are moves with nothing wrong, which can be read without building a tree.
    fn parse_sound_move(frame: &str) -> Option<(Option<Ref>, Self)> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Frame<'a> {
            r#type: &'a str,
            r#match: &'a str,
            ply: u64,
            r#move: Move,
            r#ref: Option<Value>,
        }

        // Serde would also read a struct from an array.
        let frame: Frame = frame.starts_with('{').then(|| serde_json::from_str(frame).ok())??;
        let play = Play { id: frame.r#match.into(), ply: frame.ply, made: frame.r#move };
        (frame.r#type == "move").then_some((Ref::read(frame.r#ref).ok()?, Self::Move(play)))
    }

    fn parse_any(frame: &str) -> (Option<Ref>, Result<Self, Problem>) {
        let mut fields = match parse_object(frame.as_bytes()) {
            Ok(fields) => fields,
            Err(problem) => return (None, Err(problem)),
        };
        let reference = match Ref::read(fields.remove("ref")) {
            Ok(reference) => reference,
            Err(problem) => return (None, Err(problem)),
        };
        let request = match fields.remove("type") {
            Some(Value::String(name)) => from_object(Map::from_iter([(name, fields.into())])),
            _ => Err(Problem::bad_message(say!("error.no_type"))),
        };
        (reference, request)
    }
}

/// The match that a frame names, however wrong the rest of it is.
pub fn match_named(frame: &str) -> Option<uuid::Uuid> {
    parse_object(frame.as_bytes()).ok()?.get("match")?.as_str()?.parse().ok()
}

/// Reads an HTTP body by the same rules as a frame.
pub fn parse_body<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problem> {
    from_object(parse_object(body)?)
}

fn parse_object(json: &[u8]) -> Result<Map<String, Value>, Problem> {
    match serde_json::from_slice(json) {
        Ok(value) if nesting(&value) > MAX_NESTING => {
            Err(Problem::bad_message(say!("error.too_deep", most = MAX_NESTING)))
        }
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(_) => Err(Problem::bad_message(say!("error.not_an_object"))),
        Err(cause) => Err(Problem::bad_message(say!("error.not_json", cause = cause.to_string()))),
    }
}

/// The recursion is bounded by serde_json's own limit of 128.
fn nesting(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(nesting).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(nesting).max().unwrap_or(0),
        _ => 0,
    }
}

fn from_object<T: DeserializeOwned>(fields: Map<String, Value>) -> Result<T, Problem> {
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| {
        // Both quote the request, which may be long.
        let path = format!("{:.100}", error.path().to_string());
        let cause = format!("{:.390}", error.inner().to_string());
        Problem::bad_message(
            match (error.path().iter().next(), cause.strip_prefix("unknown variant ")) {
                (None, Some(detail)) => say!("error.unknown_type", detail),
                (None, None) => say!("error.bad_request", cause),
                (Some(_), _) => say!("error.bad_field", path, cause),
            },
        )
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const SOUND: [&str; 4] =
        [r#""type":"move""#, r#""match":"m""#, r#""ply":3"#, r#""move":{"multiple":2}"#];
    const ODD: [&str; 16] = [
        r#""type":"resign""#,
        r#""type":"m\u006fve""#,
        r#""match":7"#,
        r#""ply":3.0"#,
        r#""ply":-0"#,
        r#""move":{"start":18446744073709551615}"#,
        r#""move":{"start":null,"multiple":1}"#,
        r#""move":{"start":1,"start":2}"#,
        r#""move":[1,null]"#,
        r#""move":{}"#,
        r#""ref":-5"#,
        r#""ref":"\"r\"""#,
        r#""ref":null"#,
        r#""ref":1.5"#,
        r#""ref":[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]"#,
        r#""other":1"#,
    ];

    fn object(fields: &[&str]) -> String {
        format!("{{{}}}", fields.join(","))
    }

    fn contents(reference: Option<Ref>, request: Request) -> (Option<Box<str>>, String, u64, Move) {
        let Request::Move(Play { id, ply, made }) = request else { panic!("it is not a move") };
        (reference.map(|Ref(json)| json), id, ply, made)
    }

    #[test]
    fn an_ordinary_move_takes_the_short_way() {
        let (reference, request) = Request::parse_sound_move(&object(&SOUND)).unwrap();
        assert_eq!(contents(reference, request), (None, "m".into(), 3, Move::Take { multiple: 2 }));
    }

    proptest! {
        #![proptest_config(Config {
            cases: 5_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn the_short_way_reads_nothing_differently(
            fields in (
                proptest::sample::subsequence(&SOUND[..], 3..=4),
                proptest::collection::vec(select(&ODD[..]), 0..3),
            ).prop_map(|(sound, odd)| [sound, odd].concat()).prop_shuffle()
        ) {
            let frame = object(&fields);
            if let Some((reference, request)) = Request::parse_sound_move(&frame) {
                let (expected_reference, expected) = Request::parse_any(&frame);
                let expected = contents(expected_reference, expected.unwrap());
                prop_assert_eq!(contents(reference, request), expected);
            }
        }
    }
}
