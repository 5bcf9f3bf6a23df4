-- The buffers in UB, what is left of the local memory, and the faults at addresses in each.

WITH ranges AS (
    SELECT name, start, bytes, source FROM buffers WHERE run_id = :run
    UNION ALL
    SELECT '(free)', ub_allocated_bytes, ub_available_bytes - ub_allocated_bytes, NULL
    FROM runs
    WHERE id = :run AND ub_available_bytes > ub_allocated_bytes)
SELECT name, start, start + bytes AS end, bytes,
       round(100.0 * bytes / ub_available_bytes, 1) AS share_pct, -- of the local memory
       (SELECT count(*) FROM faults
        WHERE run_id = :run AND address_space = 'UB' AND (:core IS NULL OR core = :core)
          AND address >= start AND address < start + bytes) AS faults,
       source
FROM ranges JOIN runs ON id = :run
ORDER BY start, bytes;
