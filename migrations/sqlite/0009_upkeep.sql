-- The instant that the last backup holds.
ALTER TABLE service ADD COLUMN backed_up_at INTEGER;

-- Earlier versions left deleted text in the file. A server rewrites it once, and clears this.
ALTER TABLE service ADD COLUMN needs_vacuum INTEGER NOT NULL DEFAULT 1;

-- Counts the times that someone's text was deleted or replaced. It is then still in the write-ahead
-- log, which the server empties when this rises. A table that holds such text needs a trigger.
ALTER TABLE service ADD COLUMN erasures INTEGER NOT NULL DEFAULT 0;
CREATE TRIGGER player_changed AFTER UPDATE OF name, password ON players
    WHEN old.name NOT IN ('', new.name) OR old.password <> coalesce(new.password, '')
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER entrant_renamed AFTER UPDATE OF name ON entrants WHEN old.name <> new.name
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER pupil_renamed AFTER UPDATE OF name ON pupils WHEN old.name <> new.name
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER class_retitled AFTER UPDATE OF title ON classes WHEN old.title <> new.title
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER assignment_retitled AFTER UPDATE OF title ON assignments WHEN old.title <> new.title
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER tournament_retitled AFTER UPDATE OF title ON tournaments WHEN old.title IS NOT new.title
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER player_deleted AFTER DELETE ON players
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER chat_deleted AFTER DELETE ON chat
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER entrant_deleted AFTER DELETE ON entrants
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER pupil_deleted AFTER DELETE ON pupils
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER class_deleted AFTER DELETE ON classes
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER assignment_deleted AFTER DELETE ON assignments
    BEGIN UPDATE service SET erasures = erasures + 1; END;
CREATE TRIGGER tournament_deleted AFTER DELETE ON tournaments
    BEGIN UPDATE service SET erasures = erasures + 1; END;
