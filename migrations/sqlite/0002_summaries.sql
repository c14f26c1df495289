-- A name that the server makes up is not stored as text: `name` is then empty. A guest has a
-- number, and a deleted player has neither.
ALTER TABLE players ADD COLUMN guest_number INTEGER;
UPDATE players SET guest_number = CAST(substr(name, 7) AS INTEGER), name = ''
    WHERE account IS NULL AND name GLOB 'Guest [1-9][0-9][0-9][0-9]';
UPDATE players SET name = '' WHERE account IS NULL AND name = 'Deleted player'
    AND NOT EXISTS (SELECT 1 FROM tokens WHERE player = id);

-- `ended_at` is null until the end. A match that ends while it waits now has status 3, cancelled.
-- The server fills both in from the events before it runs the next file.
ALTER TABLE matches ADD COLUMN ended_at INTEGER;
DROP INDEX matches_by_status;
DROP INDEX matches_by_group;
