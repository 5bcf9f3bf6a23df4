-- The blocks of the timeline.

SELECT core, start_cycle, end_cycle - start_cycle AS cycles, block
FROM blocks
WHERE run_id = :run AND core IN (SELECT value FROM json_each(:cores))
  AND start_cycle <= :to AND end_cycle >= :from
ORDER BY core, start_cycle;
