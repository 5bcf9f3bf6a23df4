-- What follows from the points of problem ?2 of sweep ?1: a label and a sentence a row.
WITH q AS MATERIALIZED (SELECT * FROM sweep_problems WHERE sweep_id = ?1 AND problem = ?2),
     p AS MATERIALIZED (SELECT *, iif(options = '', 'the default', options) AS label
                        FROM sweep_points WHERE sweep_id = ?1 AND problem = ?2)

SELECT 'best', printf('%.3f us, %s (run %d)', time_us, CASE
    WHEN verified THEN 'verified'
    WHEN check_refusal NOTNULL THEN 'but not run in full: ' || check_refusal
    WHEN checked THEN 'run in full, with no reference to verify it'
    ELSE 'not yet run in full' END, run_id)
FROM p WHERE rank = 1

UNION ALL
SELECT 'best', iif(points = point_count, 'none: no point is clean', 'none so far')
FROM q WHERE best_choice IS NULL

UNION ALL
SELECT 'limited by', bottleneck FROM q JOIN runs ON id = best_run_id WHERE bottleneck NOTNULL

UNION ALL
SELECT 'default', coalesce('fails: ' || default_reason,
                           printf('%.3f us (run %d)', default_us, default_run_id) ||
                           iif(speedup NOTNULL, printf('; the best is %.2fx as fast', speedup), ''))
FROM q WHERE coalesce(default_reason, default_us) NOTNULL

UNION ALL
SELECT 'verdict', CASE verdict
    WHEN 'default_fails' THEN 'take the best point, since the default fails'
    WHEN 'default_wins' THEN 'keep the default, which beats every point' || so_far
    WHEN 'tie' THEN 'keep the default, which ties with the best point' || so_far
    ELSE printf('the best point beats the default, %s with %sthe chip''s assumed parameters ' ||
                'halved (%s) and doubled (%s)',
                iif(verdict = 'robust_gain', 'and still does', 'but is not shown to in every case:'),
                iif(coalesce(warm_speedup, cold_speedup) IS NULL, '',
                    printf('L2 warm (%s) and cold (%s), and with ',
                           iif(warm_speedup NOTNULL, printf('%.2fx', warm_speedup), 'no result'),
                           iif(cold_speedup NOTNULL, printf('%.2fx', cold_speedup), 'no result'))),
                iif(halved_speedup NOTNULL, printf('%.2fx', halved_speedup), 'no result'),
                iif(doubled_speedup NOTNULL, printf('%.2fx', doubled_speedup), 'no result')) END
FROM (SELECT *, iif(points < point_count, ' so far', '') AS so_far FROM q) WHERE verdict NOTNULL

UNION ALL
SELECT 'floor', printf('%.3f us for the memory traffic alone; the best takes %.2fx that',
                       floor_us, floor_ratio)
FROM q WHERE floor_ratio NOTNULL

UNION ALL
SELECT * FROM (
    SELECT 'ties', printf('%d points are within %g%% of the best (=); ' ||
                          'the least UB and cores among them: %s', tied_points, tie_pct, label)
    FROM p, q WHERE tied AND tied_points > 1 ORDER BY ub_bytes, cores, rank LIMIT 1)

-- Of the points that nothing beats with less, the fastest under each power of two.
UNION ALL
SELECT 'less UB', group_concat(step, ', ') FROM (
    SELECT printf('%.1f KiB %+.1f%%', ub_bytes / 1024.0, min(slowdown_pct)) AS step FROM p
    WHERE best_for_ub AND ub_bytes < (SELECT 0.8 * ub_bytes FROM p WHERE rank = 1)
    GROUP BY ceil(log2(ub_bytes)) ORDER BY ub_bytes DESC LIMIT 6)
GROUP BY NULL

UNION ALL
SELECT 'fewer cores', group_concat(step, ', ') FROM (
    SELECT printf('%d %+.1f%%', cores, min(slowdown_pct)) AS step FROM p
    WHERE best_for_cores AND cores < (SELECT 0.8 * cores FROM p WHERE rank = 1)
    GROUP BY ceil(log2(cores)) ORDER BY cores DESC LIMIT 6)
GROUP BY NULL

-- A row for each kind of failure. min() makes the first point of the kind its example.
UNION ALL
SELECT 'failed', printf('%d point%s, such as %s: %s', count(*), iif(count(*) > 1, 's', ''),
                        label, reason)
FROM p WHERE reason NOTNULL
GROUP BY iif(status = 'refused', '', substr(reason, 1, instr(reason, ':')))
HAVING min(choice)
