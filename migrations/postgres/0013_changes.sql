ALTER TABLE matches DROP COLUMN group_label;

-- By `xact`, a node finds the rows that have been committed since it last looked.
CREATE TABLE changes (
    id UUID PRIMARY KEY,
    body TEXT NOT NULL,
    xact XID8 NOT NULL DEFAULT pg_current_xact_id()
);
CREATE INDEX changes_by_xact ON changes (xact);
ALTER TABLE players DROP COLUMN changed_at;

CREATE TABLE chores (
    subject UUID NOT NULL,
    kind TEXT NOT NULL,
    part UUID NOT NULL,
    PRIMARY KEY (subject, kind, part)
);

-- Who is on which node, for every subject. The old tables described only running nodes.
DROP TABLE presence, entrant_presence, residents, online;
CREATE TABLE presence (
    subject UUID NOT NULL,
    node UUID NOT NULL,
    list BIGINT NOT NULL,
    rank BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (subject, node)
);
CREATE INDEX presence_by_node ON presence (node);
CREATE INDEX presence_by_rank ON presence (list, rank DESC, subject DESC) WHERE list > 0;
