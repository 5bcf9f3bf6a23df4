-- The source lines that keep pipes busy longest, and how long other pipes waited for them.
-- needs: instructions
-- :limit = 20
--
-- Cycles are added over cores and executions, also where two DMAs of one pipe overlap. A line inside
-- a vector function has the function's name, and its executions are the function's calls. The row
-- of the call keeps what is left, and all of the waiting.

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
    GROUP BY a.site, a.pipe),
inside AS MATERIALIZED (
    SELECT call_site, source, function, sum(cycles) AS cycles
    FROM function_time_rows t
    JOIN function_statement_rows f ON f.run_id = :run AND f.id = t.statement
    JOIN site_rows s ON s.run_id = :run AND s.id = f.site
    WHERE t.run_id = :run AND (:core IS NULL OR core = :core) AND f.statement NOTNULL
    GROUP BY call_site, source, function
    HAVING sum(cycles) > 0),
lines AS (
    SELECT source, name, pipe, executions, bytes, awaited_cycles,
           cycles - (SELECT coalesce(sum(cycles), 0) FROM inside WHERE call_site = site) AS cycles
    FROM work
    LEFT JOIN awaited USING (site, pipe)
    JOIN site_rows s ON s.run_id = :run AND s.id = site
    UNION ALL
    SELECT source, function, pipe, executions, 0, 0, inside.cycles
    FROM inside JOIN work ON site = call_site)
SELECT source, l.name, p.name AS pipe,
       sum(executions) AS executions,
       sum(cycles) AS cycles,
       round(100.0 * sum(cycles) / sum(sum(cycles)) OVER (), 1) AS share_pct,
       round(1.0 * sum(cycles) / sum(executions), 1) AS mean_cycles,
       sum(bytes) AS bytes,
       coalesce(sum(awaited_cycles), 0) AS awaited_cycles
FROM lines l
JOIN pipe_names p ON p.id = pipe
GROUP BY source, l.name, p.name
ORDER BY sum(cycles) DESC, source
LIMIT :limit;
