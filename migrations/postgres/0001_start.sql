-- The tables of ../sqlite/0001_start.sql, which describes them, and one that only a cluster needs.

CREATE FUNCTION now_ms() RETURNS BIGINT LANGUAGE sql STABLE
    AS 'SELECT CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)';

CREATE TABLE players (
    id UUID PRIMARY KEY,
    name TEXT NOT NULL,
    account TEXT,
    password TEXT,
    banned BIGINT NOT NULL DEFAULT 0,
    seen_at BIGINT NOT NULL,
    changed_at BIGINT
);
CREATE UNIQUE INDEX players_by_account ON players (account) WHERE account IS NOT NULL;
CREATE INDEX players_by_change ON players (changed_at) WHERE changed_at IS NOT NULL;

CREATE TABLE tokens (
    player UUID NOT NULL,
    digest BYTEA NOT NULL,
    issued_at BIGINT NOT NULL,
    PRIMARY KEY (player, digest)
);

CREATE TABLE events (
    match_id UUID NOT NULL,
    seq BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (match_id, seq)
);

CREATE TABLE matches (
    id UUID PRIMARY KEY,
    status BIGINT NOT NULL,
    listed BIGINT NOT NULL,
    exhibition BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    due_wall BIGINT,
    due_service BIGINT,
    group_label BYTEA,
    creation_key BYTEA
);
CREATE INDEX matches_by_status ON matches (status, id) WHERE listed = 1;
CREATE INDEX matches_by_due_wall ON matches (due_wall) WHERE due_wall IS NOT NULL;
CREATE INDEX matches_by_due_service ON matches (due_service) WHERE due_service IS NOT NULL;
CREATE INDEX matches_by_group ON matches (group_label, id) WHERE group_label IS NOT NULL;
CREATE INDEX exhibitions_by_status ON matches (status, id) WHERE exhibition = 1;
CREATE UNIQUE INDEX matches_by_key ON matches (creation_key) WHERE creation_key IS NOT NULL;

CREATE TABLE seats (
    player UUID NOT NULL,
    finished BIGINT NOT NULL,
    match_id UUID NOT NULL,
    PRIMARY KEY (player, finished, match_id)
);

CREATE TABLE ratings (
    player UUID NOT NULL,
    kind TEXT NOT NULL,
    value DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    matches BIGINT NOT NULL,
    played_at BIGINT NOT NULL,
    provisional BIGINT NOT NULL,
    PRIMARY KEY (player, kind)
);
CREATE INDEX ratings_by_rank ON ratings (kind, provisional, value DESC);

CREATE TABLE rating_changes (
    player UUID NOT NULL,
    kind TEXT NOT NULL,
    match_id UUID NOT NULL,
    number BIGINT NOT NULL,
    old_value BIGINT NOT NULL,
    old_provisional BIGINT NOT NULL,
    new_value BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (player, match_id)
);
CREATE UNIQUE INDEX rating_changes_in_order ON rating_changes (player, kind, number);

CREATE TABLE seeks (
    ticket UUID PRIMARY KEY,
    player UUID NOT NULL,
    node UUID NOT NULL,
    kind TEXT NOT NULL,
    initial_ms BIGINT NOT NULL,
    increment_ms BIGINT NOT NULL,
    rated BIGINT NOT NULL,
    engine BIGINT NOT NULL,
    match_id UUID
);

CREATE TABLE nodes (
    id UUID PRIMARY KEY,
    renewed_at BIGINT NOT NULL
);

CREATE TABLE service (
    id UUID PRIMARY KEY,
    elapsed BIGINT NOT NULL,
    advanced_at BIGINT NOT NULL
);
INSERT INTO service VALUES (gen_random_uuid(), 0, 0);

-- Who follows each match through each node. A row counts while its node's lease is fresh.
CREATE TABLE attendance (
    match_id UUID NOT NULL,
    node UUID NOT NULL,
    seat_0 BIGINT NOT NULL,
    seat_1 BIGINT NOT NULL,
    spectators BIGINT NOT NULL,
    -- Where the lobby shows the match: 0 nowhere, 1 open, 2 live.
    shelf BIGINT NOT NULL,
    merit BIGINT NOT NULL,
    PRIMARY KEY (match_id, node)
);
CREATE INDEX attendance_by_shelf ON attendance (shelf, merit DESC, match_id DESC) WHERE shelf > 0;
