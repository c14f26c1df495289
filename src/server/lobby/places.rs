//! Sharing out a section's places, so that no player can crowd the others out.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use crate::server::matches::Listing;

/// Everyone's best match gets a place before anyone's second does. The chosen come best first.
pub fn share_out(mut listings: Vec<Listing>, places: usize) -> Vec<Uuid> {
    listings.sort_unstable_by(|a, b| b.cmp(a));
    let mut seen = HashSet::new();
    // Each node that has a match in memory lists it.
    listings.retain(|listing| seen.insert(listing.id));
    let mut held = HashMap::<Uuid, u32>::new();
    let mut take = |player| *held.entry(player).and_modify(|count| *count += 1).or_default();
    let mut round = |listing: &Listing| listing.players.into_iter().flatten().map(&mut take).min();
    let mut chosen = Vec::from_iter(listings.iter().map(|own| round(own).unwrap_or(0)).zip(0..));
    chosen.sort_unstable();
    chosen.truncate(places);
    chosen.sort_unstable_by_key(|&(_, place)| place);
    chosen.into_iter().map(|(_, place): (u32, usize)| listings[place].id).collect()
}
