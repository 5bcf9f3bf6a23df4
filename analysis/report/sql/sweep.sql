-- The sweep itself.

SELECT id, s.op, command, s.point_count, points, problem_count, s.tie_pct
FROM sweeps s JOIN sweep_progress ON sweep_id = id
WHERE id = :sweep;
