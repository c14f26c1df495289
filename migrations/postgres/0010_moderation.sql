-- As ../sqlite/0010_moderation.sql, which gives the reasons, and then what only a cluster needs.

ALTER TABLE players ADD COLUMN moderator BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN muted BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN name_removed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN redacted_at BIGINT;
CREATE INDEX players_by_redaction ON players (redacted_at) WHERE redacted_at IS NOT NULL;

ALTER TABLE players ADD COLUMN skeleton TEXT;
UPDATE players SET skeleton = account WHERE account IS NOT NULL;
CREATE INDEX players_by_skeleton ON players (skeleton) WHERE skeleton IS NOT NULL;
CREATE INDEX entrants_by_skeleton ON entrants (skeleton);

CREATE TABLE removed_names (
    id UUID PRIMARY KEY,
    name TEXT NOT NULL,
    skeleton TEXT NOT NULL,
    player UUID NOT NULL,
    account UUID
);
CREATE INDEX removed_names_by_skeleton ON removed_names (skeleton);

CREATE TABLE blocks (
    player UUID NOT NULL,
    blocked UUID NOT NULL,
    PRIMARY KEY (player, blocked)
);
CREATE INDEX blocks_by_blocked ON blocks (blocked, player);

CREATE TABLE complaints (
    id UUID PRIMARY KEY,
    digest BYTEA NOT NULL,
    player UUID NOT NULL,
    reporter UUID NOT NULL,
    closed BIGINT NOT NULL,
    evidence TEXT NOT NULL
);
CREATE INDEX complaints_by_player ON complaints (player, closed, id);
CREATE UNIQUE INDEX complaints_by_digest ON complaints (digest) WHERE closed = 0;
CREATE INDEX open_complaints ON complaints (player, id) WHERE closed = 0;

CREATE TABLE actions (
    id UUID PRIMARY KEY,
    at BIGINT NOT NULL,
    moderator UUID,
    player UUID NOT NULL,
    action TEXT NOT NULL,
    name TEXT,
    reason TEXT
);
CREATE INDEX actions_by_age ON actions (at);

-- How many players are online through each node, and the newest of them. A row counts while it is new.
CREATE TABLE online (
    node UUID PRIMARY KEY,
    players BIGINT NOT NULL,
    newest UUID[] NOT NULL,
    at BIGINT NOT NULL
);
