-- Matches have no labels any more. The events of old ones keep theirs, unread.
DROP INDEX group_by_status;
DROP INDEX group_by_end;
ALTER TABLE matches DROP COLUMN group_label;

-- What a transaction changed, for other processes. Here only an operator's command writes it.
CREATE TABLE changes (
    id BLOB PRIMARY KEY,
    body TEXT NOT NULL
) STRICT, WITHOUT ROWID;
DROP INDEX players_by_change;
ALTER TABLE players DROP COLUMN changed_at;

-- Work that is too long for one transaction, and how far it has got.
CREATE TABLE chores (
    subject BLOB NOT NULL,
    kind TEXT NOT NULL,
    part BLOB NOT NULL,
    PRIMARY KEY (subject, kind, part)
) STRICT, WITHOUT ROWID;
