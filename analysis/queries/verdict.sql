-- What a sweep comes to: over all its problems if it has several (problem 0), and for each.
--
-- The terminal, the JSON and the report all take their headline from here.

WITH progress AS MATERIALIZED (SELECT * FROM sweep_progress WHERE sweep_id = :sweep),
problems AS MATERIALIZED (SELECT * FROM sweep_problems WHERE sweep_id = :sweep),
standings AS MATERIALIZED (
    SELECT * FROM sweep_standings WHERE sweep_id = :sweep AND (choice = 0 OR place <= 2)),
rival AS (SELECT * FROM standings WHERE choice > 0 ORDER BY place LIMIT 1),
whole AS (
    SELECT g.*, r.choice, r.options, r.mean_slowdown_pct AS mean, r.worst_slowdown_pct AS worst,
           d.mean_slowdown_pct AS own_mean, d.worst_slowdown_pct AS own_worst,
           d.failed_problems AS own_failures,
           CASE WHEN g.points < g.point_count THEN 'unfinished'
                WHEN d.place = 1 THEN 'default_wins'
                WHEN r.choice IS NULL THEN 'no_rule'
                WHEN d.place IS NULL THEN 'default_fails'
                WHEN 100 * (100 + d.mean_slowdown_pct) <=
                     (100 + g.tie_pct) * (100 + r.mean_slowdown_pct) THEN 'tie'
                ELSE 'gain' END AS verdict
    FROM progress g LEFT JOIN standings d ON d.choice = 0 LEFT JOIN rival r
    WHERE problem_count > 1),
verdicts (problem, verdict, shown_problem, shown_choice, headline, detail) AS (
    SELECT 0, verdict, 1,
           CASE WHEN verdict IN ('default_wins', 'tie') THEN 0
                WHEN verdict <> 'unfinished' THEN choice END,
           CASE verdict
           WHEN 'unfinished' THEN printf('Unfinished: %d of %d points', points, point_count)
           WHEN 'default_wins' THEN
               printf('Keep the default: it is the best rule for these %d problems', problem_count)
           WHEN 'tie' THEN
               printf('Keep the default: it ties with the best rule for these %d problems',
                      problem_count)
           WHEN 'no_rule' THEN printf('No rule runs clean on all %d problems', problem_count)
           ELSE printf('Best rule for these %d problems: %s', problem_count, options) END,
           iif(verdict = 'unfinished',
               'Run the sweep again to finish it, or merge its other shards.',
               trim(iif(mean IS NULL, '',
                        printf('Against each problem''s best point, %s takes %+.1f%% on average ' ||
                               'and %+.1f%% at worst. ', options, mean, worst)) ||
                    CASE WHEN own_failures THEN
                             printf('The default fails on %d of the problems.', own_failures)
                         WHEN mean + own_mean NOTNULL THEN
                             printf('The default takes %+.1f%% and %+.1f%%.', own_mean, own_worst)
                         WHEN verdict = 'default_wins' THEN 'No other rule runs clean on them all.'
                         ELSE '' END))
    FROM whole
    UNION ALL
    SELECT problem,
           coalesce(verdict, iif(points < point_count OR best_choice NOTNULL, 'unfinished',
                                 'no_point')),
           problem, iif(verdict IN ('default_wins', 'tie'), 0, best_choice),
           CASE WHEN best_choice IS NULL THEN
                    iif(points < point_count, 'No clean point so far', 'No point ran clean')
                WHEN verdict = 'default_wins' THEN 'Keep the default: it beats every point' || so_far
                WHEN best_options = '' THEN 'Keep the default: no other point is faster' || so_far
                WHEN verdict = 'tie' THEN 'Keep the default: it ties with the best point' || so_far
                ELSE 'Best' || so_far || ': ' || best_options END,
           iif(points < point_count,
               printf('Only %d of the %d points are stored. Run the sweep again to finish it, ' ||
                      'or merge its other shards.', points, point_count),
               CASE WHEN verdict IS NOT 'uncertain_gain' THEN NULL
                    WHEN min(warm_speedup, cold_speedup) <=
                         (SELECT 1 + tie_pct / 100 FROM progress) THEN
                        printf('It is no gain with L2 %s, where it is %.2fx as fast as the default.',
                               iif(warm_speedup < cold_speedup, 'warm', 'cold'),
                               min(warm_speedup, cold_speedup))
                    ELSE 'The gain may rest on what the model assumes, so measure it.' END)
    FROM (SELECT *, iif(points < point_count, ' so far', '') AS so_far FROM problems))
SELECT problem, verdict, headline, nullif(detail, '') AS detail,
       (SELECT command FROM sweep_commands c -- of what the headline recommends
        WHERE (c.sweep_id, c.problem, c.choice) = (:sweep, shown_problem, shown_choice)) AS command,
       -- A line for each edit of the source, less those that only spell out what the default has.
       (SELECT group_concat(advice, char(10)) FROM sweep_changes c
        WHERE c.sweep_id = :sweep AND c.choice = shown_choice AND EXISTS (
            SELECT 1 FROM problems q
            WHERE verdicts.problem IN (0, q.problem) AND c.value IS NOT coalesce(
                (SELECT value FROM tiling WHERE run_id = default_run_id AND name = c.name),
                (SELECT value FROM chip_parameters
                 WHERE run_id = default_run_id AND c.name IN (name, 'chip.' || name))))) AS changes
FROM verdicts
ORDER BY problem;
