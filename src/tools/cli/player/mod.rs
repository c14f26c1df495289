//! `lastmove player`: what an operator does about players.

mod report;

use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use rand::distr::{Alphanumeric, SampleString};
use uuid::Uuid;

use super::database::Database;
use super::results::print;
use crate::server::moderation::{Found, Measure, ModerationStore, Search, removal, search_for};
use crate::server::node::{Identity, Name};
use crate::server::players::{names, password, text};

/// Find, ban, mute or promote players; running servers follow within a second
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove player promote Alice
  lastmove player find mallory")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the newest players, guests included
    #[command(after_help = "Example:\n  lastmove player list --only reported")]
    List {
        /// List only these; with the reported comes the evidence
        #[arg(long, value_name = "WHO")]
        only: Option<Only>,
        #[command(flatten)]
        most: Most,
    },
    /// Find players, guests included, and show what has been reported of them
    #[command(after_help = "Example:\n  lastmove player find mallory")]
    Find {
        /// An id, or any part of a name, whatever its case or look-alike letters
        name: String,
        #[command(flatten)]
        most: Most,
    },
    /// Show what moderators have done, the latest first
    #[command(after_help = "Example:\n  lastmove player record")]
    Record(Most),
    /// Make an account a moderator
    #[command(after_help = "Example:\n  lastmove player promote Alice")]
    Promote(Who),
    /// Make a moderator an ordinary account again
    #[command(after_help = "Example:\n  lastmove player demote Alice")]
    Demote(Who),
    /// Give an account a new random password, print it, and sign the account out everywhere
    #[command(after_help = "Example:\n  lastmove player reset-password Alice")]
    ResetPassword(Who),
    /// Close a player's sockets, refuse their tokens, withdraw their chat and take them off the leaderboard
    #[command(after_help = "Example:\n  lastmove player ban Mallory")]
    Ban(Who),
    /// Lift a ban
    #[command(after_help = "Example:\n  lastmove player unban Mallory")]
    Unban(Who),
    /// Turn a player's chat off, and withdraw what they have said
    #[command(after_help = "Example:\n  lastmove player mute Mallory")]
    Mute(Who),
    /// Let a player chat again
    #[command(after_help = "Example:\n  lastmove player unmute Mallory")]
    Unmute(Who),
    /// Take a name from a player and from every guest, in past matches too, and keep it out of use
    #[command(after_help = "Example:\n  lastmove player remove-name Mallory")]
    RemoveName {
        #[command(flatten)]
        who: Who,
        /// Another name that they have used, or a tournament's title, in place of their own name
        name: Option<String>,
    },
    /// Let a name that was removed from a player be used again
    #[command(after_help = "Example:\n  lastmove player allow-name Mallory Mallory")]
    AllowName {
        #[command(flatten)]
        who: Who,
        /// The name that was removed
        name: String,
    },
    /// Close the reports about a player, and do nothing else
    #[command(after_help = "Example:\n  lastmove player dismiss Alice")]
    Dismiss(Who),
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Only {
    /// With an open report, the longest waiting first
    Reported,
    /// Banned or muted
    Restricted,
    /// Who were promoted
    Moderators,
}

#[derive(clap::Args)]
struct Most {
    /// Show at most this many
    #[arg(long, value_name = "N", default_value_t = 50)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000))]
    limit: u32,
}

#[derive(clap::Args)]
struct Who {
    /// An account's name, or any player's id, as `find` gives it
    player: String,

    /// Why, for the record
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let report = super::runtime::on_every_core()?.block_on(async {
        let store = args.database.open().await?;
        obey(&store, args.command).await
    })?;
    print(&report)?;
    Ok(ExitCode::SUCCESS)
}

