//! What the database says of a name: whether it has been removed, and its stored skeleton.

use std::time::Duration;

use super::store::Named;
use super::{CheckedName, PlayerStore, text};
use crate::catalogue::say;
use crate::server::database;
use crate::server::node::{Caller, Identity, Name, Tasks};
use crate::server::protocol::{Code, Problem};

/// Any text, such as a title, as a name.
pub fn of(name: &str) -> CheckedName {
    CheckedName { name: name.into(), skeleton: text::skeleton(name) }
}

pub fn removed() -> Problem {
    Problem::new(Code::NameTaken, say!("error.name_removed"))
}

pub async fn check(store: &PlayerStore, name: &CheckedName) -> Result<(), Problem> {
    if store.is_removed(name.skeleton.clone()).await? { Err(removed()) } else { Ok(()) }
}

/// For a name or a title that others will see. An account's own always passes, even one that was
/// removed from a guest who passed for it.
pub async fn check_for(
    store: &PlayerStore,
    name: &CheckedName,
    who: &Caller,
) -> Result<(), Problem> {
    let Identity { name: own, account, muted, .. } = &who.identity;
    let is_own = matches!(own, Name::Chosen(own) if text::skeleton(own) == name.skeleton);
    if *muted && !is_own {
        // They could go on talking through it.
        return Err(Problem::new(Code::Muted, say!("error.muted_name")));
    }
    if *account && is_own { Ok(()) } else { check(store, name).await }
}

/// Accounts are mended before anyone can sign in or register, and everything else meanwhile.
pub async fn start(store: &PlayerStore, tasks: &Tasks) {
    // On a full disk, the server still starts.
    let _ = mend(store, &[Named::Accounts, Named::RemovedNames]).await;
    let store = store.clone();
    tasks.until_stopped(async move {
        while mend_all(&store).await.is_err() {
            tokio::time::sleep(Duration::from_secs(60)).await;
        }
    });
}

pub async fn mend_all(store: &PlayerStore) -> database::Result<()> {
    mend(store, &[Named::Accounts, Named::RemovedNames, Named::Pupils, Named::Guests]).await
}

async fn mend(store: &PlayerStore, all: &[Named]) -> database::Result<()> {
    let mut names = 0;
    for &named in all {
        let of = if named == Named::Pupils { text::spelling } else { text::skeleton };
        names += store.mend_skeletons(named, of).await?;
    }
    if names > 0 {
        tracing::info!(names, "recomputed the forms by which names are compared");
    }
    Ok(())
}
