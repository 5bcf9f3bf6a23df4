-- The tiles of the timeline and of the map of tile times.

SELECT core, start_cycle, end_cycle - start_cycle AS cycles, block, tile,
       scalar_cycles, vector_cycles, mte2_cycles, mte3_cycles, bytes_in, bytes_out
FROM tiles
WHERE run_id = :run AND core IN (SELECT value FROM json_each(:cores))
  AND start_cycle <= :to AND end_cycle >= :from
ORDER BY core, start_cycle;
