-- A line for each problem of sweep ?1.
SELECT iif(options = '', '(none)', options) AS problem,
       iif(best_us NOTNULL, printf('%.3f', best_us), '-') AS '>best us',
       iif(speedup NOTNULL, printf('%.2fx', speedup), '-') AS '>gain',
       iif(floor_ratio NOTNULL, printf('%.2fx', floor_ratio), '-') AS '>floor',
       coalesce(replace(verdict, '_', ' '), '-') AS verdict,
       CASE WHEN best_choice NOTNULL THEN iif(best_options = '', 'the default', best_options)
            WHEN points = point_count THEN 'no point is clean'
            ELSE 'none so far' END AS best
FROM sweep_problems q
WHERE sweep_id = ?1
ORDER BY q.problem
