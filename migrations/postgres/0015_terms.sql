-- As ../sqlite/0015_terms.sql, which gives the reasons.

ALTER TABLE pupils ADD COLUMN roster_key BYTEA;
CREATE INDEX members_by_pupil ON members (pupil, player);

ALTER TABLE assignments ADD COLUMN instructions TEXT;
ALTER TABLE assignments ADD COLUMN slots TEXT;

CREATE TABLE questions (
    class UUID PRIMARY KEY,
    id UUID NOT NULL,
    creation_key BYTEA,
    asked_at BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE UNIQUE INDEX questions_by_id ON questions (id);
