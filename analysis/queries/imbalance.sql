-- Each core's work, busiest first, and how far it is from the mean.

WITH loads AS (
    SELECT core, blocks, idle_blocks, active_cycles,
           (SELECT sum(bytes) FROM pipes WHERE run_id = :run AND core = c.core) AS bytes,
           round(active_cycles / avg(active_cycles) OVER (), 2) AS times_mean,
           max(active_cycles) OVER () - active_cycles AS spare_cycles -- against the busiest core
    FROM cores c
    WHERE run_id = :run)
SELECT core, blocks, idle_blocks,
       tiles, -- NULL if the run kept none
       bytes, active_cycles, times_mean, spare_cycles
FROM loads
LEFT JOIN (SELECT core, count(*) AS tiles FROM tiles WHERE run_id = :run GROUP BY core) USING (core)
WHERE :core IS NULL OR core = :core
ORDER BY active_cycles DESC, core;
