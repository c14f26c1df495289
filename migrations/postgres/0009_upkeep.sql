-- The instant that the last backup holds, if the operator's script notes it.
ALTER TABLE service ADD COLUMN backed_up_at BIGINT;
