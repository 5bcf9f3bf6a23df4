-- The five best points of problem ?2 of sweep ?1.
SELECT rank || iif(tied AND rank > 1, '=', ' ') AS '>rank',
       printf('%.3f', time_us) AS '>us',
       printf('%+.1f%%', slowdown_pct) AS '>vs best',
       printf('%.1f', ub_bytes / 1024.0) AS '>UB KiB',
       cores AS '>cores',
       iif(options = '', 'the default', options) AS options
FROM sweep_points
WHERE sweep_id = ?1 AND problem = ?2 AND rank <= 5
ORDER BY rank
