-- The source lines that keep pipes busy longest, and how long other pipes waited for them.
-- needs: instructions
-- :limit = 20
--
-- Cycles are added over cores and executions, also where two DMAs of one pipe overlap.

WITH work AS (
    SELECT site, pipe, count(*) AS executions, sum(cycles) AS cycles, sum(bytes) AS bytes
    FROM instruction_rows
    WHERE run_id = :run AND (:core IS NULL OR core = :core) AND cycles > 0
      AND site IN (SELECT id FROM site_rows WHERE run_id = :run AND NOT is_sync)
    GROUP BY site, pipe),
awaited AS (
    SELECT a.site, a.pipe, sum(w.cycles) AS awaited_cycles
    FROM wait_rows w
    CROSS JOIN instruction_rows a ON a.run_id = :run AND a.core = awaited_core
                                 AND a.pipe = awaited_pipe AND a.number = awaited_number
    WHERE w.run_id = :run AND (:core IS NULL OR awaited_core = :core) AND w.cycles > 0
    GROUP BY a.site, a.pipe)
SELECT source, s.name, p.name AS pipe,
       sum(executions) AS executions,
       sum(cycles) AS cycles,
       round(100.0 * sum(cycles) / sum(sum(cycles)) OVER (), 1) AS share_pct,
       round(1.0 * sum(cycles) / sum(executions), 1) AS mean_cycles,
       sum(bytes) AS bytes,
       coalesce(sum(awaited_cycles), 0) AS awaited_cycles
FROM work
LEFT JOIN awaited USING (site, pipe)
JOIN site_rows s ON s.run_id = :run AND s.id = site
JOIN pipe_names p ON p.id = pipe
GROUP BY source, s.name, p.name
ORDER BY sum(cycles) DESC, source
LIMIT :limit;
