ALTER TABLE seeks ADD COLUMN duel INTEGER NOT NULL DEFAULT 0;

-- Codes to join by, while they last.
CREATE TABLE codes (
    code TEXT PRIMARY KEY,
    subject BLOB NOT NULL UNIQUE
) STRICT, WITHOUT ROWID;

-- A step of a tournament raises `seq`, and lands only if that was still what its author had read.
CREATE TABLE tournaments (
    id BLOB PRIMARY KEY,
    seq INTEGER NOT NULL,
    host BLOB NOT NULL,
    creation_key BLOB,
    title TEXT,
    -- 0 arena, 1 round robin.
    format INTEGER NOT NULL,
    kind TEXT NOT NULL,
    difficulty INTEGER,
    initial_ms INTEGER NOT NULL,
    increment_ms INTEGER NOT NULL,
    duration_ms INTEGER,
    meetings INTEGER,
    listed INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    engines INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    starts_at INTEGER,
    -- 0 waiting, 1 playing, 2 finished, 3 cancelled.
    status INTEGER NOT NULL,
    entrants INTEGER NOT NULL,
    -- When one that is waiting begins by itself, or expires.
    due_wall INTEGER NOT NULL,
    began_at INTEGER,
    ended_at INTEGER,
    -- In service time.
    closes_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX tournaments_by_due ON tournaments (status, due_wall) WHERE status <= 1;
CREATE INDEX tournaments_by_status ON tournaments (status, id) WHERE listed = 1;
CREATE INDEX tournaments_by_host ON tournaments (host, id);
CREATE UNIQUE INDEX tournaments_by_key ON tournaments (creation_key) WHERE creation_key IS NOT NULL;

CREATE TABLE entrants (
    tournament BLOB NOT NULL,
    number INTEGER NOT NULL,
    -- The step that last changed the row.
    seq INTEGER NOT NULL,
    player BLOB NOT NULL,
    -- As entered, and stored as in `players`.
    name TEXT NOT NULL,
    guest_number INTEGER,
    skeleton TEXT NOT NULL,
    account INTEGER NOT NULL,
    engine INTEGER NOT NULL,
    -- 0 active, 1 paused, 2 away, 3 left, 4 removed.
    state INTEGER NOT NULL,
    points INTEGER NOT NULL,
    won INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    legs_won INTEGER NOT NULL,
    thrown INTEGER NOT NULL,
    thought_ms INTEGER NOT NULL,
    duel BLOB,
    leg BLOB,
    -- In service time.
    free_at INTEGER NOT NULL,
    last_opponent INTEGER,
    -- In a round robin, a byte for each entrant: how often the two have been paired.
    met BLOB NOT NULL,
    PRIMARY KEY (tournament, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX entrants_by_player ON entrants (player, tournament);

-- What legs have told their tournament, until a step takes it in. `result` is null for a beginning.
CREATE TABLE reports (
    tournament BLOB NOT NULL,
    leg BLOB NOT NULL,
    is_final INTEGER NOT NULL,
    duel BLOB NOT NULL,
    player_0 BLOB NOT NULL,
    player_1 BLOB NOT NULL,
    result BLOB,
    at INTEGER NOT NULL,
    PRIMARY KEY (tournament, leg, is_final)
) STRICT, WITHOUT ROWID;

-- The duels that a tournament has counted. One that was forfeited before it began has no last leg.
CREATE TABLE duels (
    tournament BLOB NOT NULL,
    id BLOB NOT NULL,
    last_leg BLOB,
    player_0 BLOB NOT NULL,
    player_1 BLOB NOT NULL,
    winner INTEGER,
    -- 0 wins, 1 time, 2 forfeit.
    won_by INTEGER NOT NULL,
    points_0 INTEGER NOT NULL,
    points_1 INTEGER NOT NULL,
    PRIMARY KEY (tournament, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX duels_by_player_0 ON duels (tournament, player_0, id);
CREATE INDEX duels_by_player_1 ON duels (tournament, player_1, id);
