-- What to take away from a sweep: the command of each point, and its rules with the default.

CREATE TABLE sweep_command_rows (
    sweep_id INTEGER PRIMARY KEY,
    command  TEXT NOT NULL -- 'aivsim run', the target, and the options that are no axis
);

-- The command that repeats a point, choice 0 too. A sweep that was stored in format 1 has none.
CREATE VIEW sweep_commands AS
SELECT p.sweep_id,
       p.problem,
       p.choice,
       s.command || rtrim(' ' || q.options) || rtrim(' ' || c.options) ||
       -- A leader's time is that of its full run, in which every warp is timed.
       iif(timed.cycles <> checked.cycles, ' --every-warp', '') AS command
FROM sweep_point_rows p
JOIN sweep_command_rows s USING (sweep_id)
JOIN sweep_problem_rows q USING (sweep_id, problem)
JOIN sweep_choice_rows c USING (sweep_id, choice)
LEFT JOIN sweep_check_rows k USING (sweep_id, problem, choice)
LEFT JOIN runs timed ON timed.id = p.run_id
LEFT JOIN runs checked ON checked.id = k.run_id;

-- sweep_rules with the operator's own tiling among them, as choice 0. It stands in for a choice
-- that leaves everything to the operator, and comes first of two that are equal.
CREATE VIEW sweep_standings AS
SELECT sweep_id,
       iif(everywhere, row_number() OVER by_mean, NULL) AS place, -- NULL unless clean on every problem
       choice,
       options,
       iif(everywhere, mean_slowdown_pct, NULL) AS mean_slowdown_pct, -- against each one's best point
       iif(everywhere, worst_slowdown_pct, NULL) AS worst_slowdown_pct,
       clean_problems,
       failed_problems
FROM (SELECT sweep_id, choice, options, max(ub_bytes) AS ub_bytes, max(cores) AS cores,
             round(avg(slowdown_pct), 6) AS mean_slowdown_pct,
             round(max(slowdown_pct), 6) AS worst_slowdown_pct,
             sum(reason IS NULL) AS clean_problems, count(reason) AS failed_problems,
             sum(reason IS NULL) =
                 (SELECT count(*) FROM sweep_problem_rows q WHERE q.sweep_id = p.sweep_id)
                 AS everywhere
      -- Not from sweep_points: with one window, SQLite reads only the sweep that is asked for.
      FROM (SELECT sweep_id, choice, options, reason, ub_bytes, cores,
                   100.0 * cycles / max(min(iif(choice > 0 AND reason IS NULL, cycles, NULL))
                                        OVER (PARTITION BY sweep_id, problem), 1) -
                   100 * (cycles > 0) AS slowdown_pct
            FROM sweep_outcomes) p
      WHERE choice = 0 OR options <> ''
      GROUP BY sweep_id, choice)
WINDOW by_mean AS (PARTITION BY sweep_id, everywhere ORDER BY mean_slowdown_pct, worst_slowdown_pct,
                   choice > 0, ub_bytes, cores, choice);
