-- Each tile's time, the busy time of each pipe in it, and its bytes.
-- needs: tiles

SELECT core, block, tile, start_cycle, end_cycle, end_cycle - start_cycle AS cycles,
       scalar_cycles, vector_cycles, mte2_cycles, mte3_cycles, bytes_in, bytes_out
FROM tiles
WHERE run_id = :run AND (:core IS NULL OR core = :core)
ORDER BY core, block, tile;
