-- The sweep itself.

SELECT id, op, command, point_count, tie_pct FROM sweeps WHERE id = :sweep;
