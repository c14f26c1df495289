//! The server, as its clients and its operator meet it. With `TEST_POSTGRES_URL` set, the same
//! tests run on PostgreSQL.

#[path = "../support/mod.rs"]
mod support;

#[cfg(target_os = "linux")]
mod abuse;
mod accounts;
mod arbitrary;
mod backup;
mod blocks;
mod broadcasts;
mod challenges;
mod chat;
mod classes;
mod clocks;
mod crowds;
mod damage;
mod deals;
#[cfg(target_os = "linux")]
mod disk;
mod duels;
mod durability;
mod erasure;
mod feeds;
mod fixtures;
mod gone;
mod http;
mod inbox;
mod leaving;
mod limits;
mod lists;
mod lobby;
mod loss;
mod manual;
mod messages;
mod moderation;
mod names;
mod playing;
mod previews;
mod privacy;
mod problems;
mod progress;
mod proxies;
mod pupils;
mod questions;
mod ratings;
mod released;
mod rematch;
mod restore;
mod rush;
mod sentences;
mod sharing;
mod starting;
mod storage;
mod teaching;
mod timeouts;
mod tournaments;
mod waiting;
mod watching;