async fn obey(store: &ModerationStore, command: Command) -> anyhow::Result<String> {
    let (search, most, with_reports) = match command {
        Command::List { only, most } => {
            let search = match only {
                None => Search::Newest,
                Some(Only::Reported) => Search::Reported,
                Some(Only::Restricted) => Search::Restricted,
                Some(Only::Moderators) => Search::Moderators,
            };
            (search, most, only == Some(Only::Reported))
        }
        Command::Find { name, most } => (search_for(name.trim()), most, true),
        Command::Record(most) => {
            return Ok(report::record(&store.actions(None, most.limit).await?));
        }
        command => return Ok(act(store, command).await? + "\n"),
    };
    Ok(report::players(&store.records(search, 0, most.limit).await?, with_reports))
}

async fn act(store: &ModerationStore, command: Command) -> anyhow::Result<String> {
    use Command::*;
    let (Promote(who)
    | Demote(who)
    | ResetPassword(who)
    | Ban(who)
    | Unban(who)
    | Mute(who)
    | Unmute(who)
    | Dismiss(who)
    | RemoveName { who, .. }
    | AllowName { who, .. }) = &command
    else {
        unreachable!("the others change nothing");
    };
    // No server of this version may have run on the database yet.
    names::mend_all(&store.players).await?;
    let by_removed_name = store.players.accounts_known_as(text::skeleton(&who.player)).await?.pop();
    let found = store.players.find(&who.player).await?.or(by_removed_name).with_context(|| {
        format!(
            "no account is named {:?} and no player has that id; `lastmove player find` gives a guest's",
            who.player
        )
    })?;
    let (Identity { id, account, .. }, name) = (found.clone(), found.name.english());
    let reason = text::note(who.reason.as_deref())?;
    let take = async |measure| store.moderate(None, id, measure, Uuid::max(), reason.clone()).await;
    let (measure, outcome) = match &command {
        Promote(_) if !account => {
            bail!("{name} is a guest, and only an account can be a moderator")
        }
        ResetPassword(_) if !account => bail!("{name} is a guest, and has no password"),
        ResetPassword(_) => {
            let password = Alphanumeric.sample_string(&mut rand::rng(), 16);
            take(Measure::ResetPassword(password::hash(&password))).await?;
            return Ok(format!("The new password of {name} is {password}"));
        }
        RemoveName { name: None, .. } if !matches!(found.name, Name::Chosen(_)) => {
            return Ok(format!("{name} has no chosen name"));
        }
        RemoveName { name: other, .. } => {
            let removed =
                text::note(other.as_deref().or(Some(&name)))?.context("the name is blank")?;
            if other.is_some() {
                let Found { players, .. } = store.records(Search::These(vec![id]), 0, 1).await?;
                let reported =
                    players.iter().flat_map(|own| &own.reports).map(|own| &own.evidence.names);
                let mut used = players.iter().map(|own| &own.names).chain(reported).flatten();
                ensure!(
                    used.any(|own| *own == removed),
                    "{name} has not used {removed:?}; `lastmove player find` shows their names"
                );
            }
            take(removal(&removed)).await?;
            return Ok(
                match store.players.player(id).await?.filter(|now| now.name != found.name) {
                    Some(now) => format!("{name} is now {}", now.name.english()),
                    None => format!("{removed} is out of use"),
                },
            );
        }
        AllowName { name, .. } => {
            ensure!(
                take(Measure::AllowName(names::of(name))).await?,
                "{name:?} is not a removed name"
            );
            return Ok(format!("{name} may be used again"));
        }
        Promote(_) => (Measure::Promote(true), "is a moderator"),
        Demote(_) => (Measure::Promote(false), "is not a moderator"),
        Ban(_) => (Measure::Ban(true), "is banned"),
        Unban(_) => (Measure::Ban(false), "may play again"),
        Mute(_) => (Measure::Mute(true), "is muted"),
        Unmute(_) => (Measure::Mute(false), "may chat again"),
        _ => (Measure::Dismiss, "has no open reports"),
    };
    take(measure).await?;
    Ok(format!("{name} {outcome}"))
}
