-- The waits of the timeline.

SELECT core, pipe, end_cycle - cycles AS start_cycle, cycles, block, tile, site, cause,
       awaited_core, awaited_pipe, awaited_number
FROM wait_rows
WHERE run_id = :run AND core IN (SELECT value FROM json_each(:cores))
  AND cycles > 0 AND end_cycle - cycles <= :to AND end_cycle >= :from
ORDER BY core, pipe, end_cycle;
