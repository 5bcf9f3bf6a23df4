-- The five best rules of sweep ?1, and the default as a rule, if it is clean on every problem.
WITH top AS MATERIALIZED (SELECT * FROM sweep_rules WHERE sweep_id = ?1 AND rank <= 5 ORDER BY rank),
     progress AS MATERIALIZED (SELECT * FROM sweep_progress WHERE sweep_id = ?1)

SELECT rank AS '>rank',
       printf('%+.1f%%', mean_slowdown_pct) AS '>mean',
       printf('%+.1f%%', worst_slowdown_pct) AS '>worst',
       iif(options = '', '(none)', options) AS options
FROM top

UNION ALL
SELECT '', '-', '-',
       iif(points = point_count, 'no combination is clean on every problem', 'none so far')
FROM progress WHERE NOT EXISTS (SELECT 1 FROM top)

UNION ALL
SELECT '', printf('%+.1f%%', 100 * avg(speedup) - 100),
       printf('%+.1f%%', 100 * max(speedup) - 100), 'the default'
FROM sweep_problems WHERE sweep_id = ?1
GROUP BY sweep_id HAVING count(speedup) = (SELECT problem_count FROM progress)
