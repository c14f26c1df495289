//! Guests and accounts: `hello`, names, passwords and signing out.

use super::bus::Notice;
use super::client::Visitor;
use super::room::Signal;
use super::session::Caller;
use super::{Farewell, password, text, view};
use crate::catalogue::say;
use crate::protocol::{ChangePassword, Code, Credentials, Hello, Message, Problem, SignOut};
use crate::store::{Identity, Naming, Token, new_id};

type Answer = Result<Message, Problem>;

impl Caller {
    pub async fn hello(self, hello: Hello) -> Answer {
        let generation = self.hall.players.generation();
        let (identity, token) = match (hello.token, hello.name) {
            (Some(_), Some(_)) => {
                return Err(Problem::bad_message(say!("error.name_and_token")));
            }
            (Some(token), None) => self.returning(&token).await?,
            (None, name) => self.new_guest(name).await?,
        };
        let who = Visitor { identity, token, engine: hello.engine.unwrap_or(false) };
        self.client.identify(who.clone());
        self.hall.players.add(who.id(), &self.client, generation);
        // It may have been watching a match in which it now turns out to have a seat.
        for id in self.client.following() {
            self.hall.rooms.signal(id, Signal::Reseat);
        }
        Ok(self.hall.welcome(&who))
    }

    async fn returning(&self, token: &str) -> Result<(Identity, Token), Problem> {
        let unknown = || Problem::new(Code::BadToken, say!("error.bad_token"));
        let token = token.parse().map_err(|()| unknown())?;
        let identity = self.hall.store.authenticate(token).await?.ok_or_else(unknown)?;
        Ok((unless_banned(identity)?, token))
    }

    async fn new_guest(&self, name: Option<String>) -> Result<(Identity, Token), Problem> {
        let name = name.map_or_else(|| Ok(text::guest_name()), |name| text::guest(&name))?;
        self.hall.limits.guests.check(self.address)?;
        let token = Token::issue(new_id());
        let identity = Identity {
            id: token.player,
            name: name.as_str().into(),
            account: false,
            banned: false,
        };
        self.hall.store.add_guest(token, name).await?;
        Ok((identity, token))
    }

    pub async fn rename(self, who: Visitor, name: String) -> Answer {
        let check = if who.identity.account { text::account_name } else { text::name };
        let naming = check(&name)?;
        self.hall.limits.changes.check(who.id())?;
        self.take_name(who, naming, None).await
    }

    pub async fn register(
        self,
        who: Visitor,
        Credentials { name, password }: Credentials,
    ) -> Answer {
        if who.identity.account {
            return Err(Problem::new(Code::AlreadyRegistered, say!("error.already_registered")));
        }
        let naming = text::account_name(&name)?;
        password::check(&password)?;
        self.hall.limits.changes.check(who.id())?;
        self.hall.limits.passwords.check(self.address)?;
        let hash = self.hall.passwords.hash(password).await?;
        self.take_name(who, naming, Some(hash)).await
    }

    async fn take_name(&self, mut who: Visitor, naming: Naming, hash: Option<String>) -> Answer {
        who.identity.name = naming.name.as_str().into();
        who.identity.account |= hash.is_some();
        if !self.hall.store.name_player(who.id(), naming, hash).await? {
            let reason = say!("error.name_taken");
            return Err(Problem::new(Code::NameTaken, reason));
        }
        self.client.identify(who.clone());
        self.announce_change();
        Ok(self.hall.welcome(&who))
    }

    pub async fn sign_in(self, Credentials { name, password }: Credentials) -> Answer {
        let wrong = || Problem::new(Code::WrongPassword, say!("error.wrong_credentials"));
        self.hall.limits.passwords.check(self.address)?;
        let skeleton = text::name(&name).map_err(|_| wrong())?.skeleton;
        // Accounts' names are public, so answering sooner for an unknown one gives nothing away.
        let identity = self.hall.store.account(skeleton).await?.ok_or_else(wrong)?;
        let hash = self.prove(&identity, password, wrong).await?;
        let identity = unless_banned(identity)?;
        let token = Token::issue(identity.id);
        if !self.hall.store.sign_in(token, hash).await? {
            return Err(wrong());
        }
        Ok(Message::SignedIn { player: view::player(&identity), token: token.to_string() })
    }

    pub async fn change_password(self, who: Visitor, change: ChangePassword) -> Answer {
        password::check(&change.new_password)?;
        self.confirm(&who, change.password).await?;
        let hash = self.hall.passwords.hash(change.new_password).await?;
        self.hall.store.set_password(who.id(), hash, Some(who.token)).await?;
        self.announce_change();
        Ok(self.hall.welcome(&who))
    }

    pub async fn sign_out(self, who: Visitor, how: SignOut) -> Answer {
        self.hall.store.sign_out(who.token, how.everywhere.unwrap_or(false)).await?;
        Ok(self.leave())
    }

    pub async fn delete_account(self, who: Visitor, password: String) -> Answer {
        self.confirm(&who, password).await?;
        self.hall.store.erase(who.id()).await?;
        Ok(self.leave())
    }

    async fn confirm(&self, who: &Visitor, password: String) -> Result<(), Problem> {
        if !who.identity.account {
            return Err(Problem::new(Code::AccountRequired, say!("error.guest_has_no_password")));
        }
        self.hall.limits.passwords.check(self.address)?;
        let wrong = || Problem::new(Code::WrongPassword, say!("error.wrong_password"));
        self.prove(&who.identity, password, wrong).await.map(drop)
    }

    /// Returns the hash that the password matched.
    async fn prove(
        &self,
        account: &Identity,
        password: String,
        wrong: impl Fn() -> Problem,
    ) -> Result<String, Problem> {
        self.hall.limits.guess(account.id, self.address)?;
        let hash = self.hall.store.password_hash(account.id).await?.ok_or_else(&wrong)?;
        if self.hall.passwords.verify(password, hash.clone()).await? {
            Ok(hash)
        } else {
            Err(wrong())
        }
    }

    fn leave(&self) -> Message {
        self.hall.players.remove(&self.client);
        self.client.dismiss(Farewell::SignedOut);
        self.announce_change();
        Message::SignedOut
    }

    /// Has every node look for changed players now, and not at its next round.
    fn announce_change(&self) {
        self.hall.players.changed.notify_one();
        self.hall.tell_all_nodes(Notice::Players);
    }
}

fn unless_banned(identity: Identity) -> Result<Identity, Problem> {
    if identity.banned {
        return Err(Problem::new(Code::Banned, say!("error.banned")));
    }
    Ok(identity)
}
