-- As ../sqlite/0002_summaries.sql, which gives the reasons.

ALTER TABLE players ADD COLUMN guest_number BIGINT;
UPDATE players SET guest_number = CAST(substr(name, 7) AS BIGINT), name = ''
    WHERE account IS NULL AND name ~ '^Guest [1-9][0-9]{3}$';
UPDATE players SET name = '' WHERE account IS NULL AND name = 'Deleted player'
    AND NOT EXISTS (SELECT 1 FROM tokens WHERE player = id);

ALTER TABLE matches ADD COLUMN ended_at BIGINT;
DROP INDEX matches_by_status;
DROP INDEX matches_by_group;

ALTER TABLE attendance RENAME TO presence;
ALTER TABLE presence RENAME COLUMN shelf TO section;
ALTER TABLE presence RENAME COLUMN merit TO rank;
ALTER INDEX attendance_pkey RENAME TO presence_pkey;
ALTER INDEX attendance_by_shelf RENAME TO presence_by_section;
