-- The source lines that keep pipes busy longest, and how long other pipes waited for them.
-- needs: instructions
-- :limit = 20
--
-- Cycles are added over cores and executions, also where two DMAs of one pipe overlap.

WITH work AS (
    SELECT source, name, pipe, count(*) AS executions, sum(end_cycle - start_cycle) AS cycles,
           sum(bytes) AS bytes
    FROM instructions
    WHERE run_id = :run AND (:core IS NULL OR core = :core) AND end_cycle > start_cycle
      AND NOT is_sync
    GROUP BY source, name, pipe),
awaited AS (
    SELECT awaited_source AS source, awaited_name AS name, awaited_pipe AS pipe,
           sum(end_cycle - start_cycle) AS awaited_cycles
    FROM waits
    WHERE run_id = :run AND (:core IS NULL OR awaited_core = :core)
    GROUP BY 1, 2, 3)
SELECT source, name, pipe, executions, cycles,
       round(100.0 * cycles / sum(cycles) OVER (), 1) AS share_pct,
       round(1.0 * cycles / executions, 1) AS mean_cycles,
       bytes,
       coalesce(awaited_cycles, 0) AS awaited_cycles
FROM work LEFT JOIN awaited USING (source, name, pipe)
ORDER BY cycles DESC, source
LIMIT :limit;
