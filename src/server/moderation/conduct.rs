//! What any player can do about another: report them, and block them.

use std::sync::Arc;

use uuid::Uuid;

use super::Moderation;
use crate::catalogue::say;
use crate::server::matches::check_key;
use crate::server::node::{Caller, Client, WHEN_FULL};
use crate::server::players::{MOST_BLOCKS, text};
use crate::server::protocol::{ChatLine, Code, MakeReport, Message, Problem, QuotedLine};

/// Lines kept with a reported one, since it may be an answer, and worse may have followed.
const BEFORE: usize = 5;
const AFTER: usize = 10;

type Answer = Result<Message, Problem>;

impl Moderation {
    pub async fn report(&self, client: Arc<Client>, who: Caller, request: MakeReport) -> Answer {
        let MakeReport { player, match_id, line, note, key } = request;
        check_key(key.as_deref())?;
        let note = text::note(note.as_deref())?;
        self.require_another(&who, player).await?;
        let lines = match (match_id, line) {
            (Some(id), Some(line)) => self.quote(client, id, line, player).await?,
            (None, None) => Vec::new(),
            _ => return Err(Problem::bad_message(say!("error.line_needs_match"))),
        };
        if self.store.report(who.id(), player, lines, note).await? {
            tracing::info!(%player, reporter = %who.id(), "a player was reported");
        }
        Ok(Message::Reported)
    }

    /// From the server's own copy, so that nobody can put words in another's mouth.
    async fn quote(
        &self,
        client: Arc<Client>,
        id: Uuid,
        line: Uuid,
        speaker: Uuid,
    ) -> Result<Vec<QuotedLine>, Problem> {
        let lines = self.matches.transcript(id, client).await.unwrap_or_default();
        let place = lines.iter().position(|own| own.line == line && own.from.id == speaker);
        let place =
            place.ok_or_else(|| Problem::new(Code::NotFound, say!("error.no_such_line")))?;
        let quote = |own: &ChatLine| QuotedLine {
            player: own.from.id,
            text: own.text.to_string(),
            reported: own.line == line,
        };
        Ok(lines
            .iter()
            .take(place + 1 + AFTER)
            .skip(place.saturating_sub(BEFORE))
            .map(quote)
            .collect())
    }

    pub async fn block(&self, who: Caller, other: Uuid, is_on: bool) -> Answer {
        let store = &self.matches.players;
        if is_on {
            self.require_another(&who, other).await?;
            if !store.block(who.id(), other).await? {
                let reason = say!("limit.blocks_per_player", most = MOST_BLOCKS);
                return Err(Problem::limited("blocks_per_player", reason, WHEN_FULL));
            }
        } else {
            store.unblock(who.id(), other).await?;
        }
        // On this node, the block holds by the time that it is confirmed.
        self.online.refresh_players(vec![other, who.id()]).await?;
        self.blocks(who).await
    }

    pub async fn blocks(&self, who: Caller) -> Answer {
        Ok(Message::Blocks { players: self.matches.players.blocked_by(who.id()).await? })
    }

    async fn require_another(&self, who: &Caller, other: Uuid) -> Result<(), Problem> {
        if other == who.id() {
            return Err(Problem::not_allowed(say!("error.about_yourself")));
        }
        self.matches.players.player(other).await?.map(drop).ok_or_else(Problem::no_such_player)
    }
}
