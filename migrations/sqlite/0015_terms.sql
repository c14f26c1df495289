-- The key of the request that listed a pupil on the roster. Null for one who enrolled.
ALTER TABLE pupils ADD COLUMN roster_key BLOB;
CREATE INDEX members_by_pupil ON members (pupil, player);

ALTER TABLE assignments ADD COLUMN instructions TEXT;
-- JSON: the `work.task` under which each task's work is kept. Null while that is the task's index.
ALTER TABLE assignments ADD COLUMN slots TEXT;
CREATE TRIGGER assignment_reworded AFTER UPDATE OF instructions ON assignments
    WHEN old.instructions IS NOT new.instructions
    BEGIN UPDATE service SET erasures = erasures + 1; END;

-- The question that a class is being asked. Its position and the answers are JSON.
CREATE TABLE questions (
    class BLOB PRIMARY KEY,
    id BLOB NOT NULL,
    creation_key BLOB,
    asked_at INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX questions_by_id ON questions (id);
