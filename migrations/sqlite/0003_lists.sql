-- Each list has an index for each order: its own key, then the status, then the order.

CREATE INDEX matches_by_status ON matches (status, id) WHERE listed = 1;
CREATE INDEX matches_by_end ON matches (status, ended_at, id)
    WHERE listed = 1 AND ended_at IS NOT NULL;
CREATE INDEX group_by_status ON matches (group_label, status, id) WHERE group_label IS NOT NULL;
CREATE INDEX group_by_end ON matches (group_label, status, ended_at, id)
    WHERE group_label IS NOT NULL AND ended_at IS NOT NULL;

-- A copy of the match's summary for each of its players.
ALTER TABLE seats RENAME TO old_seats;
CREATE TABLE seats (
    player BLOB NOT NULL,
    listed INTEGER NOT NULL,
    status INTEGER NOT NULL,
    match_id BLOB NOT NULL,
    ended_at INTEGER,
    PRIMARY KEY (player, listed, status, match_id)
) STRICT, WITHOUT ROWID;
INSERT INTO seats
    SELECT player, listed, status, id, ended_at FROM old_seats JOIN matches ON id = match_id;
DROP TABLE old_seats;
CREATE INDEX seats_by_end ON seats (player, listed, status, ended_at, match_id)
    WHERE ended_at IS NOT NULL;
