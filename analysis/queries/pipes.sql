-- How much of the cores' time each pipe was busy or waiting, and its rate while busy.
--
-- Cycles are added over cores, and shares are of the time for which those cores ran blocks.

SELECT pipe,
       sum(busy_cycles) AS busy_cycles,
       round(100.0 * sum(busy_cycles) / sum(active_cycles), 1) AS busy_pct,
       sum(wait_cycles) AS wait_cycles,
       round(100.0 * sum(wait_cycles) / sum(active_cycles), 1) AS wait_pct,
       sum(bytes) AS bytes,
       round(nullif(sum(bytes), 0) * clock_mhz / (1000.0 * sum(busy_cycles)), 1) AS core_gbps
FROM pipes JOIN cores USING (run_id, core) JOIN runs ON runs.id = run_id
WHERE run_id = :run AND (:core IS NULL OR core = :core)
GROUP BY pipe
ORDER BY (SELECT id FROM pipe_names WHERE name = pipe);
