-- Each combination of settings as a rule for all of a sweep's problems, best first.

SELECT rank, options, mean_slowdown_pct, worst_slowdown_pct, failed_problems
FROM sweep_rules
WHERE sweep_id = :sweep
ORDER BY rank IS NULL, rank, failed_problems, mean_slowdown_pct;
