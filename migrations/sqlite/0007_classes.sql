-- A player's ladders, lessons and streaks, as JSON.
CREATE TABLE progress (
    player BLOB PRIMARY KEY,
    body TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Every change to a class first raises one of its counters, which also makes changes take turns.
CREATE TABLE classes (
    id BLOB PRIMARY KEY,
    teacher BLOB NOT NULL,
    creation_key BLOB,
    title TEXT NOT NULL,
    is_open INTEGER NOT NULL,
    archived INTEGER NOT NULL,
    -- Counts changes to the class, its pupils and its assignments, and changes to its marks.
    seq INTEGER NOT NULL,
    marks_seq INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX classes_by_teacher ON classes (teacher, id);

CREATE TABLE pupils (
    class BLOB NOT NULL,
    id BLOB NOT NULL,
    name TEXT NOT NULL,
    skeleton TEXT NOT NULL,
    PRIMARY KEY (class, id)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX pupils_by_id ON pupils (id);

-- The players who act as a pupil: one for each browser that the pupil has used.
CREATE TABLE members (
    class BLOB NOT NULL,
    player BLOB NOT NULL,
    pupil BLOB NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (class, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_player ON members (player, class);

CREATE TABLE assignments (
    id BLOB PRIMARY KEY,
    class BLOB NOT NULL,
    creation_key BLOB,
    title TEXT NOT NULL,
    due_at INTEGER,
    hints INTEGER NOT NULL,
    -- JSON.
    tasks TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX assignments_by_class ON assignments (class, id);

-- One pupil's tries at one task, and the mark that sums them up, both as JSON.
CREATE TABLE work (
    class BLOB NOT NULL,
    assignment BLOB NOT NULL,
    pupil BLOB NOT NULL,
    task INTEGER NOT NULL,
    mark TEXT NOT NULL,
    tries TEXT NOT NULL,
    PRIMARY KEY (class, assignment, pupil, task)
) STRICT, WITHOUT ROWID;

ALTER TABLE tournaments ADD COLUMN class BLOB;
CREATE INDEX tournaments_by_class ON tournaments (class, id) WHERE class IS NOT NULL;
