-- A league of engines: the seed of its starts, each engine's exam, and its drawn duels.
ALTER TABLE tournaments ADD COLUMN seed INTEGER;
ALTER TABLE entrants ADD COLUMN exam INTEGER;
ALTER TABLE entrants ADD COLUMN drawn INTEGER NOT NULL DEFAULT 0;
