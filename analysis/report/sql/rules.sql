-- Each combination of settings as a rule for all of a sweep's problems, best first.

SELECT place, choice, options, mean_slowdown_pct, worst_slowdown_pct, failed_problems
FROM sweep_standings
WHERE sweep_id = :sweep
ORDER BY place IS NULL, place, choice > 0, failed_problems, choice;
