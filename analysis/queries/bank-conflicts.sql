-- The source lines that lose cycles to UB bank conflicts.
-- needs: instructions

SELECT source, name,
       count(*) AS executions,
       sum(end_cycle - start_cycle) AS cycles,
       sum(conflict_cycles) AS conflict_cycles,
       round(100.0 * sum(conflict_cycles) / sum(end_cycle - start_cycle), 1) AS conflict_pct
FROM instructions
WHERE run_id = :run AND (:core IS NULL OR core = :core) AND pipe = 'V'
GROUP BY source, name
HAVING sum(conflict_cycles) > 0
ORDER BY sum(conflict_cycles) DESC, source;
