//! Joins the files that every visit needs, since each costs a round trip over HTTP/1.1. The sources
//! run in a browser as they are. This reads them by lines, as their formatter lays them out.

use std::collections::BTreeMap;

/// Texts by their paths in the page's folder.
pub type Sources = BTreeMap<String, String>;

const SCRIPT: &str = "main.js";
const STYLES: &str = "styles/index.css";

/// The first stylesheet takes in what it imports. So does the first script, which exports each of
/// those modules in `packed`, where the modules that are loaded later then find them.
pub fn pack(sources: &mut Sources) {
    let index = sources.remove(STYLES).unwrap_or_default();
    let sheets =
        index.lines().filter_map(|line| line.strip_prefix("@import \"")?.split('"').next());
    let styles = sheets.filter_map(|name| sources.remove(&beside(STYLES, name))).collect();
    sources.insert(STYLES.into(), styles);

    let mut script = "export const packed = {};\n".to_owned();
    take(SCRIPT, sources, &mut script);
    let later = Vec::from_iter(sources.keys().filter(|path| path.ends_with(".js")).cloned());
    for path in later {
        let mut text = sources[&path].clone();
        for import in imports(&path, &sources[&path]) {
            if !sources.contains_key(&import.path) {
                text = text.replacen(import.statement, &import.binding(), 1);
            }
        }
        if text != sources[&path] {
            let up = "../".repeat(path.matches('/').count());
            sources.insert(path, format!("import {{ packed }} from './{up}{SCRIPT}'; {text}"));
        }
    }
    sources.insert(SCRIPT.into(), script);
}

/// Moves a module into `script`, after those that it imports, as a function that gives its exports.
fn take(path: &str, sources: &mut Sources, script: &mut String) {
    let Some(source) = sources.remove(path) else { return };
    let mut text = source
        .replace("import.meta.url", &format!("new URL('{path}', import.meta.url).href"))
        .replace("import('.", &format!("import('./{}.", beside(path, "")));
    for import in imports(path, &source) {
        take(&import.path, sources, script);
        text = text.replacen(import.statement, &import.binding(), 1);
    }
    let (mut body, mut exports) = (String::new(), Vec::new());
    for mut line in text.lines().filter(|line| !is_comment(line)) {
        if let Some(exported) = line.strip_prefix("export ") {
            line = exported.trim_start_matches("default ");
            let name =
                line.trim_start_matches("async ").split([' ', '(']).nth(1).unwrap_or_default();
            exports.push(if line == exported { name.into() } else { format!("default: {name}") });
        }
        body.extend([line.trim_start(), "\n"]);
    }
    let exports = exports.join(", ");
    *script += &format!("packed['{path}'] = (() => {{\n{body}return {{ {exports} }};\n}})();\n");
}

fn is_comment(line: &str) -> bool {
    let line = line.trim();
    let is_whole_block = line.starts_with("/**") && line.ends_with("*/");
    is_whole_block
        || ["", "/**", "*", "*/"].contains(&line)
        || line.starts_with("//")
        || line.starts_with("* ")
}

struct Import<'a> {
    statement: &'a str,
    names: &'a str,
    path: String,
}

impl Import<'_> {
    fn binding(&self) -> String {
        let names = match self.names.starts_with('{') {
            true => self.names.replace(" as ", ": "),
            false => format!("{{ default: {} }}", self.names),
        };
        format!("const {names} = packed['{}']", self.path)
    }
}

fn imports<'a>(path: &'a str, source: &'a str) -> impl Iterator<Item = Import<'a>> {
    let starts = source.match_indices("import ").map(|(start, _)| start);
    starts.filter(|&start| start == 0 || source[..start].ends_with('\n')).filter_map(|start| {
        let (statement, _) = source[start..].split_once(';')?;
        let (names, from) = statement.strip_prefix("import ")?.split_once(" from ")?;
        Some(Import { statement, names, path: beside(path, from.trim_matches('\'')) })
    })
}

/// The path that `relative` means in the file at `path`.
fn beside(path: &str, relative: &str) -> String {
    let mut steps = Vec::from_iter(path.split('/'));
    steps.pop();
    for step in relative.split('/').filter(|step| *step != ".") {
        if step == ".." {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    steps.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_packed_once_and_later_ones_share_it() {
        let mut sources = Sources::from(
            [
                ("main.js", "import go from './a/b.js';\nimport { one } from './c.js';\ngo(one);"),
                (
                    "a/b.js",
                    "// Why.\nimport {\n  one as n,\n} from '../c.js';\n\n/**\n * @returns {X}\n */\n\
                     export default async function go() {\n  return import('./d.js');\n}",
                ),
                ("c.js", "export const one = /** @type {URL} */ (import.meta.url);"),
                ("a/d.js", "import { one } from '../c.js';\nimport { two } from './e.js';"),
                ("a/e.js", "export const two = 2;"),
                ("styles/index.css", "@import \"z.css\";\n@import \"y.css\";"),
                ("styles/y.css", "y {}"),
                ("styles/z.css", "z {}"),
            ]
            .map(|(path, text)| (path.into(), text.into())),
        );
        pack(&mut sources);
        assert_eq!(Vec::from_iter(sources.keys()), ["a/d.js", "a/e.js", SCRIPT, STYLES]);
        assert_eq!(sources[STYLES], "z {}y {}");
        assert_eq!(
            sources["a/d.js"],
            "import { packed } from './../main.js'; const { one } = packed['c.js'];\n\
             import { two } from './e.js';"
        );
        assert_eq!(
            sources[SCRIPT].replace('\n', " "),
            "export const packed = {}; \
             packed['c.js'] = (() => { \
             const one = /** @type {URL} */ (new URL('c.js', import.meta.url).href); \
             return { one }; })(); \
             packed['a/b.js'] = (() => { const { one: n, } = packed['c.js']; \
             async function go() { return import('./a/./d.js'); } return { default: go }; })(); \
             packed['main.js'] = (() => { const { default: go } = packed['a/b.js']; \
             const { one } = packed['c.js']; go(one); return {  }; })(); "
        );
    }
}
