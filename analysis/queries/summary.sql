-- A run's result, its use of cores, UB and memory, and what limits it.

SELECT id AS run_id, op, variant, chip, dtype, shape, status, mismatch, verified,
       errors, warnings, -- less those that are waived
       cycles,
       round(time_us, 3) AS time_us,
       block_count AS blocks,
       (SELECT count(*) FROM cores WHERE run_id = :run AND blocks > idle_blocks) AS working_cores,
       tile_count AS tiles,
       instruction_count AS instructions,
       ub_allocated_bytes, ub_available_bytes, read_bytes, write_bytes,
       round((read_bytes + write_bytes) / (1000 * time_us), 1) AS gm_gbps,
       bottleneck, advice, trace
FROM runs JOIN memory ON run_id = id,
     (SELECT count(*) FILTER (WHERE severity = 'error') AS errors,
             count(*) FILTER (WHERE severity = 'warning') AS warnings
      FROM faults WHERE run_id = :run AND NOT waived)
WHERE id = :run;
