//! Reading matches and players straight from the store, without waking any match's task.

use uuid::Uuid;

use super::client::Visitor;
use super::session::Caller;
use super::{Hall, text, view};
use crate::catalogue::say;
use crate::protocol::{Code, GameRating, Leader, Leaderboard, MatchPage, MatchQuery, MatchView};
use crate::protocol::{Message, MyMatches, Player, Problem, Profile, RatingPoint};
use crate::store::{self, Crowd, Filter, Identity, Page, Record, birth_of};

const PAGE: u32 = 20;
const MAX_PAGE: u32 = 100;

impl Caller {
    pub async fn my_matches(self, who: Visitor, query: MyMatches) -> Result<Message, Problem> {
        // As much work as a list over HTTP.
        self.hall.limits.api_calls.check(self.address)?;
        let filter = Filter::Own { player: who.id(), finished: query.finished.unwrap_or(false) };
        self.hall.page(filter, query.cursor, PAGE, Some(who.id())).await.map(Message::Matches)
    }
}

impl Hall {
    pub async fn find_match(&self, id: &str) -> Result<MatchView, Problem> {
        let id = id.parse().map_err(|_| Problem::no_such_match())?;
        let record = self.store.load(id).await?;
        self.views(record.as_slice(), None).await?.pop().ok_or_else(Problem::no_such_match)
    }

    pub async fn list_matches(&self, query: MatchQuery) -> Result<MatchPage, Problem> {
        let size = query.limit.unwrap_or(PAGE);
        if !(1..=MAX_PAGE).contains(&size) {
            return Err(Problem::bad_message(say!("error.bad_limit", most = MAX_PAGE)));
        }
        let filter = match (query.player, query.group) {
            (None, None) => Filter::Public(query.status),
            (Some(player), None) => {
                Filter::Player(self.find_player(&player).await?.id, query.status)
            }
            (None, Some(group)) => Filter::Group(group, query.status),
            (Some(_), Some(_)) => {
                return Err(Problem::bad_message(say!("error.player_and_group")));
            }
        };
        self.page(filter, query.cursor, size, None).await
    }

    pub async fn profile(&self, id_or_name: &str) -> Result<Profile, Problem> {
        let identity = self.find_player(id_or_name).await?;
        let ratings = self.store.careers(identity.id).await?.into_iter().map(|career| GameRating {
            kind: career.kind,
            rating: view::rating(career.rating.into()),
            matches: career.rating.matches,
            history: career
                .history
                .into_iter()
                .map(|(id, at, value)| RatingPoint { id, at, value })
                .collect(),
        });
        let (player, created_at) = (view::player(&identity), birth_of(identity.id));
        Ok(Profile { player, created_at, ratings: ratings.collect() })
    }

    pub async fn leaderboard(&self, kind: &str) -> Result<Leaderboard, Problem> {
        let kind = super::study::kind_named(kind)?;
        let leaders = self.store.leaderboard(kind).await?.into_iter().map(|ranked| Leader {
            player: Player { id: ranked.player, name: ranked.name.into(), account: true },
            rating: view::rating(ranked.standing),
            matches: ranked.matches,
        });
        Ok(Leaderboard { kind, leaders: leaders.collect() })
    }

    async fn find_player(&self, id_or_name: &str) -> Result<Identity, Problem> {
        let found = find_player(&self.store, id_or_name).await?;
        found.ok_or_else(|| Problem::new(Code::NoSuchPlayer, say!("error.no_such_player")))
    }

    async fn page(
        &self,
        filter: Filter,
        cursor: Option<String>,
        size: u32,
        reader: Option<Uuid>,
    ) -> Result<MatchPage, Problem> {
        let cursor = cursor.map(|cursor| cursor.parse()).transpose();
        let cursor = cursor.map_err(|_| Problem::bad_message(say!("error.bad_cursor")))?;
        let Page { records, next } = self.store.list(filter, cursor, size).await?;
        let next = next.map(|id| id.simple().to_string());
        Ok(MatchPage { matches: self.views(&records, reader).await?, next })
    }

    pub(super) async fn views(
        &self,
        records: &[Record],
        reader: Option<Uuid>,
    ) -> store::Result<Vec<MatchView>> {
        let mut heads = Vec::new();
        if self.is_shared() && !records.is_empty() {
            heads = self.store.heads(records.iter().map(|record| record.id).collect()).await?;
        }
        let views = records.iter().map(|record| {
            let here = self.rooms.summary(record.id).map(|room| room.attendance.crowd);
            let elsewhere =
                heads.iter().find(|head| head.id == record.id).map(|head| head.elsewhere);
            let crowd = here.into_iter().chain(elsewhere).fold(Crowd::default(), Crowd::and);
            let you = reader.and_then(|player| record.state.seat_of(player));
            view::whole(record, self.scene(crowd, None), you)
        });
        Ok(views.collect())
    }
}

/// Anyone by id, or an account by name.
pub async fn find_player(
    store: &store::Store,
    id_or_name: &str,
) -> store::Result<Option<Identity>> {
    match (id_or_name.parse(), text::name(id_or_name)) {
        (Ok(id), _) => store.player(id).await,
        (_, Ok(naming)) => store.account(naming.skeleton).await,
        _ => Ok(None),
    }
}
