//! Moderation and blocks, where each party is on a node of its own.

use std::process::Command;

use crate::layout::*;
use crate::support::*;

with_services! {
    fn browsers_go_from_an_abusive_line_to_clean_pages_across_two_nodes() {
        let cluster = Cluster::with_flags(2, &[]);
        await_bus(&mut cluster.table(marathon(), json!({"private": true})));
        let mut playwright = Command::new("npx");
        playwright.args(["--no", "--", "playwright", "test", "--grep", "@nodes"]);
        playwright.env("LASTMOVE_URL", cluster.nodes[0].url("/")).env("LASTMOVE_OTHER_URL", cluster.nodes[1].url("/"));
        playwright.env("LASTMOVE_TEST_DATABASE", &cluster.database.location);
        assert!(playwright.status().expect("npx runs").success(), "the browser test failed; it needs Chromium and `npm ci`");
        assert_eq!(cluster.database.number("SELECT count(*) FROM players WHERE banned = 1"), 1);
    }

    fn a_block_holds_across_nodes_and_parted_seekers_are_paired_once_it_is_lifted() {
        let cluster = Cluster::start(2);
        let Table { id, players: [mut ann, mut pest], .. } = cluster.table(marathon(), json!({}));
        ann.ok(json!({"type": "block", "player": pest.id}));
        until("the other node knows", || pest.ask(json!({"type": "chat", "match": id, "text": "Hey"}))["code"] == "blocked");
        for seeker in [&mut ann, &mut pest] {
            seeker.ok(json!({"type": "seek", "game": {"kind": "euclid"}}));
        }
        until("both wait", || has(&ann.ok(json!({"type": "lobby"})), &json!({"seeks": [{"players": 2}]})));
        ann.ok(json!({"type": "unblock", "player": pest.id}));
        assert_eq!(ann.expect(json!({"type": "paired"})), pest.expect(json!({"type": "paired"})));
    }
}
