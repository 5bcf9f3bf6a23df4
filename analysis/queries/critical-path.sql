-- The chain of work that sets the run's length, by source line. Its cycles add up to the run's.
-- needs: instructions
--
-- The walk starts at the end of the last block, and goes from each piece of work to the one that
-- released it: see the view `releases`. Work counts from its start until it let the next go.
-- With --core, it starts at that core's last block, and the rest of the run is `(completion)`.

WITH RECURSIVE last_block AS (
    SELECT core, block, end_cycle FROM blocks
    WHERE run_id = :run AND (:core IS NULL OR core = :core)
    ORDER BY end_cycle DESC, core LIMIT 1),

path (pipe, site, cycles, start_cycle, after_core, after_pipe, after_number, gap, issuing, signal) AS (
    SELECT NULL, NULL, 0, end_cycle, after_core, after_pipe, after_number,
           gap_cycles, issuing_cycles, signal_cycles
    FROM last_block b
    CROSS JOIN release_rows r ON (r.run_id, r.core, r.pipe, r.number) = (:run, b.core, -1, b.block)
    UNION ALL
    SELECT i.pipe, i.site, p.start_cycle - p.gap - i.start_cycle, i.start_cycle,
           r.after_core, r.after_pipe, r.after_number, r.gap_cycles, r.issuing_cycles, r.signal_cycles
    FROM path p
    CROSS JOIN instruction_rows i
            ON (i.run_id, i.core, i.pipe, i.number) = (:run, p.after_core, p.after_pipe, p.after_number)
    CROSS JOIN release_rows r
            ON (r.run_id, r.core, r.pipe, r.number) = (:run, i.core, i.pipe, i.number)),

run (run_cycles) AS (SELECT end_cycle FROM runs WHERE id = :run),

parts (pipe, name, source, instructions, cycles) AS (
    SELECT n.name, s.name, s.source, count(*), sum(cycles)
    FROM path
    JOIN pipe_names n ON n.id = pipe
    JOIN site_rows s ON s.run_id = :run AND s.id = site
    WHERE cycles > 0
    GROUP BY 1, 2, 3
    UNION ALL SELECT 'S', '(issuing)', NULL, NULL, sum(issuing) FROM path
    UNION ALL SELECT NULL, '(synchronising)', NULL, NULL, sum(signal) FROM path
    UNION ALL SELECT NULL, iif(after_number < 0, '(launch)', '(between blocks)'), NULL, NULL,
                     sum(gap - issuing - signal) FROM path GROUP BY 2
    UNION ALL SELECT NULL, '(completion)', NULL, NULL, run_cycles - end_cycle FROM run, last_block)

SELECT pipe, name, source, instructions, cycles,
       round(100.0 * cycles / run_cycles, 1) AS share_pct
FROM parts, run
WHERE cycles <> 0
ORDER BY cycles DESC, source;
