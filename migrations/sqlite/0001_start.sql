-- Times are milliseconds, ids are version 7 UUIDs (so they sort by age), and flags are 0 or 1.

CREATE TABLE players (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    -- For an account, the form that its name shares with every look-alike. Null for a guest.
    account TEXT,
    password TEXT,
    banned INTEGER NOT NULL DEFAULT 0,
    -- Right to within a day.
    seen_at INTEGER NOT NULL,
    -- When the player's sockets last had to be told something.
    changed_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX players_by_account ON players (account) WHERE account IS NOT NULL;
CREATE INDEX players_by_change ON players (changed_at) WHERE changed_at IS NOT NULL;

CREATE TABLE tokens (
    player BLOB NOT NULL,
    -- SHA-256 of the secret.
    digest BLOB NOT NULL,
    issued_at INTEGER NOT NULL,
    PRIMARY KEY (player, digest)
) STRICT, WITHOUT ROWID;

-- The truth about every match. The key lets exactly one event land at each point.
CREATE TABLE events (
    match_id BLOB NOT NULL,
    seq INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (match_id, seq)
) STRICT, WITHOUT ROWID;

-- What lists and sweeps need. An untimed move between two people leaves the row alone.
CREATE TABLE matches (
    id BLOB PRIMARY KEY,
    -- 0 waiting, 1 playing, 2 finished.
    status INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    exhibition INTEGER NOT NULL,
    -- The event that the due time was worked out from.
    seq INTEGER NOT NULL,
    -- When the server may have to act unprompted; never later than the truth.
    due_wall INTEGER,
    due_service INTEGER,
    group_label BLOB,
    -- The creator's id, then their key.
    creation_key BLOB
) STRICT, WITHOUT ROWID;
CREATE INDEX matches_by_status ON matches (status, id) WHERE listed = 1;
CREATE INDEX matches_by_due_wall ON matches (due_wall) WHERE due_wall IS NOT NULL;
CREATE INDEX matches_by_due_service ON matches (due_service) WHERE due_service IS NOT NULL;
CREATE INDEX matches_by_group ON matches (group_label, id) WHERE group_label IS NOT NULL;
CREATE INDEX exhibitions_by_status ON matches (status, id) WHERE exhibition = 1;
CREATE UNIQUE INDEX matches_by_key ON matches (creation_key) WHERE creation_key IS NOT NULL;

CREATE TABLE seats (
    player BLOB NOT NULL,
    finished INTEGER NOT NULL,
    match_id BLOB NOT NULL,
    PRIMARY KEY (player, finished, match_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    player BLOB NOT NULL,
    kind TEXT NOT NULL,
    value REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    matches INTEGER NOT NULL,
    played_at INTEGER NOT NULL,
    provisional INTEGER NOT NULL,
    PRIMARY KEY (player, kind)
) STRICT, WITHOUT ROWID;
CREATE INDEX ratings_by_rank ON ratings (kind, provisional, value DESC);

CREATE TABLE rating_changes (
    player BLOB NOT NULL,
    kind TEXT NOT NULL,
    match_id BLOB NOT NULL,
    -- 1 for the player's first rated match in this game, and so on.
    number INTEGER NOT NULL,
    old_value INTEGER NOT NULL,
    old_provisional INTEGER NOT NULL,
    new_value INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (player, match_id)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX rating_changes_in_order ON rating_changes (player, kind, number);

CREATE TABLE seeks (
    ticket BLOB PRIMARY KEY,
    player BLOB NOT NULL,
    node BLOB NOT NULL,
    kind TEXT NOT NULL,
    -- Both 0 when untimed.
    initial_ms INTEGER NOT NULL,
    increment_ms INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    engine INTEGER NOT NULL,
    -- Set by whoever takes the seek, for its node to pass on.
    match_id BLOB
) STRICT, WITHOUT ROWID;

-- Only nodes that share a database hold leases, so on SQLite this table stays empty.
CREATE TABLE nodes (
    id BLOB PRIMARY KEY,
    renewed_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- One row: service time, and the wall time at which it was last advanced.
CREATE TABLE service (
    id BLOB PRIMARY KEY,
    elapsed INTEGER NOT NULL,
    advanced_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO service VALUES (randomblob(16), 0, 0);
