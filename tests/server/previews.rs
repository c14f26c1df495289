//! What a messenger is told of a link.

use crate::support::*;

fn tag(page: &Response, name: &str) -> String {
    let (_, rest) = page.text().split_once(&format!("\"og:{name}\"")).expect(name);
    rest.split("content=\"").nth(1).unwrap().split('"').next().unwrap().into()
}

#[test]
fn a_link_tells_of_its_match_as_it_stands_and_takes_no_seat() {
    let server = Server::start();
    let mut host = server.socket().hello(json!({"name": "<Ann> & \"Bo\""}));
    let id = host.create(ring(16, 3), json!({}))["match"].clone();
    let link = format!("/m/{}", id.as_str().unwrap());
    let players = || server.database.number("SELECT count(*) FROM players");
    let before = (server.find(&id), players());

    let page = server.get(&link);
    let name = "&lt;Ann&gt; &amp; &quot;Bo&quot;";
    assert_eq!(tag(&page, "title"), format!("{name} invites you to play Paint Chain"));
    assert!(page.text().contains(&format!("\"#/match/{}\"", id.as_str().unwrap())));
    let picture = tag(&page, "image");
    let picture = server.get(&picture[picture.find("/static/").unwrap()..]);
    assert!(picture.bytes.starts_with(b"\x89PNG"));
    for end in
        ["?lang=zh&from=chat", "?lang=zh-CN", "?lang=zh%EF%BC%8Cgo", ").?lang=zh", "/?lang=zh"]
    {
        assert!(tag(&server.get(&format!("{link}{end}")), "title").contains("涂链游戏"), "{end}");
    }
    assert_eq!((server.find(&id), players()), before);

    let mut guest = server.socket().hello(json!({"name": "Cy"}));
    guest.about("join", &id);
    let title = tag(&server.get(&link), "title");
    assert!(title.contains(name) && title.contains("Cy") && title.contains(" against "), "{title}");
}

#[test]
fn tournaments_and_puzzles_unfold_with_pictures_at_the_public_address() {
    let server = Server::with_flags(&["--public-url", "https://example.org/games"]);
    let terms = json!({
        "type": "host", "game": {"kind": "euclid"}, "format": "round_robin", "title": "Club night",
        "clock": clock(60_000, 0),
    });
    let id = server.guest().ok(terms)["tournament"].clone();
    for (link, title, onward) in [
        (format!("/t/{}", id.as_str().unwrap()), "Club night", "#/tournament/"),
        ("/p/euclid/3/7.".into(), "Euclid puzzle, difficulty 3", "#/puzzles/euclid/3/7\""),
    ] {
        let page = server.get(&link);
        assert_eq!((page.status, &*tag(&page, "title")), (200, title));
        assert!(page.text().contains(onward));
        let url = format!("https://example.org/games{}", link.trim_end_matches('.'));
        assert_eq!(tag(&page, "url"), url);
        assert!(tag(&page, "image").starts_with("https://example.org/games/static/"));
        assert!(tag(&page, "image").ends_with("/euclid.png"));
    }
}

#[test]
fn every_link_has_the_tags_that_open_graph_requires() {
    let server = Server::with_flags(&["--site-name", "Club"]);
    let page = server.get("/");
    let tags = ["type", "title", "url"].map(|name| tag(&page, name));
    assert_eq!(tags, ["website", "Club", &server.url("/")]);
    assert_eq!(server.get(&tag(&page, "image").replace(&server.url(""), "")).status, 200);

    let proxied = [("host", "games.test"), ("x-forwarded-proto", "https")];
    let page = server.request("GET", "/p/euclid/3/7?from=chat&lang=zh", &proxied, b"");
    assert_eq!(tag(&page, "url"), "https://games.test/p/euclid/3/7?lang=zh");
}

#[test]
fn a_link_to_nothing_still_opens_the_page() {
    let page = Server::start().get("/m/gone");
    assert_eq!((page.status, page.text().contains("#/match/gone")), (404, true));
    assert_eq!(tag(&page, "title"), "Lastmove");
}

#[test]
fn sixty_phones_behind_one_address_all_get_in() {
    let server = Server::start();
    let terms = json!({
        "type": "host", "game": {"kind": "euclid"}, "format": "arena", "duration_ms": 600_000,
        "clock": clock(60_000, 0),
    });
    let id = server.guest().ok(terms)["tournament"].clone();
    let phones = race(0..60, |number| {
        // As many as a browser opens.
        let connections = [(); 6].map(|()| std::net::TcpStream::connect(server.address).unwrap());
        assert_eq!(server.get(&format!("/t/{}", id.as_str().unwrap())).status, 200);
        for file in server.get("/").text().split('"').filter(|part| part.starts_with("static/")) {
            assert_eq!(server.get(&format!("/{file}")).status, 200, "{file}");
        }
        let mut phone = server.guest();
        phone.ok(json!({"type": "enter", "tournament": id, "name": format!("Pupil {number}")}));
        (phone, connections)
    });
    let standings = server.get(&format!("/api/tournaments/{}", id.as_str().unwrap())).json();
    assert_eq!(standings["entrants"], phones.len());
}
