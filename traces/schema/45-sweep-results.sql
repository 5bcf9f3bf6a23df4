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
FROM (SELECT sweep_id, choice, options, rank NOTNULL AS everywhere, rank,
             mean_slowdown_pct, worst_slowdown_pct, clean_problems, failed_problems
      FROM sweep_rules
      WHERE options <> ''
      UNION ALL
      SELECT sweep_id, 0, '',
             sum(default_us NOTNULL AND default_reason IS NULL) =
                 (SELECT count(*) FROM sweep_problem_rows q WHERE q.sweep_id = p.sweep_id),
             0, round(100 * avg(speedup) - 100, 6), round(100 * max(speedup) - 100, 6),
             sum(default_us NOTNULL AND default_reason IS NULL), count(default_reason)
      FROM sweep_problems p
      GROUP BY sweep_id)
WINDOW by_mean AS (PARTITION BY sweep_id, everywhere
                   ORDER BY mean_slowdown_pct, worst_slowdown_pct, rank);
