-- Every point of a sweep, best first in each problem.

SELECT problem, choice, rank, settings, options, time_us, slowdown_pct, tied, ub_bytes, cores,
       run_id, reason
FROM sweep_points
WHERE sweep_id = :sweep
ORDER BY problem, rank IS NULL, rank, choice;
