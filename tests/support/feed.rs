//! Following something by its changes, as the protocol's page describes.

use super::{Socket, Value, has, json, with};

pub struct Feed {
    pub socket: Socket,
    pub view: Value,
    /// The length of each piece of news.
    pub sizes: Vec<usize>,
}

impl Feed {
    #[track_caller]
    pub fn follow(mut socket: Socket, request: Value) -> Self {
        let mut view = socket.ok(with(request, json!({"changes": true})));
        view.as_object_mut().unwrap().remove("ref");
        Self { socket, view, sizes: Vec::new() }
    }

    /// Applies news until the copy has the fields of `pattern`.
    #[track_caller]
    pub fn expect(&mut self, pattern: Value) {
        self.until(|view| has(view, &pattern));
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Value) -> bool) {
        while !holds(&self.view) {
            let news = self.socket.try_expect(&json!({"type": "changes", "of": self.view["type"]}));
            let news = news.unwrap_or_else(|| panic!("no more news came of {}", self.view));
            self.sizes.push(news.to_string().len());
            self.view = with(self.view.clone(), news["fields"].clone());
            for (name, parts) in news["lists"].as_object().unwrap() {
                let old = self.view[name].as_array().unwrap();
                let items = |part: &Value| match serde_json::from_value::<[usize; 2]>(part.clone())
                {
                    Ok([from, count]) => old[from..from + count].to_vec(),
                    Err(_) => vec![part.clone()],
                };
                self.view[name] = parts.as_array().unwrap().iter().flat_map(items).collect();
            }
            if let Some(you) = news.get("you") {
                self.view["you"] = you.clone();
            }
        }
        let is_whole = |news: &Value| news["type"] == self.view["type"];
        assert!(!self.socket.unread.iter().any(is_whole), "news came whole");
    }
}
