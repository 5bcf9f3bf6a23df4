-- A run's faults, errors first.

SELECT severity, kind, code, core, block, tile, pipe, cycle, address_space, address, source,
       related_source, count, message, stack, related_stack, waived, position, follows
FROM faults
WHERE run_id = :run AND (:core IS NULL OR core = :core)
ORDER BY position;
