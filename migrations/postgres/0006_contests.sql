-- As ../sqlite/0006_contests.sql, which gives the reasons, and then what only a cluster needs.

ALTER TABLE seeks ADD COLUMN duel BIGINT NOT NULL DEFAULT 0;

CREATE TABLE codes (
    code TEXT PRIMARY KEY,
    subject UUID NOT NULL UNIQUE
);

CREATE TABLE tournaments (
    id UUID PRIMARY KEY,
    seq BIGINT NOT NULL,
    host UUID NOT NULL,
    creation_key BYTEA,
    title TEXT,
    format BIGINT NOT NULL,
    kind TEXT NOT NULL,
    difficulty BIGINT,
    initial_ms BIGINT NOT NULL,
    increment_ms BIGINT NOT NULL,
    duration_ms BIGINT,
    meetings BIGINT,
    listed BIGINT NOT NULL,
    rated BIGINT NOT NULL,
    engines BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    starts_at BIGINT,
    status BIGINT NOT NULL,
    entrants BIGINT NOT NULL,
    due_wall BIGINT NOT NULL,
    began_at BIGINT,
    ended_at BIGINT,
    closes_at BIGINT
);
CREATE INDEX tournaments_by_due ON tournaments (status, due_wall) WHERE status <= 1;
CREATE INDEX tournaments_by_status ON tournaments (status, id) WHERE listed = 1;
CREATE INDEX tournaments_by_host ON tournaments (host, id);
CREATE UNIQUE INDEX tournaments_by_key ON tournaments (creation_key) WHERE creation_key IS NOT NULL;

CREATE TABLE entrants (
    tournament UUID NOT NULL,
    number BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    player UUID NOT NULL,
    name TEXT NOT NULL,
    guest_number BIGINT,
    skeleton TEXT NOT NULL,
    account BIGINT NOT NULL,
    engine BIGINT NOT NULL,
    state BIGINT NOT NULL,
    points BIGINT NOT NULL,
    won BIGINT NOT NULL,
    lost BIGINT NOT NULL,
    legs_won BIGINT NOT NULL,
    thrown BIGINT NOT NULL,
    thought_ms BIGINT NOT NULL,
    duel UUID,
    leg UUID,
    free_at BIGINT NOT NULL,
    last_opponent BIGINT,
    met BYTEA NOT NULL,
    PRIMARY KEY (tournament, number)
);
CREATE INDEX entrants_by_player ON entrants (player, tournament);

CREATE TABLE reports (
    tournament UUID NOT NULL,
    leg UUID NOT NULL,
    is_final BIGINT NOT NULL,
    duel UUID NOT NULL,
    player_0 UUID NOT NULL,
    player_1 UUID NOT NULL,
    result BYTEA,
    at BIGINT NOT NULL,
    PRIMARY KEY (tournament, leg, is_final)
);

CREATE TABLE duels (
    tournament UUID NOT NULL,
    id UUID NOT NULL,
    last_leg UUID,
    player_0 UUID NOT NULL,
    player_1 UUID NOT NULL,
    winner BIGINT,
    won_by BIGINT NOT NULL,
    points_0 BIGINT NOT NULL,
    points_1 BIGINT NOT NULL,
    PRIMARY KEY (tournament, id)
);
CREATE INDEX duels_by_player_0 ON duels (tournament, player_0, id);
CREATE INDEX duels_by_player_1 ON duels (tournament, player_1, id);

-- Which entrants follow a tournament through each node, a bit for each. A row counts while it is new.
CREATE TABLE entrant_presence (
    tournament UUID NOT NULL,
    node UUID NOT NULL,
    here BYTEA NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (tournament, node)
);
