-- For the moderators' lists, and for finding a guest by number.
CREATE INDEX restricted_players ON players (id) WHERE banned = 1 OR muted = 1;
CREATE INDEX moderators ON players (id) WHERE moderator = 1;
CREATE INDEX players_by_number ON players (guest_number) WHERE guest_number IS NOT NULL;
