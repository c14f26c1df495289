-- As ../sqlite/0016_leagues.sql, which gives the reasons.

ALTER TABLE tournaments ADD COLUMN seed BIGINT;
ALTER TABLE entrants ADD COLUMN exam BIGINT;
ALTER TABLE entrants ADD COLUMN drawn BIGINT NOT NULL DEFAULT 0;
