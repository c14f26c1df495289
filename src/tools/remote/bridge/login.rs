//! Who the bridge plays as.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

const MAX_TOKEN_BYTES: usize = 512;

/// It has no `Debug`, so that the token cannot reach a message.
#[derive(Clone)]
pub(super) struct Login {
    pub name: Option<String>,
    token: Option<String>,
    pub file: Option<PathBuf>,
}

impl Login {
    /// A missing or empty file means a new guest.
    pub fn load(name: Option<String>, file: Option<&Path>) -> anyhow::Result<Login> {
        let read = |path: &Path| {
            read_token(path).with_context(|| format!("cannot use {}", path.display()))
        };
        let token = file.map(read).transpose()?.flatten();
        Ok(Login { name, token, file: file.map(Into::into) })
    }

    pub fn is_returning(&self) -> bool {
        self.token.is_some()
    }

    pub fn hello(&self) -> Value {
        match &self.token {
            Some(token) => json!({"type": "hello", "engine": true, "token": token}),
            None => json!({"type": "hello", "engine": true, "name": self.name}),
        }
    }

    /// Keeps the token of a `welcome`, unless there is one already.
    pub fn remember(&mut self, token: String) -> anyhow::Result<()> {
        if let (None, Some(path)) = (&self.token, &self.file) {
            write_token(path, &token)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        self.token.get_or_insert(token);
        Ok(())
    }
}

fn read_token(path: &Path) -> anyhow::Result<Option<String>> {
    let file = match File::open(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    let mut text = String::new();
    file.take(MAX_TOKEN_BYTES as u64 + 1).read_to_string(&mut text)?;
    let token = text.trim();
    // A file named by mistake is neither sent to the server nor overwritten.
    let is_token = text.len() <= MAX_TOKEN_BYTES && token.bytes().all(|b| b.is_ascii_graphic());
    ensure!(is_token, "it holds something other than a token");
    Ok((!token.is_empty()).then(|| token.into()))
}

fn write_token(path: &Path, token: &str) -> std::io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
        .write(true)
        .create(true)
        .truncate(true)
        .open(path)?
        .write_all(format!("{token}\n").as_bytes())
}
