//! The page's files. Their paths hold a digest of them all, so they can be cached for ever and a
//! page never mixes two versions.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{LazyLock, OnceLock};

use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};

use crate::catalogue::say;
use crate::protocol::{Code, Problem};

#[derive(rust_embed::Embed)]
#[folder = "client"]
struct Client;

const PAGE: &str = "index.html";
const FOR_EVER: &str = "public, max-age=31536000, immutable";
const REVALIDATE: &str = "no-cache";

struct Assets {
    build: String,
    files: BTreeMap<String, Asset>,
}

struct Asset {
    content_type: String,
    plain: Bytes,
    gzipped: OnceLock<Bytes>,
}

static ASSETS: LazyLock<Assets> = LazyLock::new(|| {
    let read =
        |path: std::borrow::Cow<str>| Some((path.to_string(), Asset::from(Client::get(&path)?)));
    let mut files: BTreeMap<_, _> = Client::iter().filter_map(read).collect();
    let hash = |digest: Sha256, (path, asset): (&String, &Asset)| {
        digest.chain_update(path).chain_update(&asset.plain)
    };
    let build = hex::encode(&files.iter().fold(Sha256::new(), hash).finalize()[..6]);
    if let Some(page) = files.get_mut(PAGE) {
        let html = String::from_utf8_lossy(&page.plain);
        page.plain = html.replace("\"static/", &format!("\"static/{build}/")).into();
    }
    Assets { build, files }
});

impl From<rust_embed::EmbeddedFile> for Asset {
    fn from(file: rust_embed::EmbeddedFile) -> Self {
        let kind = file.metadata.mimetype();
        let charset = if kind.starts_with("text/") { "; charset=utf-8" } else { "" };
        Self {
            content_type: format!("{kind}{charset}"),
            plain: Bytes::from_owner(file.data),
            gzipped: OnceLock::new(),
        }
    }
}

/// Changes whenever any file of the page does.
pub fn build() -> &'static str {
    &ASSETS.build
}

pub async fn page(headers: HeaderMap) -> Result<Response, Problem> {
    respond(Some(PAGE), REVALIDATE, &headers)
}

pub async fn schema(headers: HeaderMap) -> Result<Response, Problem> {
    respond(Some("protocol.schema.json"), REVALIDATE, &headers)
}

pub async fn file(uri: Uri, headers: HeaderMap) -> Result<Response, Problem> {
    let path = uri.path().strip_prefix("/static/").and_then(|path| path.split_once('/'));
    respond(path.filter(|path| path.0 == build()).map(|path| path.1), FOR_EVER, &headers)
}

fn respond(path: Option<&str>, caching: &str, request: &HeaderMap) -> Result<Response, Problem> {
    let asset = path.and_then(|path| ASSETS.files.get(path));
    let asset = asset.ok_or_else(|| Problem::new(Code::NotFound, say!("error.no_such_file")))?;
    let asked = |name| request.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    // Weak, since it stands for both encodings.
    let tag = format!("W/\"{}\"", build());
    let common =
        [(header::CACHE_CONTROL, caching), (header::ETAG, &tag), (header::VARY, "accept-encoding")];
    if asked(header::IF_NONE_MATCH).contains(build()) {
        return Ok((StatusCode::NOT_MODIFIED, common).into_response());
    }
    let content_type = [(header::CONTENT_TYPE, asset.content_type.as_str())];
    if !accepts_gzip(asked(header::ACCEPT_ENCODING)) {
        return Ok((common, content_type, asset.plain.clone()).into_response());
    }
    let body = asset.gzipped.get_or_init(|| gzip(&asset.plain)).clone();
    Ok((common, content_type, [(header::CONTENT_ENCODING, "gzip")], body).into_response())
}

fn accepts_gzip(accepted: &str) -> bool {
    accepted.split(',').any(|entry| {
        let (coding, weight) = entry.split_once(';').unwrap_or((entry, "q=1"));
        let weight = weight.trim().strip_prefix("q=").and_then(|weight| weight.parse::<f32>().ok());
        coding.trim() == "gzip" && weight.is_some_and(|weight| weight > 0.0)
    })
}

fn gzip(plain: &[u8]) -> Bytes {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder
        .write_all(plain)
        .and_then(|()| encoder.finish())
        .expect("memory takes every write")
        .into()
}
