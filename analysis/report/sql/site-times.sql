-- The work and the waiting of each site on each pipe, over the whole run.

SELECT site, pipe, count(*) AS executions, sum(cycles) AS busy_cycles,
       sum(conflict_cycles) AS conflict_cycles, 0 AS wait_cycles
FROM instruction_rows
WHERE run_id = :run AND site IN (SELECT id FROM site_rows WHERE run_id = :run AND NOT is_sync)
GROUP BY site, pipe
UNION ALL
SELECT site, pipe, count(*), 0, 0, sum(cycles)
FROM wait_rows
WHERE run_id = :run AND cycles > 0
GROUP BY site, pipe;
