-- Every point of a sweep, best first in each problem, and each problem's default as choice 0.

SELECT p.*, command
FROM (SELECT problem, choice, rank, settings, options, time_us, slowdown_pct, tied, ub_bytes, cores,
             run_id, reason
      FROM sweep_points WHERE sweep_id = :sweep
      UNION ALL
      SELECT problem, choice, NULL, settings, options, time_us, NULL, NULL, ub_bytes, cores,
             run_id, reason
      FROM sweep_outcomes WHERE sweep_id = :sweep AND choice = 0) p
LEFT JOIN sweep_commands c ON (c.sweep_id, c.problem, c.choice) = (:sweep, p.problem, p.choice)
ORDER BY p.problem, rank IS NULL, rank, p.choice;
