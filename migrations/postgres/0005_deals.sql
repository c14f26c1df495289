-- As ../sqlite/0005_deals.sql.
ALTER TABLE seeks ADD COLUMN difficulty BIGINT NOT NULL DEFAULT 0;
