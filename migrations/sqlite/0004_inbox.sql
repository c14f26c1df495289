-- What a player has yet to be told about a match. The rest of an inbox is worked out from the
-- matches in play.
CREATE TABLE notices (
    player BLOB NOT NULL,
    match_id BLOB NOT NULL,
    -- 0 ended, 1 rematch, 2 challenge, 3 chat.
    kind INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (player, match_id, kind)
) STRICT, WITHOUT ROWID;
CREATE INDEX notices_by_age ON notices (at);

-- What its player has dismissed of a match in play: 0 its start, and n the turn at ply n - 1 too.
ALTER TABLE seats ADD COLUMN dismissed INTEGER;

-- Challenges that have not been accepted.
CREATE TABLE challenges (
    match_id BLOB PRIMARY KEY,
    challenger BLOB NOT NULL,
    player BLOB NOT NULL,
    at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX challenges_by_challenger ON challenges (challenger, at);
CREATE INDEX challenges_by_player ON challenges (player);
CREATE INDEX challenges_by_age ON challenges (at);

-- The players' room. A rematch names in `chat_room` the first match of its run, and shares its room.
CREATE TABLE chat (
    room BLOB NOT NULL,
    line BLOB NOT NULL,
    number INTEGER NOT NULL,
    player BLOB NOT NULL,
    said TEXT NOT NULL,
    PRIMARY KEY (room, line)
) STRICT, WITHOUT ROWID;
CREATE INDEX chat_by_player ON chat (player);
ALTER TABLE matches ADD COLUMN chat_room BLOB;

-- Who asked for an exhibition.
ALTER TABLE matches ADD COLUMN exhibitor BLOB;

-- When the service last came back from hours of outage. An untimed rated match now gives days for a
-- move, and those in play get a day from here, after which the sweep looks at each.
ALTER TABLE service ADD COLUMN resumed_at INTEGER NOT NULL DEFAULT 0;
UPDATE service SET resumed_at = now_ms();
UPDATE matches SET due_wall = now_ms() + 86400000 WHERE due_wall > now_ms() + 86400000;
