-- As ../sqlite/0004_inbox.sql, which gives the reasons, and then what only a cluster needs.

CREATE TABLE notices (
    player UUID NOT NULL,
    match_id UUID NOT NULL,
    kind BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (player, match_id, kind)
);
CREATE INDEX notices_by_age ON notices (at);

ALTER TABLE seats ADD COLUMN dismissed BIGINT;

CREATE TABLE challenges (
    match_id UUID PRIMARY KEY,
    challenger UUID NOT NULL,
    player UUID NOT NULL,
    at BIGINT NOT NULL
);
CREATE INDEX challenges_by_challenger ON challenges (challenger, at);
CREATE INDEX challenges_by_player ON challenges (player);
CREATE INDEX challenges_by_age ON challenges (at);

CREATE TABLE chat (
    room UUID NOT NULL,
    line UUID NOT NULL,
    number BIGINT NOT NULL,
    player UUID NOT NULL,
    said TEXT NOT NULL,
    PRIMARY KEY (room, line)
);
CREATE INDEX chat_by_player ON chat (player);
ALTER TABLE matches ADD COLUMN chat_room UUID;

ALTER TABLE matches ADD COLUMN exhibitor UUID;

ALTER TABLE service ADD COLUMN resumed_at BIGINT NOT NULL DEFAULT 0;
UPDATE service SET resumed_at = now_ms();
UPDATE matches SET due_wall = now_ms() + 86400000 WHERE due_wall > now_ms() + 86400000;

-- The service time of a node's last renewal. If it stops renewing, its players were cut off then.
ALTER TABLE nodes ADD COLUMN renewed_service BIGINT;

-- Whose match it is, so that the lobby can share its places out.
ALTER TABLE presence ADD COLUMN player_0 UUID, ADD COLUMN player_1 UUID;
