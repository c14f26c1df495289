-- As ../sqlite/0012_standings.sql, which gives the reasons.

ALTER TABLE entrants ADD COLUMN banned BIGINT NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN legs_played BIGINT NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN has_moved BIGINT NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN took TEXT NOT NULL DEFAULT '{}';

CREATE TEMPORARY TABLE sides AS
    SELECT tournament, player_0 AS player, player_1 AS opponent, points_0 AS points,
           won_by, id, last_leg FROM duels
    UNION ALL
    SELECT tournament, player_1, player_0, points_1, won_by, id, last_leg FROM duels;

UPDATE entrants SET legs_played = played, has_moved = CASE WHEN played > 0 THEN 1 ELSE 0 END,
                    legs_won = CASE WHEN legs_won > forfeits THEN legs_won - forfeits ELSE 0 END
FROM (
    SELECT tournament, player,
           sum(CASE WHEN won_by <> 2 THEN 2 WHEN last_leg <> id THEN 1 ELSE 0 END) AS played,
           sum(CASE WHEN won_by = 2 AND points = 3 AND last_leg IS NOT NULL THEN 1 ELSE 0 END)
               AS forfeits
    FROM sides GROUP BY tournament, player
) AS sums WHERE sums.tournament = entrants.tournament AND sums.player = entrants.player;

UPDATE entrants SET took = taken
FROM (
    SELECT tournament, player, CAST(json_object_agg(number, points) AS TEXT) AS taken FROM (
        SELECT s.tournament, s.player, e.number, sum(s.points) AS points
        FROM sides s JOIN tournaments t ON t.id = s.tournament AND t.format = 1
                     JOIN entrants e ON e.player = s.opponent AND e.tournament = s.tournament
        GROUP BY s.tournament, s.player, e.number
    ) AS pairs GROUP BY tournament, player
) AS sums WHERE sums.tournament = entrants.tournament AND sums.player = entrants.player;
DROP TABLE sides;

UPDATE entrants SET banned = 1 WHERE player IN (SELECT id FROM players WHERE banned = 1);
UPDATE entrants SET state = 4
    WHERE name = '' AND guest_number IS NULL
    AND tournament IN (SELECT id FROM tournaments WHERE status <= 1);
UPDATE entrants SET name = p.name, skeleton = coalesce(p.skeleton, entrants.skeleton)
FROM players p, tournaments t
    WHERE p.id = entrants.player AND t.id = entrants.tournament AND t.class IS NULL
    AND entrants.account = 1 AND p.account IS NOT NULL AND entrants.name NOT IN ('', p.name);
UPDATE tournaments SET entrants =
    (SELECT count(*) FROM entrants e WHERE tournament = tournaments.id AND state <> 4 AND banned = 0);
UPDATE tournaments SET title = NULL WHERE class IS NOT NULL AND class NOT IN (SELECT id FROM classes);
