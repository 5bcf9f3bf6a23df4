-- A sweep's settings as one rule for all its problems, by mean and worst slowdown against the best.

SELECT rank, -- NULL for settings that are not clean on every problem
       options,
       round(mean_slowdown_pct, 2) AS mean_slowdown_pct,
       round(worst_slowdown_pct, 2) AS worst_slowdown_pct,
       clean_problems, failed_problems,
       (SELECT round(mean_slowdown_pct, 2) FROM sweep_standings -- the figure to beat
        WHERE sweep_id = :sweep AND choice = 0) AS default_mean_slowdown_pct
FROM sweep_rules r
WHERE sweep_id = :sweep
ORDER BY rank IS NULL, rank, clean_problems DESC, r.mean_slowdown_pct, choice;
