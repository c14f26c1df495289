//! Links for pasting into a messenger. Each is the page, with tags that describe its subject.

use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};

use super::api::{Shared, Wording};
use super::{Site, assets, escaped};
use crate::catalogue::{Language, say};
use crate::rules::Kind;
use crate::server::database::on_behalf_of;
use crate::server::node::Payer;
use crate::server::node::limits::CALLS;
use crate::server::protocol::{Code, Format, Problem, Seated, Status};
use crate::solver::Difficulty;

struct Preview {
    title: String,
    line: String,
    picture: &'static str,
}

pub async fn preview(State(site): Shared, request: Request) -> Response {
    // Messengers add to a link's query, so no query is refused.
    let Query(Wording { lang }) = Query::try_from_uri(request.uri()).unwrap_or_default();
    let lang = lang.as_deref().map(unstuck);
    let words = Language::named(lang);
    let path = request.uri().path().trim_start_matches('/');
    let (route, id) = path.split_once('/').unwrap_or_default();
    let id = unstuck(id);
    let (_, from) = site.source(&request);
    let page = match route {
        "m" => "match",
        "t" => "tournament",
        "r" => "rush",
        _ => "puzzles",
    };
    let described = async {
        from.spend(&CALLS, 1.0)?;
        match route {
            "m" => of_match(&site, id, words).await,
            "t" => of_tournament(&site, id, &from, words).await,
            "r" => of_rush(id, words),
            _ => of_puzzle(id, words),
        }
    };
    let (status, preview) = match on_behalf_of(from.bill(), described).await {
        Ok(preview) => (StatusCode::OK, preview),
        // The page says what is wrong.
        Err(problem) => (problem.into_response().status(), of_site(&site, words)),
    };

    let query = lang.map(|lang| format!("?lang={lang}")).unwrap_or_default();
    let tags = tags(&site, request.headers(), &format!("{route}/{id}{query}"), preview);
    let (up, id) = ("../".repeat(path.matches('/').count()), escaped(id));
    let head = format!("<base href=\"{up}\" data-route=\"#/{page}/{id}\">\n    {tags}");
    (status, Html(site.front.page_headed(&head))).into_response()
}

/// The head of `/`, which is all that a messenger sees of a link with a `#`.
pub fn front_head(site: &Site, request: &HeaderMap) -> String {
    tags(site, request, "", of_site(site, Language::named(None)))
}

fn tags(site: &Site, request: &HeaderMap, link: &str, preview: Preview) -> String {
    let Preview { title, line, picture } = preview;
    let root = site.public_url.clone().unwrap_or_else(|| root_as_asked(request));
    let picture = format!("{root}static/{}/images/{picture}.png", assets::build());
    let [name, title, line, url, picture] =
        [site.front.name(), &title, &line, &(root + link), &picture].map(escaped);
    format!(
        r#"<title>{title}</title>
    <meta property="og:type" content="website">
    <meta property="og:url" content="{url}">
    <meta property="og:site_name" content="{name}">
    <meta property="og:title" content="{title}">
    <meta property="og:description" name="description" content="{line}">
    <meta property="og:image" content="{picture}">
    <meta name="twitter:card" content="summary_large_image">"#
    )
}

/// Anyone may send these headers, but they change only the sender's own answer.
fn root_as_asked(request: &HeaderMap) -> String {
    let asked = |name| request.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let scheme = if asked("x-forwarded-proto").starts_with("https") { "https" } else { "http" };
    format!("{scheme}://{}/", asked("host"))
}

/// Without the rest of the sentence that a link was pasted into.
fn unstuck(text: &str) -> &str {
    let is_other = |c: char| !c.is_ascii_alphanumeric() && !"-_/".contains(c);
    text.split(is_other).next().unwrap_or_default().trim_end_matches('/')
}

fn of_site(site: &Site, words: &Language) -> Preview {
    let line = words.say(&say!("shell.description"));
    Preview { title: site.front.name().into(), line, picture: "icon-512" }
}

/// It never tells the start, which a duel may be keeping secret.
async fn of_match(site: &Site, id: &str, words: &Language) -> Result<Preview, Problem> {
    let view = site.services.matches.find(id, &Default::default()).await?;
    let kind = view.game.kind();
    let game = game_name(kind, words);
    let names = Vec::from_iter(view.seats.iter().flatten().map(|seated| name_of(seated, words)));
    let title = match &names[..] {
        [first, second] => say!("preview.match", first = &**first, second = &**second, game),
        [name] if view.progress.status == Status::Waiting => {
            say!("preview.invitation", name = &**name, game)
        }
        _ => return Ok(Preview { picture: kind.name(), ..of_site(site, words) }),
    };
    let line = match view.progress.status {
        Status::Waiting => say!("preview.invitation.line"),
        Status::Playing => say!("preview.match.playing"),
        Status::Finished => say!("preview.match.finished"),
    };
    Ok(Preview { title: words.say(&title), line: words.say(&line), picture: kind.name() })
}

async fn of_tournament(
    site: &Site,
    id: &str,
    from: &Payer,
    words: &Language,
) -> Result<Preview, Problem> {
    let summary =
        site.services.tournaments.tournament(id, None, from, &Default::default()).await?.summary;
    let game = &*game_name(summary.kind, words);
    let untitled = match summary.format {
        Format::Arena => say!("tournament.arena_of", game),
        Format::RoundRobin => say!("tournament.round_robin_of", game),
    };
    let line = match summary.status {
        Status::Waiting => say!("preview.tournament.waiting", game),
        Status::Playing => say!("preview.tournament.playing", game),
        Status::Finished => say!("preview.tournament.finished", game),
    };
    let title = summary.title.unwrap_or_else(|| words.say(&untitled));
    Ok(Preview { title, line: words.say(&line), picture: summary.kind.name() })
}

fn of_puzzle(id: &str, words: &Language) -> Result<Preview, Problem> {
    let mut steps = id.split('/');
    let kind: Kind = steps.next().unwrap_or_default().parse()?;
    let game = game_name(kind, words);
    let title = match steps.next().map(str::parse::<u64>) {
        Some(Ok(difficulty)) if Difficulty::new(difficulty).is_ok() => {
            say!("preview.puzzle", game, difficulty)
        }
        _ => return Err(Problem::new(Code::NotFound, say!("error.not_found"))),
    };
    let line = words.say(&say!("preview.puzzle.line"));
    Ok(Preview { title: words.say(&title), line, picture: kind.name() })
}

fn of_rush(id: &str, words: &Language) -> Result<Preview, Problem> {
    let mut steps = id.split('/');
    let kind: Kind = steps.next().unwrap_or_default().parse()?;
    let title = match steps.nth(1).map(str::parse::<u32>) {
        Some(Ok(score)) => say!("rush.dare", score),
        _ => say!("rush.title"),
    };
    let line = words.say(&say!("preview.rush.line", game = game_name(kind, words)));
    Ok(Preview { title: words.say(&title), line, picture: kind.name() })
}

fn game_name(kind: Kind, words: &Language) -> String {
    words.entry(&format!("{}.name", kind.name()))
}

fn name_of(seated: &Seated, words: &Language) -> String {
    match (seated.bot, &seated.stock_name) {
        (Some(level), _) => words.entry(&format!("name.bot.{}", level.name())),
        (_, Some(stock)) => words.say(stock),
        _ => seated.name.to_string(),
    }
}
