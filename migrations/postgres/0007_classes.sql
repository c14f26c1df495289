-- As ../sqlite/0007_classes.sql, which gives the reasons.

CREATE TABLE progress (
    player UUID PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE classes (
    id UUID PRIMARY KEY,
    teacher UUID NOT NULL,
    creation_key BYTEA,
    title TEXT NOT NULL,
    is_open BIGINT NOT NULL,
    archived BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    marks_seq BIGINT NOT NULL
);
CREATE INDEX classes_by_teacher ON classes (teacher, id);

CREATE TABLE pupils (
    class UUID NOT NULL,
    id UUID NOT NULL,
    name TEXT NOT NULL,
    skeleton TEXT NOT NULL,
    PRIMARY KEY (class, id)
);
CREATE UNIQUE INDEX pupils_by_id ON pupils (id);

CREATE TABLE members (
    class UUID NOT NULL,
    player UUID NOT NULL,
    pupil UUID NOT NULL,
    since BIGINT NOT NULL,
    PRIMARY KEY (class, player)
);
CREATE INDEX members_by_player ON members (player, class);

CREATE TABLE assignments (
    id UUID PRIMARY KEY,
    class UUID NOT NULL,
    creation_key BYTEA,
    title TEXT NOT NULL,
    due_at BIGINT,
    hints BIGINT NOT NULL,
    tasks TEXT NOT NULL
);
CREATE INDEX assignments_by_class ON assignments (class, id);

CREATE TABLE work (
    class UUID NOT NULL,
    assignment UUID NOT NULL,
    pupil UUID NOT NULL,
    task BIGINT NOT NULL,
    mark TEXT NOT NULL,
    tries TEXT NOT NULL,
    PRIMARY KEY (class, assignment, pupil, task)
);

ALTER TABLE tournaments ADD COLUMN class UUID;
CREATE INDEX tournaments_by_class ON tournaments (class, id) WHERE class IS NOT NULL;
