//! A server's address, however it was written.

use std::fmt;
use std::str::FromStr;

use url::Url;

use crate::text::printable;

/// Where a server's page is: an http or https URL that ends in a slash.
#[derive(Clone, Debug)]
pub struct ServerUrl(Url);

impl ServerUrl {
    pub(super) fn socket(&self) -> String {
        format!("{}ws", self.0.as_str().replacen("http", "ws", 1))
    }

    /// Where a browser shows a match.
    pub fn link_to(&self, id: &str) -> String {
        format!("{}#/match/{id}", self.0)
    }

    pub fn link_to_tournament(&self, id: &str) -> String {
        format!("{}#/tournament/{}", self.0, printable(id))
    }
}

impl FromStr for ServerUrl {
    type Err = String;

    /// Takes the address of the page or of its socket, or any link into the page.
    fn from_str(text: &str) -> Result<Self, String> {
        let hint = "give an http, https, ws or wss URL, such as http://127.0.0.1:7070";
        let (scheme, rest) = text.trim().split_once("://").ok_or(hint)?;
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "http" | "ws" => "http",
            "https" | "wss" => "https",
            _ => return Err(hint.into()),
        };
        let mut page = Url::parse(&format!("{scheme}://{rest}"))
            .map_err(|cause| format!("{cause}; {hint}"))?;
        if !page.username().is_empty() || page.password().is_some() {
            return Err("a server's URL takes no user name or password".into());
        }
        let path = page.path();
        let folder = path.strip_suffix("/ws").or(path.strip_suffix("/index.html")).unwrap_or(path);
        let folder = format!("{}/", folder.trim_end_matches('/'));
        page.set_path(&folder);
        page.set_query(None);
        page.set_fragment(None);
        Ok(Self(page))
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::ServerUrl;

    #[test]
    fn every_spelling_keeps_its_security_port_and_prefix() {
        for (given, page, socket) in [
            ("http://localhost:7070", "http://localhost:7070/", "ws://localhost:7070/ws"),
            ("ws://[::1]:7070/ws", "http://[::1]:7070/", "ws://[::1]:7070/ws"),
            ("WSS://a.test:443", "https://a.test/", "wss://a.test/ws"),
            ("https://a.test:81/games", "https://a.test:81/games/", "wss://a.test:81/games/ws"),
            ("wss://a.test/games/ws", "https://a.test/games/", "wss://a.test/games/ws"),
            ("https://a.test/ws/", "https://a.test/ws/", "wss://a.test/ws/ws"),
            ("http://a.test/http/?a#/match/1", "http://a.test/http/", "ws://a.test/http/ws"),
        ] {
            let url: ServerUrl = given.parse().unwrap();
            assert_eq!((url.to_string().as_str(), url.socket().as_str()), (page, socket));
        }
    }

    #[test]
    fn other_addresses_are_refused() {
        for given in ["", "localhost:7070", "ftp://a.test", "http://", "http://me:secret@a.test"] {
            assert!(given.parse::<ServerUrl>().is_err(), "{given}");
        }
    }
}
