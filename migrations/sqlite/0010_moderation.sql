ALTER TABLE players ADD COLUMN moderator INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN muted INTEGER NOT NULL DEFAULT 0;
-- 1 from when a moderator removes their name until they choose another. 2 after that, or if it was
-- only a name that they entered a tournament by.
ALTER TABLE players ADD COLUMN name_removed INTEGER NOT NULL DEFAULT 0;
-- When open pages last had to be told to change what they show of the player.
ALTER TABLE players ADD COLUMN redacted_at INTEGER;
CREATE INDEX players_by_redaction ON players (redacted_at) WHERE redacted_at IS NOT NULL;

-- The form that any chosen name shares with its look-alikes. The server fills in guests'. `account`
-- holds the same, and an id after it if new Unicode tables have made two accounts look alike.
ALTER TABLE players ADD COLUMN skeleton TEXT;
UPDATE players SET skeleton = account WHERE account IS NOT NULL;
CREATE INDEX players_by_skeleton ON players (skeleton) WHERE skeleton IS NOT NULL;
CREATE INDEX entrants_by_skeleton ON entrants (skeleton);

CREATE TABLE removed_names (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    skeleton TEXT NOT NULL,
    player BLOB NOT NULL,
    -- `player` again if it was their account's name, by which they can still sign in.
    account BLOB
) STRICT, WITHOUT ROWID;
CREATE INDEX removed_names_by_skeleton ON removed_names (skeleton);

CREATE TABLE blocks (
    player BLOB NOT NULL,
    blocked BLOB NOT NULL,
    PRIMARY KEY (player, blocked)
) STRICT, WITHOUT ROWID;
CREATE INDEX blocks_by_blocked ON blocks (blocked, player);

-- What players have reported. The evidence is a copy, so its subject cannot change or erase it.
CREATE TABLE complaints (
    id BLOB PRIMARY KEY,
    -- Of the reporter and all that they said, so that a repeated request adds nothing while it is open.
    digest BLOB NOT NULL,
    player BLOB NOT NULL,
    reporter BLOB NOT NULL,
    closed INTEGER NOT NULL,
    -- JSON.
    evidence TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX complaints_by_player ON complaints (player, closed, id);
CREATE UNIQUE INDEX complaints_by_digest ON complaints (digest) WHERE closed = 0;
CREATE INDEX open_complaints ON complaints (player, id) WHERE closed = 0;

-- What moderators have done. `moderator` is null for a command of the operator's.
CREATE TABLE actions (
    id BLOB PRIMARY KEY,
    at INTEGER NOT NULL,
    moderator BLOB,
    player BLOB NOT NULL,
    action TEXT NOT NULL,
    name TEXT,
    reason TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX actions_by_age ON actions (at);

CREATE TRIGGER complaint_deleted AFTER DELETE ON complaints
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER action_deleted AFTER DELETE ON actions
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER name_allowed AFTER DELETE ON removed_names
    BEGIN UPDATE service SET erasures = erasures + 1; END;
