-- The buffers in UB, what is left of the local memory, and the faults at addresses in each.

WITH ends AS (
    SELECT ub_allocated_bytes AS named, max(ub_allocated_bytes, ub_touched_bytes) AS used,
           ub_available_bytes AS available
    FROM runs
    WHERE id = :run),
ranges AS (
    SELECT name, start, bytes, source FROM buffers WHERE run_id = :run
    UNION ALL SELECT '(unnamed)', named, used - named, NULL FROM ends WHERE used > named
    UNION ALL SELECT '(free)', used, available - used, NULL FROM ends WHERE available > used)
SELECT name, start, start + bytes AS end, bytes,
       round(100.0 * bytes / available, 1) AS share_pct, -- of the local memory
       (SELECT count(*) FROM faults
        WHERE run_id = :run AND address_space = 'UB' AND (:core IS NULL OR core = :core)
          AND address >= start AND address < start + bytes) AS faults,
       source
FROM ranges, ends
ORDER BY start, bytes;
