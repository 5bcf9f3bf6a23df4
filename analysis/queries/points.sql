-- Every point of a sweep, ranked in its problem, and why those that failed did.

SELECT q.options AS problem, rank, p.options, run_id, status, cycles,
       round(time_us, 3) AS time_us,
       round(slowdown_pct, 2) AS slowdown_pct, tied, ub_bytes, cores, reason
FROM sweep_points p JOIN sweep_problem_rows q USING (sweep_id, problem)
WHERE p.sweep_id = :sweep
ORDER BY p.problem, rank IS NULL, rank, choice;
