//! Reading matches straight from the store, without waking their tasks.

use uuid::Uuid;

use super::store::Page;
use super::view::{Conditions, Reader};
use super::{Cursor, List, Match, Matches, Record, Scope, view};
use crate::catalogue::say;
use crate::server::database;
use crate::server::node::{Caller, OwnClasses};
use crate::server::protocol::{
    MatchPage, MatchQuery, MatchView, MyMatches, Order, Presence, Problem, Status,
};

const PAGE: u32 = 20;
const MAX_PAGE: u32 = 100;

impl Matches {
    pub async fn find(&self, id: &str, classes: &OwnClasses) -> Result<MatchView, Problem> {
        let id = id.parse().map_err(|_| Problem::no_such_match())?;
        let record = self.store.load(id).await?;
        self.views(record.as_slice(), None, classes).await?.pop().ok_or_else(Problem::no_such_match)
    }

    /// `scope` stands for the query's `player`.
    pub async fn query(&self, scope: Scope, query: MatchQuery) -> Result<MatchPage, Problem> {
        let size = query.limit.unwrap_or(PAGE);
        if !(1..=MAX_PAGE).contains(&size) {
            return Err(Problem::bad_message(say!("error.bad_limit", most = MAX_PAGE)));
        }
        let order = query.order.unwrap_or_default();
        let statuses = match (query.status, order) {
            (Some(status), _) => vec![status],
            (None, Order::Ended) => vec![Status::Finished],
            (None, Order::Created) => vec![Status::Waiting, Status::Playing, Status::Finished],
        };
        let list = List { scope, statuses, started: query.started, order };
        self.page(list, query.cursor, size, None).await
    }

    pub async fn own(&self, who: &Caller, query: MyMatches) -> Result<MatchPage, Problem> {
        let order = query.order.unwrap_or_default();
        let statuses = match query.finished.unwrap_or(order == Order::Ended) {
            true => vec![Status::Finished],
            false => vec![Status::Waiting, Status::Playing],
        };
        let list = List { scope: Scope::Own(who.id()), statuses, started: query.started, order };
        self.page(list, query.cursor, PAGE, Some(who)).await
    }

    async fn page(
        &self,
        list: List,
        cursor: Option<String>,
        size: u32,
        reader: Option<&Caller>,
    ) -> Result<MatchPage, Problem> {
        if list.order == Order::Ended && list.statuses != [Status::Finished] {
            return Err(Problem::bad_message(say!("error.order_needs_finished")));
        }
        let bad_cursor = || Problem::bad_message(say!("error.bad_cursor"));
        let from = cursor.map(|text| Cursor::parse(&text, list.order).ok_or_else(bad_cursor));
        let is_public = matches!(list.scope, Scope::Public);
        let Page { mut records, next } = self.store.list(list, from.transpose()?, size).await?;
        // Programs look here for a seat to take, and may know nothing of duels.
        let is_kept = |state: &Match| {
            state.status() == Status::Waiting
                && (state.setup.challenged.is_some() || state.is_secret)
        };
        records.retain(|record| !(is_public && is_kept(&record.state)));
        let next = next.map(|cursor| cursor.to_string());
        let classes = reader.map(|who| who.classes.clone()).unwrap_or_default();
        Ok(MatchPage {
            matches: self.views(&records, reader.map(Caller::id), &classes).await?,
            next,
        })
    }

    pub async fn views(
        &self,
        records: &[Record],
        reader: Option<Uuid>,
        classes: &OwnClasses,
    ) -> database::Result<Vec<MatchView>> {
        let heads = self.store.heads(records.iter().map(|record| record.id).collect()).await?;
        let (now, outage) = (self.node.clock.now(), !self.node.database.is_writable());
        let views = records.iter().map(|record| {
            let here = self.directory.overview(record.id).map(|overview| overview.here.presence);
            let elsewhere =
                heads.iter().find(|head| head.id == record.id).map(|head| head.elsewhere);
            let presence =
                here.into_iter().chain(elsewhere).fold(Presence::default(), Presence::and);
            let seat = reader
                .and_then(|player| record.state.seat_for(player, |own| classes.pupil_in(own)));
            let reader = Reader { seat, is_inside: classes.may_see(record.class()) };
            view::whole(record, Conditions { now, outage, presence, absent_since: None }, reader)
        });
        Ok(views.collect())
    }
}
