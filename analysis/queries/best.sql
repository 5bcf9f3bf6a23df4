-- The best point of each problem of a sweep, --param sweep=ID (default: the latest).

SELECT options AS problem, best_options AS options, best_run_id AS run_id,
       (SELECT cycles FROM runs WHERE id = best_run_id) AS cycles,
       round(best_us, 3) AS time_us,
       round(default_us, 3) AS default_us, -- with the operator's own tiling
       round(speedup, 3) AS speedup,
       verdict,                            -- see the view sweep_problems
       round(floor_ratio, 2) AS floor_ratio, -- against the memory traffic alone
       tied_points, best_verified AS verified
FROM sweep_problems q
WHERE sweep_id = :sweep
ORDER BY q.problem;
