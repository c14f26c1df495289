//! The page's files. Their paths hold a digest of them all, so they can be cached for ever and a
//! page never mixes two versions.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Arc, LazyLock, OnceLock};

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use rust_embed::EmbeddedFile;
use sha2::{Digest, Sha256};

use super::api::Shared;
use super::listener::Connection;
use super::packing::Sources;
use super::{escaped, nearby, packing, previews};
use crate::catalogue::{LANGUAGES, say};
use crate::server::protocol::{Code, Problem, SiteDetails};

#[derive(rust_embed::Embed)]
#[folder = "client"]
struct Client;

const PAGE: &str = "index.html";
const MANIFEST: &str = "manifest.json";
const FOR_EVER: &str = "public, max-age=31536000, immutable";
const REVALIDATE: &str = "no-cache";

struct Asset {
    content_type: String,
    plain: Bytes,
    gzipped: OnceLock<Bytes>,
}

static BUILD: LazyLock<String> = LazyLock::new(|| {
    let hash = |digest: Sha256, (path, file): (&String, &EmbeddedFile)| {
        digest.chain_update(path).chain_update(file.metadata.sha256_hash())
    };
    // Another version may pack the same files otherwise.
    let version = Sha256::new_with_prefix(env!("CARGO_PKG_VERSION"));
    hex::encode(&FILES.iter().fold(version, hash).finalize()[..6])
});

static FILES: LazyLock<BTreeMap<String, EmbeddedFile>> = LazyLock::new(|| {
    Client::iter().filter_map(|path| Some((path.to_string(), Client::get(&path)?))).collect()
});

/// Made at the first visit, so that a server for programs alone never holds them.
static ASSETS: LazyLock<BTreeMap<String, Asset>> = LazyLock::new(|| {
    let mut texts = sources();
    let others = FILES.iter().filter(|(path, _)| !texts.contains_key(*path));
    let others =
        Vec::from_iter(others.map(|(path, file)| (path.clone(), Bytes::from_static(&file.data))));
    packing::pack(&mut texts);
    let parted = LANGUAGES.keys().flat_map(|name| {
        let path = format!("locales/{name}.json");
        let parts = packing::part_catalogue(&FILES[&path].data, &texts);
        ["first", "later"].map(|part| format!("{path}?{part}")).into_iter().zip(parts)
    });
    texts.extend(Vec::from_iter(parted));
    for path in [PAGE, MANIFEST] {
        texts.entry(path.into()).and_modify(|text| *text = filled(text));
    }
    let asset = |(path, plain): (String, Bytes)| {
        let kind = FILES[path.split('?').next().unwrap_or_default()].metadata.mimetype();
        let charset = if kind.starts_with("text/") { "; charset=utf-8" } else { "" };
        (path, Asset { content_type: format!("{kind}{charset}"), plain, gzipped: OnceLock::new() })
    };
    texts.into_iter().map(|(path, text)| (path, text.into())).chain(others).map(asset).collect()
});

pub(super) fn sources() -> Sources {
    let is_text =
        |path: &str| [".js", ".css", PAGE, MANIFEST].iter().any(|end| path.ends_with(end));
    let texts = FILES.iter().filter(|(path, _)| is_text(path));
    texts.map(|(path, file)| (path.clone(), String::from_utf8_lossy(&file.data).into())).collect()
}

/// The page and its manifest, which carry the site's name.
pub struct Front {
    pub details: SiteDetails,
    /// Changes with the build and with the name.
    version: String,
    manifest: OnceLock<Asset>,
}

impl Front {
    pub fn new(details: SiteDetails) -> Self {
        let digest = details.name.as_ref().map(|name| hex::encode(&Sha256::digest(name)[..6]));
        let version = format!("{}{}", build(), digest.unwrap_or_default());
        Self { details, version, manifest: OnceLock::new() }
    }

    pub fn name(&self) -> &str {
        self.details.name.as_deref().unwrap_or("Lastmove")
    }

