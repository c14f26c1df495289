-- In a backup: the place in time of the backup that came before it in its folder. It keeps the two
-- in order if the clock has been set back. Whose backup it is, `service.id` says.
ALTER TABLE service ADD COLUMN backup_follows INTEGER NOT NULL DEFAULT 0;
-- In a backup: a digest of the path that it was taken from. A copy of a database has the same id.
ALTER TABLE service ADD COLUMN backup_source INTEGER NOT NULL DEFAULT 0;
