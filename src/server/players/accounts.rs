//! Guests and accounts: `hello`, names, passwords and signing out.

use std::sync::Arc;

use super::password::Passwords;
use super::{CheckedName, Online, PlayerStore, names, password, text};
use crate::catalogue::say;
use crate::server::database::new_id;
use crate::server::node::limits::{ALL_GUESSES, GUESSES};
use crate::server::node::{Bearer, Caller, Client, CloseReason, Identity, Name, Token};
use crate::server::protocol::{
    ChangePassword, Code, Credentials, Hello, Message, Problem, SignOut,
};

type Answer = Result<Message, Problem>;

pub struct Accounts {
    store: PlayerStore,
    online: Arc<Online>,
    passwords: Passwords,
}

impl Accounts {
    pub fn new(store: PlayerStore, online: Arc<Online>) -> Self {
        Self { store, online, passwords: Passwords::default() }
    }

    pub async fn hello(&self, client: &Arc<Client>, hello: Hello) -> Answer {
        let generation = self.online.generation();
        let (bearer, token) = match (hello.token, hello.name) {
            (Some(_), Some(_)) => return Err(Problem::bad_message(say!("error.name_and_token"))),
            (Some(token), None) => self.returning(&token).await?,
            (None, name) => self.new_guest(name).await?,
        };
        let who = Caller::new(bearer, token, hello.engine.unwrap_or(false));
        client.identify(who.clone());
        self.online.add(who.id(), client, generation);
        Ok(self.online.welcome(&who))
    }

    pub async fn returning(&self, token: &str) -> Result<(Bearer, Token), Problem> {
        let unknown = || Problem::new(Code::BadToken, say!("error.bad_token"));
        let token = token.parse().map_err(|()| unknown())?;
        let bearer = self.store.authenticate(token).await?.ok_or_else(unknown)?;
        Ok((Bearer { identity: unless_banned(bearer.identity)?, ..bearer }, token))
    }

    async fn new_guest(&self, name: Option<String>) -> Result<(Bearer, Token), Problem> {
        let name = name.as_deref().map(text::name).transpose()?;
        let token = Token::issue(new_id());
        let identity = self.store.add_guest(token, name).await?.ok_or_else(names::removed)?;
        Ok((Bearer { identity, blocks: Default::default(), classes: Default::default() }, token))
    }

    pub async fn rename(&self, client: &Arc<Client>, who: Caller, name: String) -> Answer {
        let check = if who.identity.account { text::account_name } else { text::name };
        let checked = check(&name)?;
        self.take_name(client, who, checked, None).await
    }

    pub async fn register(
        &self,
        client: &Arc<Client>,
        who: Caller,
        Credentials { name, password }: Credentials,
    ) -> Answer {
        if who.identity.account {
            return Err(Problem::new(Code::AlreadyRegistered, say!("error.already_registered")));
        }
        let checked = text::account_name(&name)?;
        password::check(&password)?;
        let hash = self.passwords.hash(password).await?;
        self.take_name(client, who, checked, Some(hash)).await
    }

    async fn take_name(
        &self,
        client: &Client,
        mut who: Caller,
        checked: CheckedName,
        hash: Option<String>,
    ) -> Answer {
        names::check_for(&self.store, &checked, &who).await?;
        who.identity.name_removed = false;
        who.identity.name = Name::Chosen(checked.name.as_str().into());
        who.identity.account |= hash.is_some();
        if !self.store.name_player(who.id(), checked, hash).await? {
            let reason = say!("error.name_taken");
            return Err(Problem::new(Code::NameTaken, reason));
        }
        client.identify(who.clone());
        Ok(self.online.welcome(&who))
    }

    pub async fn sign_in(
        &self,
        client: &Arc<Client>,
        Credentials { name, password }: Credentials,
    ) -> Answer {
        let wrong = || Problem::new(Code::WrongPassword, say!("error.wrong_credentials"));
        let skeleton = text::name(&name).map_err(|_| wrong())?.skeleton;
        // Accounts' names are public, so answering sooner for an unknown one gives nothing away.
        let mut proved = Err(wrong());
        for account in self.store.accounts_known_as(skeleton).await? {
            proved = self
                .prove(client, &account, password.clone(), wrong)
                .await
                .map(|hash| (account, hash));
            if proved.is_ok() {
                break;
            }
        }
        let (identity, hash) = proved?;
        let identity = unless_banned(identity)?;
        let token = Token::issue(identity.id);
        if !self.store.sign_in(token, hash).await? {
            return Err(wrong());
        }
        Ok(Message::SignedIn { player: identity.shown(), token: token.to_string() })
    }

    /// So that a guest who signs in keeps their tournaments and the classes that they teach.
    pub async fn hand_over(&self, who: Caller, token: String) -> Answer {
        let account = self.returning(&token).await?.0.identity;
        if who.identity.account || !account.account {
            return Err(Problem::not_allowed(say!("error.hand_over")));
        }
        self.store.hand_over(who.id(), account.id).await?.map_or(Ok(Message::HandedOver), Err)
    }

    pub async fn change_password(
        &self,
        client: &Arc<Client>,
        who: Caller,
        change: ChangePassword,
    ) -> Answer {
        password::check(&change.new_password)?;
        self.confirm(client, &who, change.password).await?;
        let hash = self.passwords.hash(change.new_password).await?;
        self.store.set_password(who.id(), hash, who.token).await?;
        Ok(self.online.welcome(&who))
    }

    pub async fn sign_out(&self, client: &Arc<Client>, who: Caller, how: SignOut) -> Answer {
        self.store.sign_out(who.token, how.everywhere.unwrap_or(false)).await?;
        Ok(self.leave(client))
    }

    pub async fn delete_account(
        &self,
        client: &Arc<Client>,
        who: Caller,
        password: String,
    ) -> Answer {
        self.confirm(client, &who, password).await?;
        self.store.erase(who.id()).await?;
        Ok(self.leave(client))
    }

    async fn confirm(
        &self,
        client: &Client,
        who: &Caller,
        password: String,
    ) -> Result<(), Problem> {
        if !who.identity.account {
            return Err(Problem::new(Code::AccountRequired, say!("error.guest_has_no_password")));
        }
        let wrong = || Problem::new(Code::WrongPassword, say!("error.wrong_password"));
        self.prove(client, &who.identity, password, wrong).await.map(drop)
    }

    /// Returns the hash that the password matched.
    async fn prove(
        &self,
        client: &Client,
        account: &Identity,
        password: String,
        wrong: impl Fn() -> Problem,
    ) -> Result<String, Problem> {
        client.payer.spend_on(&GUESSES, account.id)?;
        client.payer.spend_on(&ALL_GUESSES, account.id)?;
        let hash = self.store.password_hash(account.id).await?.ok_or_else(&wrong)?;
        if self.passwords.verify(password, hash.clone()).await? { Ok(hash) } else { Err(wrong()) }
    }

    fn leave(&self, client: &Arc<Client>) -> Message {
        self.online.remove(client);
        client.dismiss(CloseReason::SignedOut);
        Message::SignedOut { reason: None }
    }
}

fn unless_banned(identity: Identity) -> Result<Identity, Problem> {
    if identity.banned {
        return Err(Problem::new(Code::Banned, say!("error.banned")));
    }
    Ok(identity)
}
