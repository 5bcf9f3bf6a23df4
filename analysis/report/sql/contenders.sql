-- Where the time goes in each problem's best point, and in the operator's own tiling.

WITH chosen AS MATERIALIZED (
    SELECT problem, best_run_id, default_run_id FROM sweep_problems WHERE sweep_id = :sweep),
contenders (problem, role, run) AS (
    SELECT problem, 'best', best_run_id FROM chosen
    UNION ALL SELECT problem, 'default', default_run_id FROM chosen)
SELECT problem, role, variant, time_us, bottleneck, tile_count, instruction_count,
       ub_allocated_bytes,
       read_bytes + write_bytes AS gm_bytes,
       (SELECT count(*) FROM cores WHERE run_id = run AND blocks > idle_blocks) AS working_cores,
       (SELECT json_group_object(name, value) FROM settings WHERE run_id = run) AS settings,
       (SELECT json_group_object(pipe, 1.0 * cycles / clock_mhz) -- on the core where it is longest
        FROM (SELECT pipe, max(busy_cycles) AS cycles FROM pipes WHERE run_id = run GROUP BY pipe))
           AS busy_us
FROM contenders
JOIN runs ON id = run
JOIN memory ON run_id = run;
