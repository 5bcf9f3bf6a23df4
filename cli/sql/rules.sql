-- The five best rules of sweep ?1 and the default, and how many rules fail.
WITH rules AS MATERIALIZED (SELECT * FROM sweep_standings WHERE sweep_id = ?1),
     progress AS MATERIALIZED (SELECT * FROM sweep_progress WHERE sweep_id = ?1)

SELECT * FROM (
    SELECT place AS '>rank',
           iif(mean_slowdown_pct NOTNULL, printf('%+.1f%%', mean_slowdown_pct), '-') AS '>mean',
           iif(mean_slowdown_pct NOTNULL, printf('%+.1f%%', worst_slowdown_pct), '-') AS '>worst',
           iif(choice, options, 'the default') AS options
    FROM rules WHERE place <= 5 OR (choice = 0 AND place) ORDER BY place)

UNION ALL
SELECT '', '-', '-', 'no other has run on every problem so far'
FROM progress WHERE points < point_count AND NOT EXISTS (SELECT 1 FROM rules WHERE place AND choice)

UNION ALL
SELECT '', 'fails', '', printf('the default, on %d of the problems', failed_problems)
FROM rules WHERE choice = 0 AND failed_problems

-- min() makes the first of them the example.
UNION ALL
SELECT '', 'fails', '', iif(count(*) > 1, printf('%d rules, such as ', count(*)), '') || options
FROM rules WHERE choice AND failed_problems GROUP BY NULL HAVING min(choice)
