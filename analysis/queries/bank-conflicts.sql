-- The source lines that lose cycles to UB bank conflicts.
-- needs: instructions

SELECT source, name,
       count(*) AS executions,
       sum(cycles) AS cycles,
       sum(conflict_cycles) AS conflict_cycles,
       round(100.0 * sum(conflict_cycles) / sum(cycles), 1) AS conflict_pct
FROM instruction_rows i CROSS JOIN site_rows s ON s.run_id = :run AND s.id = site
WHERE i.run_id = :run AND (:core IS NULL OR core = :core)
  AND cycles > 0 AND pipe = (SELECT id FROM pipe_names WHERE name = 'V')
GROUP BY source, name
HAVING sum(conflict_cycles) > 0
ORDER BY sum(conflict_cycles) DESC, source;
