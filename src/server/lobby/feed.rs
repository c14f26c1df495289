//! The lobby at one moment: cut to size, and compared with another.

use std::time::Duration;

use uuid::Uuid;

use crate::server::node::{Client, Edition, Same, View};
use crate::server::protocol::{Listed, Lobby, LobbyChanges, MatchView, Message, Problem, Text};

/// For the open matches, and for the live ones. Ordinary matches fill neither.
pub const OPEN_BYTES: usize = 30 * 1024;
pub const LIVE_BYTES: usize = 16 * 1024;

pub struct Survey(pub Same<Lobby>);

impl View for Survey {
    type Options = ();
    type Cut = Same<Lobby>;

    const NAME: &'static str = "lobby";
    const PACE: Duration = Duration::from_millis(500);

    fn cut(&self, _: &Client, (): &(), _: bool) -> Result<Self::Cut, Problem> {
        Ok(self.0.clone())
    }

    fn whole(&self, lobby: &Self::Cut) -> Message {
        Message::Lobby((*lobby.0).clone())
    }

    /// There are none if the two differ only in the time that has passed.
    fn changes(_: Uuid, old: &Edition<Self::Cut>, new: &Edition<Self::Cut>) -> Option<Text> {
        let (old, new) = (&old.cut.0, &new.cut.0);
        let changes = LobbyChanges {
            open: list(&old.open, &new.open),
            open_duels: list(&old.open_duels, &new.open_duels),
            live: list(&old.live, &new.live),
            seeks: (old.seeks != new.seeks).then(|| new.seeks.clone()),
            engines: (old.engines != new.engines).then(|| new.engines.clone()),
            last_finished: (old.last_finished != new.last_finished).then_some(new.last_finished),
        };
        (changes != LobbyChanges::default()).then(|| Message::LobbyChanges(changes).encode())
    }
}

fn list(old: &[MatchView], new: &[MatchView]) -> Option<Vec<Listed>> {
    let listed = Vec::from_iter(new.iter().map(|view| entry(old, view)));
    (!listed.iter().cloned().eq((0..old.len()).map(Listed::Same))).then_some(listed)
}

fn entry(old: &[MatchView], new: &MatchView) -> Listed {
    let is_same = |old: &MatchView| old.id == new.id && old.seats == new.seats;
    let Some(was) = old.iter().position(is_same) else {
        return Listed::Whole(Box::new(new.clone()));
    };
    let presence = Some(new.presence).filter(|&presence| presence != old[was].presence);
    let (before, now) = (&old[was].progress, &new.progress);
    let is_running = |view: &MatchView| view.progress.clock.map(|clock| clock.running);
    if before.seq == now.seq && presence.is_none() && is_running(&old[was]) == is_running(new) {
        return Listed::Same(was);
    }
    Listed::Changed { was, ply: now.ply, turn: now.turn, position: now.position.clone(), presence }
}

/// Drops the largest until the rest fit, so that nobody's large rings push out an ordinary match.
pub fn cut_to(bytes: usize, views: &mut Vec<MatchView>) {
    let size = |view| serde_json::to_vec(view).map_or(0, |json| json.len());
    let mut sizes = Vec::from_iter(views.iter().map(size));
    while sizes.iter().sum::<usize>() > bytes
        && let Some(largest) = (0..sizes.len()).max_by_key(|&place| sizes[place])
    {
        sizes.remove(largest);
        views.remove(largest);
    }
}