    pub fn page_headed(&self, head: &str) -> String {
        let page = String::from_utf8_lossy(&ASSETS[PAGE].plain);
        let (before, after) = page.split_once("{head}").expect("the page has a place for its head");
        let name = escaped(self.details.name.as_deref().unwrap_or_default());
        [&before.replace("{site}", &name), head, after].concat()
    }

    fn manifest(&self) -> &Asset {
        self.manifest.get_or_init(|| {
            let name = serde_json::Value::from(self.name()).to_string();
            let manifest = String::from_utf8_lossy(&ASSETS[MANIFEST].plain);
            filled_in(MANIFEST, manifest.replace("\"{site}\"", &name))
        })
    }
}

/// The file at `path`, with this text in place of its own.
fn filled_in(path: &str, text: String) -> Asset {
    let content_type = ASSETS[path].content_type.clone();
    Asset { content_type, plain: text.into(), gzipped: OnceLock::new() }
}

fn filled(text: &str) -> String {
    let names = LANGUAGES.iter().map(|(file, words)| (file, words.say(&say!("format.language"))));
    let needs_script = LANGUAGES.values().map(|words| words.say(&say!("shell.needs_script")));
    text.replace("\"static/", &format!("\"static/{}/", build()))
        .replace("{languages}", &escaped(&serde_json::Value::from_iter(names).to_string()))
        .replace("{needs_script}", &escaped(&Vec::from_iter(needs_script).join(" ")))
}

/// Changes whenever any file of the page does.
pub fn build() -> &'static str {
    &BUILD
}

pub async fn page(
    State(site): Shared,
    Extension(connection): Extension<Arc<Connection>>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let (mut head, mut version) =
        (previews::front_head(&site, &headers), site.front.version.clone());
    if let Some(root) = nearby::for_own_page(&site, connection.peer, &headers) {
        head += &format!(r#"<meta name="shared-at" content="{}">"#, escaped(&root));
        version += &hex::encode(&Sha256::digest(root)[..6]);
    }
    let page = filled_in(PAGE, site.front.page_headed(&head));
    respond(Some(&page), &version, REVALIDATE, &headers)
}

pub async fn manifest(State(site): Shared, headers: HeaderMap) -> Result<Response, Problem> {
    respond(Some(site.front.manifest()), &site.front.version, REVALIDATE, &headers)
}

pub async fn details(State(site): Shared) -> Json<SiteDetails> {
    Json(site.front.details.clone())
}

pub async fn schema(headers: HeaderMap) -> Result<Response, Problem> {
    respond(ASSETS.get("protocol.schema.json"), build(), REVALIDATE, &headers)
}

pub async fn file(uri: Uri, headers: HeaderMap) -> Result<Response, Problem> {
    let path = uri.path().strip_prefix("/static/").and_then(|path| path.split_once('/'));
    let part = |path| ASSETS.get(&format!("{path}?{}", uri.query()?));
    let asset =
        path.filter(|path| path.0 == build()).and_then(|(_, path)| part(path).or(ASSETS.get(path)));
    respond(asset, build(), FOR_EVER, &headers)
}

fn respond(
    asset: Option<&Asset>,
    version: &str,
    caching: &str,
    request: &HeaderMap,
) -> Result<Response, Problem> {
    let asset = asset.ok_or_else(|| Problem::new(Code::NotFound, say!("error.no_such_file")))?;
    let asked = |name| request.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    // Weak, since it stands for both encodings.
    let tag = format!("W/\"{version}\"");
    let common =
        [(header::CACHE_CONTROL, caching), (header::ETAG, &tag), (header::VARY, "accept-encoding")];
    if asked(header::IF_NONE_MATCH).contains(&tag["W/".len()..]) {
        return Ok((StatusCode::NOT_MODIFIED, common).into_response());
    }
    let content_type = [(header::CONTENT_TYPE, asset.content_type.as_str())];
    if asset.content_type == "image/png" {
        // A messenger on the web shows a link's picture in a page of its own.
        let shared = [("cross-origin-resource-policy", "cross-origin")];
        return Ok((common, content_type, shared, asset.plain.clone()).into_response());
    }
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
