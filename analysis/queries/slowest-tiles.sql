-- The longest tiles, against the mean, and the pipe that each kept busiest.
-- needs: tiles
-- :limit = 20

WITH chosen AS NOT MATERIALIZED (
    SELECT *, end_cycle - start_cycle AS cycles,
           max(scalar_cycles, vector_cycles, mte2_cycles, mte3_cycles) AS busiest_cycles
    FROM tiles
    WHERE run_id = :run AND (:core IS NULL OR core = :core))
SELECT core, block, tile, start_cycle, cycles,
       round(cycles / (SELECT avg(cycles) FROM chosen), 2) AS times_mean,
       CASE busiest_cycles WHEN vector_cycles THEN 'V' WHEN mte2_cycles THEN 'MTE2'
                           WHEN mte3_cycles THEN 'MTE3' ELSE 'S' END AS busiest_pipe,
       busiest_cycles, bytes_in, bytes_out
FROM chosen
ORDER BY cycles DESC, core, block, tile
LIMIT :limit;
