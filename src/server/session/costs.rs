//! What each request costs before it is begun. The time that it takes, the length of its answer and
//! what it stores are charged afterwards, by their real size.

use crate::server::node::limits::*;
use crate::server::node::{Limit, Payer, Reply};
use crate::server::protocol::{Problem, Request};

struct Cost {
    /// Whether it counts as a call, as a route of the API does. What a match in play needs does not.
    is_call: bool,
    /// Whether it needs some storage to be left. Nobody is kept out or left defenceless for want of
    /// that, so a new guest, a report and a block have only rates.
    stores: bool,
    rates: &'static [&'static Limit],
}

fn cost(request: &Request) -> Cost {
    use Request::*;
    let free = |rates| Cost { is_call: false, stores: false, rates };
    let call = |rates| Cost { is_call: true, stores: false, rates };
    let store = |rates| Cost { is_call: true, stores: true, rates };
    match request {
        Hello(hello) if hello.token.is_none() => free(&[&GUESTS]),
        Hello(_) | Ping(_) | SignOut(_) | LeaveLobby(_) | UnfollowClass(_) | Reside(_) => free(&[]),
        Join(_) | Watch(_) | Unwatch(_) | Move(_) | Resign(_) | Forfeit(_) | Abort(_)
        | Cancel(_) => free(&[]),
        Decline(_) | DeclineRematch(_) | ChatHistory(_) | Lobby(_) => free(&[]),
        Follow(_) | Unfollow(_) | Enter(_) | Withdraw(_) | Begin(_) | End(_) | CallOff(_)
        | Remove(_) => free(&[]),
        Rematch(_) => free(&[&OWN_MATCHES, &MATCHES]),
        Unseek(_) => free(&[&MATCHES]),
        Create(_) | Challenge(_) | Exhibit(_) | Seek(_) => {
            Cost { stores: true, ..free(&[&OWN_MATCHES, &MATCHES]) }
        }
        Chat(_) => Cost { stores: true, ..free(&[&CHAT]) },
        Attempt(_) | Climb(_) => store(&[&OWN_MATCHES, &MATCHES]),
        Host(_) => store(&[&TOURNAMENTS]),
        OpenClass(_) | Assign(_) => store(&[&CLASSES]),
        AddPupils(_) | Ask(_) | ChangeAssignment(_) => store(&[]),
        Enrol(_) | Solve(_) | Rush(_) | CarryOver(_) => store(&[]),
        Rename(_) | HandOver(_) => call(&[&RENAMES]),
        Register(_) => call(&[&RENAMES, &PASSWORDS]),
        SignIn(_) | ChangePassword(_) | DeleteAccount(_) => call(&[&PASSWORDS]),
        Report(_) => call(&[&OWN_REPORTS, &REPORTS]),
        Block(_) | Unblock(_) => call(&[&BLOCKS]),
        MyMatches(_) | Inbox(_) | Dismiss(_) | MyTournaments(_) | Progress(_) | Hint(_) => {
            call(&[])
        }
        Class(_) | MyClasses(_) | ChangeClass(_) | DeleteClass(_) | ChangePupil(_)
        | RemovePupil(_) => call(&[]),
        Recognise(_) | Assignment(_) | DeleteAssignment(_) => call(&[]),
        ComeBack(_) | Marks(_) | ExportMarks(_) | Tries(_) => call(&[]),
        Mistakes(_) | Gradebook(_) | PupilWork(_) | ExportGradebook(_) => call(&[]),
        Answer(_) | CountVotes(_) | Reveal(_) | EndQuestion(_) => call(&[]),
        Blocks(_) | Redactions(_) | Players(_) | Moderate(_) | Actions(_) | SiteStatus(_) => {
            call(&[])
        }
    }
}

/// Notes in the reply what it gives back if it is a refusal.
pub(super) fn pay(payer: &Payer, request: &Request, reply: &mut Reply) -> Result<(), Problem> {
    let Cost { is_call, stores, rates } = cost(request);
    if is_call {
        payer.spend(&CALLS, 1.0)?;
    }
    if stores {
        payer.may_store()?;
    }
    for (paid, rate) in rates.iter().enumerate() {
        payer.spend(rate, 1.0)?;
        reply.refundable = &rates[..=paid];
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;
    use std::sync::Arc;

    use serde_json::{Value, json};
    use uuid::Uuid;

    use super::*;
    use crate::server::database::Bill;
    use crate::server::node::{Budget, Client, User};

    #[tokio::test]
    async fn whoever_has_stored_their_allowance_can_begin_nothing_more_but_plays_on() {
        let budget = Budget::new(true, Arc::default());
        let guest = |number| {
            let payer =
                Payer::new(budget.clone(), IpAddr::from([127, 0, 0, 1]).into(), Arc::default());
            payer.identify(User::Guest(Uuid::from_u128(number)));
            payer
        };
        let refusal = |payer: &Arc<Payer>, request: &Value| {
            let request = Request::parse(&request.to_string()).1.unwrap();
            pay(payer, &request, &mut Reply::new(Client::new(payer.clone(), Arc::default()), None))
                .err()
                .map(|problem| json!(problem)["limit"].clone())
        };
        let (id, game) = (Uuid::nil(), json!({"kind": "euclid"}));
        let storing = [
            json!({"type": "create", "game": game}),
            json!({"type": "seek", "game": game}),
            json!({"type": "open_class", "title": "7b"}),
            json!({"type": "chat", "match": id, "text": "Hello"}),
        ];
        let (spender, other) = (guest(1), guest(2));
        spender.stored(51_000_000);
        for request in &storing {
            assert_eq!(refusal(&spender, request), Some(json!("storage_per_player")), "{request}");
            assert_eq!(refusal(&other, request), None, "{request}");
        }
        for request in [
            json!({"type": "move", "match": id, "ply": 0, "move": {"multiple": 1}}),
            json!({"type": "report", "player": id}),
            json!({"type": "block", "player": id}),
            json!({"type": "come_back", "code": "BC23DF46"}),
        ] {
            assert_eq!(refusal(&spender, &request), None, "{request}");
        }
        (10..30).for_each(|number| guest(number).stored(50_000_000));
        assert_eq!(refusal(&other, &storing[0]), Some(json!("storage_per_address")));
    }
}
