-- As ../sqlite/0003_lists.sql, which gives the reasons.

CREATE INDEX matches_by_status ON matches (status, id) WHERE listed = 1;
CREATE INDEX matches_by_end ON matches (status, ended_at, id)
    WHERE listed = 1 AND ended_at IS NOT NULL;
CREATE INDEX group_by_status ON matches (group_label, status, id) WHERE group_label IS NOT NULL;
CREATE INDEX group_by_end ON matches (group_label, status, ended_at, id)
    WHERE group_label IS NOT NULL AND ended_at IS NOT NULL;

ALTER TABLE seats RENAME TO old_seats;
CREATE TABLE seats (
    player UUID NOT NULL,
    listed BIGINT NOT NULL,
    status BIGINT NOT NULL,
    match_id UUID NOT NULL,
    ended_at BIGINT
);
INSERT INTO seats
    SELECT player, listed, status, id, ended_at FROM old_seats JOIN matches ON id = match_id;
DROP TABLE old_seats;
ALTER TABLE seats ADD PRIMARY KEY (player, listed, status, match_id);
CREATE INDEX seats_by_end ON seats (player, listed, status, ended_at, match_id)
    WHERE ended_at IS NOT NULL;
