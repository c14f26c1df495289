-- 0 for a seek that gave no difficulty.
ALTER TABLE seeks ADD COLUMN difficulty INTEGER NOT NULL DEFAULT 0;
