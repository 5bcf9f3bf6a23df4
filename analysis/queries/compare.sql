-- A run against another, --param base=ID (default: the one before): totals, and what was changed.

WITH pair AS (SELECT * FROM runs JOIN memory ON run_id = id WHERE id IN (:base, :run)),
pipe_totals AS (
    SELECT run_id, pipe, sum(busy_cycles) AS busy, sum(wait_cycles) AS waiting
    FROM pipes
    WHERE run_id IN (:base, :run) AND (:core IS NULL OR core = :core)
    GROUP BY run_id, pipe),
-- Part 1 is always shown, and the others only where the runs differ.
facts (run_id, part, position, name, value) AS (
    SELECT pair.id, 1, j.id, j.key, j.value
    FROM pair, json_each(json_object(
        'run_id', pair.id, 'status', status, 'cycles', cycles, 'time_us', round(time_us, 3),
        'blocks', block_count, 'tiles', tile_count, 'instructions', instruction_count,
        'ub_allocated_bytes', ub_allocated_bytes, 'gm_bytes', read_bytes + write_bytes,
        'hbm_bytes', hbm_read_bytes + hbm_write_bytes)) j
    UNION ALL SELECT run_id, 1, 1000, pipe || ' busy_cycles', busy FROM pipe_totals
    UNION ALL SELECT run_id, 1, 1001, pipe || ' wait_cycles', waiting FROM pipe_totals
    UNION ALL SELECT pair.id, 2, j.id, j.key, j.value
              FROM pair, json_each(json_object('op', op, 'variant', variant, 'chip', chip,
                                               'dtype', dtype, 'shape', shape)) j
    UNION ALL SELECT run_id, 3, position, 'setting ' || name, value
              FROM settings WHERE run_id IN (:base, :run)
    UNION ALL SELECT run_id, 4, position, 'tiling ' || name, value
              FROM tiling WHERE run_id IN (:base, :run)
    UNION ALL SELECT run_id, 5, 0, 'chip ' || name, value
              FROM chip_parameters WHERE run_id IN (:base, :run)),
sides AS (
    SELECT part, min(position) AS position, name,
           max(value) FILTER (WHERE run_id = :base) AS base,
           max(value) FILTER (WHERE run_id = :run) AS run
    FROM facts
    GROUP BY part, name)
SELECT name, base, run,
       iif(name <> 'run_id' AND typeof(base) <> 'text' AND typeof(run) <> 'text',
           round(100.0 * (run - base) / abs(base), 1), NULL) AS change_pct
FROM sides
WHERE part = 1 OR base IS NOT run
ORDER BY part, position, name;
