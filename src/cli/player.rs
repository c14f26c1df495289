//! `lastmove player`: what an operator does about a player.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, bail};
use rand::distr::{Alphanumeric, SampleString};

use super::database::Database;
use crate::players::{find_player, password, text};
use crate::store::{Identity, Store};

/// Reset a password, ban a player or remove a name; running servers follow within a second
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove player reset-password Alice")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,

    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Give an account a new random password, print it, and sign the account out everywhere
    #[command(after_help = "Example:\n  lastmove player reset-password Alice")]
    ResetPassword(Who),
    /// Close a player's sockets, refuse their tokens and take them off the leaderboard
    #[command(after_help = "Example:\n  lastmove player ban Mallory")]
    Ban(Who),
    /// Lift a ban
    #[command(after_help = "Example:\n  lastmove player unban Mallory")]
    Unban(Who),
    /// Replace a player's name with a neutral one, in past matches too
    #[command(after_help = "Example:\n  lastmove player remove-name Mallory")]
    RemoveName(Who),
}

#[derive(clap::Args)]
struct Who {
    /// An account's name, or any player's id, as in the link to their profile
    player: String,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let report = super::runtime()?.block_on(async {
        let store = args.database.open().await?;
        act(&store, args.action).await
    })?;
    writeln!(std::io::stdout(), "{report}")?;
    Ok(ExitCode::SUCCESS)
}

async fn act(store: &Store, action: Action) -> anyhow::Result<String> {
    let (Action::ResetPassword(who)
    | Action::Ban(who)
    | Action::Unban(who)
    | Action::RemoveName(who)) = &action;
    let Identity { id, name, account, .. } =
        find_player(store, &who.player).await?.with_context(|| {
            format!(
                "no account is named {:?} and no player has that id; a guest is found by id",
                who.player
            )
        })?;
    let name = name.english();
    match action {
        Action::ResetPassword(_) if !account => bail!("{name} is a guest, and has no password"),
        Action::ResetPassword(_) => {
            let password = Alphanumeric.sample_string(&mut rand::rng(), 16);
            store.set_password(id, password::hash(&password), None).await?;
            Ok(format!("The new password of {name} is {password}"))
        }
        Action::Ban(_) => {
            Ok(store.set_banned(id, true).await.map(|()| format!("{name} is banned"))?)
        }
        Action::Unban(_) => {
            Ok(store.set_banned(id, false).await.map(|()| format!("{name} may play again"))?)
        }
        Action::RemoveName(_) => {
            let checked =
                text::name(&format!("Player {}", rand::random_range(10_000_000..100_000_000)))?;
            if !store.name_player(id, checked.clone(), None).await? {
                bail!("the name that was drawn is taken; run the command again");
            }
            store.erase_entry_names(id).await?;
            Ok(format!("{name} is now {}", checked.name))
        }
    }
}
