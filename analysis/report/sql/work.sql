-- The instructions of the timeline. Flags, locks and barriers show only as the waits they cause.

SELECT core, pipe, start_cycle, cycles, block, tile, site, number, bytes, conflict_cycles
FROM instruction_rows
WHERE run_id = :run AND core IN (SELECT value FROM json_each(:cores))
  AND start_cycle <= :to AND start_cycle + cycles >= :from
  AND site IN (SELECT id FROM site_rows WHERE run_id = :run AND NOT is_sync)
ORDER BY core, pipe, number;
